import { shellJoin, type ToolDriver, type Command } from '@oguard/model';
import { parseJson } from '@oguard/system';
import { fromCwd, splitArguments, type Grammar } from '../arguments.ts';
import { readTests } from '../tests/read.ts';
import type { TestReport } from '../tests/report.ts';

export const NODE_TEST: Grammar = {
  valued:
    /^(-[rC]|--(require|import|(experimental-)?loader|conditions|env-file(-if-exists)?|tsconfig|disable-warning|test-(reporter(-destination)?|concurrency|timeout|name-pattern|skip-pattern|shard|isolation|global-setup|coverage-\w+)))$/,
  dropped: /^--(test-(reporter.*|shard|coverage-\w+)|experimental-test-coverage)$/,
};

const words = (command: Command): string[] => [...command.launcher, ...splitArguments(command.args, NODE_TEST).flags];

export const nodeTest: ToolDriver = {
  line(command, files) {
    // The shell expands these, as it would have in the script.
    const paths =
      files.length > 0
        ? shellJoin(files.map((file) => fromCwd(command, file)))
        : `- ${splitArguments(command.args, NODE_TEST).positionals.join(' ')}`;
    return `node {assets}/node-test-driver.mjs {report} ${paths} -- ${shellJoin(words(command))}`;
  },
  plainWords: (command, files) =>
    files.length > 0 ? [...words(command), ...files.map((file) => fromCwd(command, file))] : undefined,
  read: (command, units, evidence) => readTests(command, units, evidence, parseJson(evidence.report) as TestReport | undefined),
};
