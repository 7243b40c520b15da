// Mocha adds the `spec` of its config to the files on its command line. So the script's own words stay, and a plugin chooses.
import type { CheckReport, Command, Outcome, Suite, ToolDriver } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { shellJoin, shellQuote, unique } from '@oguard/util';
import { asWritten } from '../../checks/lint/shared.ts';
import { readReport } from '../../checks/readings.ts';
import { RECORDING } from '../../checks/tests/recording.ts';
import { isTestReport, ownReport } from '../../checks/tests/report.ts';
import { fromCwd, splitArguments, withoutFlag } from '../arguments.ts';
import { MOCHA, REPORTING_FLAGS } from './flags.ts';
import { ORDERS, UNKNOWN_INSIDES, type Orders } from './orders.ts';

function ordersFor(command: Command, files: string[]): string {
  const { preloads, setupTests, withWholeSuite } = command;
  const local = (paths: string[]): string[] => paths.map((path) => fromCwd(command, path));
  const orders: Orders = {
    files: local(files),
    preloads,
    setupTests: setupTests && local(setupTests),
    withWholeSuite,
  };
  return shellQuote(JSON.stringify(orders));
}

/** The plugin comes first, so that it sees what the repository's own `--require` loads. */
function started(command: Command, plugin: string): string {
  const args = withoutFlag(command.args, REPORTING_FLAGS).filter((word) => !word.startsWith('--inspect'));
  return `${shellJoin(command.launcher)} --require={assets}/${plugin}.cjs --reporter=dot --no-watch ${asWritten(command, args)}`;
}

export const mochaTrialLine = ({ command, sequential }: Suite): string =>
  `node {assets}/mocha-trials.cjs ${ordersFor(command, [])} ${sequential ? 'in-turn' : 'side-by-side'} ${started(command, 'mocha-trial-plugin')} --no-parallel`;

function reportOf(command: Command, outcome: Outcome): CheckReport | undefined {
  if (!outcome.report) return undefined;
  const report = parseJson(outcome.report);
  if (isTestReport(report)) return ownReport(command, outcome);
  const reason =
    (report as { problem?: unknown } | undefined)?.problem === UNKNOWN_INSIDES
      ? `\`${command.line}\` starts a version of Mocha that the guard does not know`
      : `\`${command.line}\` left a report that is malformed`;
  return { problem: { reason, nextAction: 'Run the reproduce command to see its results.' } };
}

export const mochaDriver: ToolDriver = {
  line: (command, files, recorder) =>
    `${recorder ? `${RECORDING} ` : ''}OGUARD_REPORT={report} ${ORDERS}=${ordersFor(command, files)} ${started(command, recorder ? 'mocha-recorder' : 'mocha-plugin')}`,
  plainWords(command, files) {
    const { launcher, args, preloads = [], setupTests = [], withWholeSuite } = command;
    const start = [...launcher, ...preloads.flatMap((name) => ['--require', name])];
    if (files.length === 0 || withWholeSuite) return preloads.length > 0 ? [...start, ...args] : undefined;
    const paths = unique([...setupTests, ...files]).map((path) => fromCwd(command, path));
    return [...start, ...splitArguments(args, MOCHA).flags, ...paths];
  },
  read(command, units, evidence) {
    const report = reportOf(command, { ...evidence, exitCode: evidence.exitCode! });
    const reported = new Set(report?.files?.map(({ file }) => file));
    // A file that ends the process takes the later ones with it. They are asked for again.
    const wasCutShort = report?.incomplete === true && units.some(([path = '']) => reported.has(path));
    return readReport(command, units, evidence, report).map((reading, index) =>
      wasCutShort && reading.status === 'unknown' && !reported.has(units[index]![0] ?? '')
        ? { ...reading, unreached: true }
        : reading,
    );
  },
};
