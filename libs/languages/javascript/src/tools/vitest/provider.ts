import type { Command } from '@oguard/model';
import { shellJoin, shellQuote } from '@oguard/util';
import { RECORDING } from '../../checks/tests/recording.ts';
import { ownReport } from '../../checks/tests/report.ts';
import { fromCwd, splitArguments } from '../arguments.ts';
import type { WarmTool } from '../descriptor.ts';
import type { JavaScriptTool } from '../driver.ts';
import { VITEST } from './flags.ts';

const NO_COVERAGE = '--coverage.enabled=false';
const RECORDER = '--coverage.enabled --coverage.provider=custom --coverage.customProviderModule={plugins}/vitest-recorder.mjs';

const flagsOf = (command: Command): string[] => splitArguments(command.args, VITEST).flags;

/** `program`, with the repository's flags and ours. */
const started = (program: string, command: Command, records: boolean): string =>
  [records ? RECORDING : '', program, shellJoin(flagsOf(command)), records ? RECORDER : NO_COVERAGE, '--bail=0'].join(' ');

export const vitestTrialLine = (command: Command): string => started('node {assets}/vitest-trials.mjs', command, false);

/** A smaller suite gains little from a runner that holds memory for minutes, and its fresh results serve final mode too. */
const FEWEST_FILES_TO_WARM = 10;

export const warmVitest: WarmTool = {
  suits: ({ suite, command }) =>
    suite?.staysWarm === true && suite.tests.length >= FEWEST_FILES_TO_WARM && command.launcher.join(' ') === 'vitest',
  line: (command, recorder) => started('node {assets}/vitest-warm.mjs', command, recorder !== undefined),
};

export const vitestProvider: JavaScriptTool = {
  line(command, files) {
    // Vitest takes a file argument as a substring, which an absolute path narrows to the file.
    const filters =
      files.length > 0
        ? files.map((file) => `{root}/${shellQuote(file)}`)
        : splitArguments(command.args, VITEST).positionals.map(shellQuote);
    const line = started(shellJoin([...command.launcher, 'run']), command, command.recorder !== undefined);
    return `OGUARD_REPORT={report} ${line} --reporter={plugins}/vitest-reporter.mjs --reporter=dot ${filters.join(' ')}`;
  },
  plainWords: (command, files) => [
    ...command.launcher,
    'run',
    ...flagsOf(command),
    NO_COVERAGE,
    ...files.map((file) => fromCwd(command, file)),
  ],
  read: ownReport,
};
