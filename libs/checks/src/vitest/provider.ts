import { shellJoin, shellQuote, type CheckProvider, type Command } from '@oguard/model';
import { parseJson } from '@oguard/system';
import { fromCwd, splitArguments, type Grammar } from '../arguments.ts';
import { readTests } from '../tests/read.ts';
import type { TestReport } from '../tests/report.ts';

export const VITEST: Grammar = {
  valued:
    /^(-[crt]|--(config|root|dir|project|environment|pool|reporter|output-?file|mode|test-?name-?pattern|workspace|m(ax|in)-?workers|\w+-?timeout|retry|bail|shard|exclude|max-?concurrency|config-?loader|changed|tags-?filter|[\w.]+\.(provider|reporter|name|tsconfig|checker|seed|include|exclude|json|junit)))$/i,
  dropped: /^--(run|reporter|output-?file.*|(no-)?coverage.*|changed|shard|bail|pass-?with-?no-?tests|api.*|inspect.*|watch)$/i,
  subcommands: /^(run|watch|dev|related)$/,
};

function words(command: Command): string[] {
  return [...command.launcher, 'run', ...splitArguments(command.args, VITEST).flags, '--coverage.enabled=false'];
}

export const vitest: CheckProvider = {
  line(command, files) {
    // Vitest takes a file argument as a substring, which an absolute path narrows to the file.
    const filters =
      files.length > 0
        ? files.map((file) => `{root}/${shellQuote(file)}`)
        : splitArguments(command.args, VITEST).positionals.map(shellQuote);
    return `OGUARD_REPORT={report} ${shellJoin(words(command))} --reporter={plugins}/vitest-reporter.mjs --reporter=dot --bail=0 ${filters.join(' ')}`;
  },
  plainWords: (command, files) => [...words(command), ...files.map((file) => fromCwd(command, file))],
  read: (command, units, evidence) => readTests(command, units, evidence, parseJson(evidence.report) as TestReport | undefined),
};
