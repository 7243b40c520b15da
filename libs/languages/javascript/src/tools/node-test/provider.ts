import type { Command } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { fromCwd, splitArguments, type Grammar } from '../arguments.ts';
import { ownReport } from '../tests/report.ts';
import type { JavaScriptTool } from '../tool.ts';

export const NODE_TEST: Grammar = {
  valued:
    /^(-[rC]|--(require|import|(experimental-)?loader|conditions|env-file(-if-exists)?|tsconfig|disable-(warning|proto)|allow-fs-\w+|[\w-]+-(dir|file)|dns-result-order|experimental-(default-type|package-map|test-(isolation|tag-filter))|input-type|max-http-header-size|openssl-config|redirect-warnings|title|unhandled-rejections|test-(reporter(-destination)?|concurrency|timeout|name-pattern|skip-pattern|shard|isolation|global-setup|random-seed|rerun-failures|coverage-\w+)))$/,
  // With `--test-rerun-failures`, a test that passed last time is not run.
  dropped: /^--(test-(reporter.*|shard|rerun-failures|coverage-[\w-]+)|experimental-test-coverage)$/,
};

const words = (command: Command): string[] => [...command.launcher, ...splitArguments(command.args, NODE_TEST).flags];

export const nodeTest: JavaScriptTool = {
  line(command, files) {
    // The shell expands these, as it would have in the script.
    const paths =
      files.length > 0
        ? shellJoin(files.map((file) => fromCwd(command, file)))
        : `- ${splitArguments(command.args, NODE_TEST).positionals.join(' ')}`;
    return `node {assets}/node-test-driver.mjs {report} ${paths} -- ${shellJoin(words(command))}`;
  },
  plainWords(command, files) {
    const paths = files.map((file) => fromCwd(command, file));
    // Some versions of Node take such a name for a glob or a flag, and every version runs a test file that is given as the program.
    const isDirect = paths.length === 1 && /^\.\/-|[*?[{]|[@+!]\(/.test(paths[0]!);
    return paths.length > 0 ? [...words(command).filter((word) => !isDirect || word !== '--test'), ...paths] : undefined;
  },
  read: ownReport,
};
