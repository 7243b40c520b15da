import type { CheckReport, Command } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { RECORDING } from '../../checks/tests/recording.ts';
import { fromCwd, fromRoot, splitArguments } from '../arguments.ts';
import type { JavaScriptTool } from '../driver.ts';
import { fileOf, type JestFile } from './results.ts';
import { JEST } from './flags.ts';

/** The executor chooses the folder. */
const OWN_CACHE = '${OGUARD_JEST_CACHE:+--cacheDirectory="$OGUARD_JEST_CACHE"}';

interface JestReport {
  testResults: JestFile[];
}

/** The command as the repository wrote it, less what the guard sets itself. */
export function jestWords(command: Command, files: string[]): string[] {
  const { flags, positionals, valuesOf } = splitArguments(command.args, JEST);
  const chosen =
    files.length > 0
      ? ['--runTestsByPath', ...files.map((file) => fromCwd(command, file))]
      : [...positionals, ...valuesOf(/^--test-?path-?patterns?$/i)];
  return [...command.launcher, ...flags, '--coverage=false', '--ci=true', ...chosen];
}

function convert(command: Command, report: JestReport): CheckReport {
  const fromJest = (place: string): string => `{root}/${fromRoot(command, place)}`;
  return { files: report.testResults.map((each) => ({ ...fileOf(each, fromJest), file: fromRoot(command, each.name) })) };
}

const REPORTING =
  '--reporters=default --reporters={assets}/jest-reporter.mjs --testLocationInResults --json --outputFile={report}';

export const jestTrialLine = (command: Command, files: string[]): string =>
  `${shellJoin(jestWords(command, files))} --cacheDirectory={scratch}/jest --bail=0 --watchman=false --reporters=default --testLocationInResults --runner={plugins}/jest-trials-runner.mjs`;

export const jestProvider: JavaScriptTool = {
  line(command, files) {
    const { recorder } = command;
    const line = `${shellJoin(jestWords(command, files))} ${OWN_CACHE} --bail=0 --watchman=false ${REPORTING}`;
    return recorder
      ? `${RECORDING} OGUARD_JEST_RUNNER=${shellJoin([recorder.wraps!])} ${line} --testRunner={plugins}/jest-recorder.mjs`
      : line;
  },
  // Its cache may hold a module that was made from files which have changed.
  plainWords: (command, files) => jestWords({ ...command, args: ['--no-cache', ...command.args] }, files),
  read(command, outcome) {
    const report = parseJson(outcome.report) as JestReport | undefined;
    return Array.isArray(report?.testResults) ? convert(command, report) : undefined;
  },
};
