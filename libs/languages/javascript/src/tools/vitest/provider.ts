import type { Command } from '@oguard/model';
import { shellJoin, shellQuote } from '@oguard/util';
import { fromCwd, splitArguments, type Grammar } from '../arguments.ts';
import { RECORDING } from '../tests/recording.ts';
import { ownReport } from '../tests/report.ts';
import type { JavaScriptTool } from '../tool.ts';

export const VITEST: Grammar = {
  valued:
    /^(-[cprt]|--(repeats|fs-?module-?cache-?path|config|root|dir|project|environment|pool|reporter|output-?file|mode|test-?name-?pattern|workspace|m(ax|in)-?workers|\w+-?timeout|retry|bail|shard|exclude|max-?concurrency|config-?loader|changed|tags-?filter|browser|sequence|diff|experimental|exec-?argv|slow-?test-?threshold|segfault-?retry|vm-?memory-?limit|attachments-?dir|poolOptions(\.\w+)?|(retry|coverage\.watermarks)\.\w+|[\w.]+\.(\w*(provider|reporter|directory|dir|timeout|limit|threshold|indicator|annotation|placeholder)|m(ax|in)[a-z]+|name|tsconfig|checker|seed|include|exclude|json|junit|extension|lines|functions|branches|statements|autoUpdate|ignoreClassMethods|processingConcurrency|customProviderModule|changed|providerOptions|detailsPanelPosition|perFile|mode|maxDepth|trace|locators|hooks|setupFiles|contextLines|interval|print|warn|danger)))$/i,
  dropped:
    /^--(run|reporter|output-?file.*|(no-)?coverage.*|changed|since-?last-?run|last-?failed|clear-?cache|shard|bail|pass-?with-?no-?tests|api.*|inspect.*|watch)$/i,
  subcommands: /^(run|watch|dev|related)$/,
};

const NO_COVERAGE = '--coverage.enabled=false';
const RECORDER = '--coverage.enabled --coverage.provider=custom --coverage.customProviderModule={plugins}/vitest-recorder.mjs';

const flagsOf = (command: Command): string[] => splitArguments(command.args, VITEST).flags;

/** `program`, with the repository's flags and ours. */
const started = (program: string, command: Command, records: boolean): string =>
  [records ? RECORDING : '', program, shellJoin(flagsOf(command)), records ? RECORDER : NO_COVERAGE, '--bail=0'].join(' ');

export const vitest: JavaScriptTool = {
  line(command, files) {
    // Vitest takes a file argument as a substring, which an absolute path narrows to the file.
    const filters =
      files.length > 0
        ? files.map((file) => `{root}/${shellQuote(file)}`)
        : splitArguments(command.args, VITEST).positionals.map(shellQuote);
    const line = started(shellJoin([...command.launcher, 'run']), command, command.recorder !== undefined);
    return `OGUARD_REPORT={report} ${line} --reporter={plugins}/vitest-reporter.mjs --reporter=dot ${filters.join(' ')}`;
  },
  warmLine: (command) => started('node {assets}/vitest-warm.mjs', command, command.recorder !== undefined),
  plainWords: (command, files) => [
    ...command.launcher,
    'run',
    ...flagsOf(command),
    NO_COVERAGE,
    ...files.map((file) => fromCwd(command, file)),
  ],
  read: ownReport,
};
