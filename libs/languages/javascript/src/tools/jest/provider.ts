import type { CheckReport, Command, Suite } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { RECORDING } from '../../checks/tests/recording.ts';
import { fromCwd, fromRoot, splitArguments } from '../arguments.ts';
import type { WarmTool } from '../descriptor.ts';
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

/** The repository's own command, with our flags. */
function started(command: Command, files: string[], flags: string, recorder: Suite['recorder']): string {
  const line = `${shellJoin(jestWords(command, files))} ${OWN_CACHE} --bail=0 --watchman=false ${flags}`;
  return recorder
    ? `${RECORDING} OGUARD_JEST_RUNNER=${shellJoin([recorder.wraps!])} ${line} --testRunner={plugins}/jest-recorder.mjs`
    : line;
}

/** Jest and its transformers are slow to start, so even a small suite gains. */
const FEWEST_FILES_TO_WARM = 2;

const STAYING =
  '--reporters={assets}/jest-reporter.mjs --reporters={assets}/jest-warm.mjs --testSequencer={assets}/jest-warm.mjs --testLocationInResults';

export const warmJest: WarmTool = {
  // A program that only starts Jest, such as `dotenv`, would keep the guard's messages from it.
  suits: ({ suite, command: { launcher } }) =>
    suite?.staysWarm === true && suite.tests.length >= FEWEST_FILES_TO_WARM && (launcher.length === 1 || launcher[0] === 'node'),
  line: (command, recorder) => started(command, [], STAYING, recorder),
};

export const jestProvider: JavaScriptTool = {
  line: (command, files) => started(command, files, REPORTING, command.recorder),
  // Its cache may hold a module that was made from files which have changed.
  plainWords: (command, files) => jestWords({ ...command, args: ['--no-cache', ...command.args] }, files),
  read(command, outcome) {
    const report = parseJson(outcome.report) as JestReport | undefined;
    return Array.isArray(report?.testResults) ? convert(command, report) : undefined;
  },
};
