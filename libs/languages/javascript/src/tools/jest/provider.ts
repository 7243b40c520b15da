import type { CheckReport, Command } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { fromCwd, fromRoot, splitArguments, type Grammar } from '../arguments.ts';
import { RECORDING } from '../tests/recording.ts';
import type { JavaScriptTool } from '../tool.ts';
import { fileOf, type JestFile } from './results.ts';

export const JEST: Grammar = {
  valued:
    /^(-[ctw]|--(config|root-?dir|roots|env|test-?(environment|name-?pattern|path-?patterns?|path-?ignore-?patterns|match|regex|timeout|runner|sequencer)|max-?(workers|concurrency)|reporters|output-?file|(select|ignore)?-?projects|shard|seed|preset|changed-?since|cache-?directory|setup-?files(-?after-?env)?|coverage-?\w+|collect-?coverage-?from|worker-?idle-?memory-?limit|filter|global(s|-?setup|-?teardown)|haste|module-?[\w-]+|notify-?mode|[\w-]+(timeout|patterns)|prettier-?path|resolver|runner|snapshot-?serializers|test-?(environment-?options|failure-?exit-?code|results-?processor)|transform))$/i,
  dropped:
    /^(-[obf]|--((no-)?(collect-?)?coverage.*|cache-?directory|json|output-?file|reporters|shard|bail|ci|only-?(changed|failures)|last-?commit|changed-?since|pass-?with-?no-?tests|run-?tests-?by-?path|find-?related-?tests|test-?path-?patterns?|watch.*|colors?))$/i,
};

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

export const jest: JavaScriptTool = {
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
