import type { Command, Obstacle, Reading, RunEvidence, ToolDriver } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { shellJoin, shellQuote } from '@oguard/util';
import { asWritten } from '../../checks/lint/shared.ts';
import { readTests } from '../../checks/tests/read.ts';
import { ownReport } from '../../checks/tests/report.ts';
import { fromRoot } from '../arguments.ts';
import { missingBrowserIn } from './browsers.ts';
import { playwrightArguments } from './flags.ts';
import type { PlaywrightReport } from './results.ts';

/** A filter is a regular expression for a file's absolute path. */
const filterFor = (file: string): string => `/${file.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`;

function words(command: Command, files: string[]): string[] {
  const { flags, positionals } = playwrightArguments(command.args);
  return [...command.launcher, ...(files.length > 0 ? files.map(filterFor) : positionals), ...flags];
}

/** The repository's own reporters and output folder give way to ours, so its last report and traces stay as they are. */
const OWN_FLAGS =
  '--reporter=dot,{plugins}/playwright-reporter.mjs --output={scratch}/results --update-snapshots=none --max-failures=0';

export const playwrightDriver: ToolDriver = {
  line(command, files) {
    const own =
      files.length > 0 ? `${shellJoin(words(command, files))} --pass-with-no-tests` : asWritten(command, words(command, []));
    return `OGUARD_REPORT={report} OGUARD_ROOT={root} OGUARD_HOME={home} OGUARD_FILES=${shellQuote(JSON.stringify(files))} PWTEST_CACHE_DIR={scratch}/cache ${own} ${OWN_FLAGS}`;
  },
  plainWords: (command, files) => (files.length > 0 ? words(command, files) : undefined),
  read,
};

const SERVES_OTHER_CODE: Obstacle = {
  reason: "Playwright reused a server that was already running, which does not serve the copy's code",
  nextAction: 'Stop that server, and check again.',
};

function obstacleIn({ errors, servesOtherCode }: PlaywrightReport): Obstacle | undefined {
  if (servesOtherCode) return SERVES_OTHER_CODE;
  const taken = errors.map(({ message }) => /(\S+) is already used, make sure/.exec(message)?.[1]).find(Boolean);
  return taken === undefined
    ? undefined
    : {
        reason: `Playwright cannot start its web server, as ${taken} is in use`,
        nextAction: 'Stop what listens there, and check again.',
        inSetup: true,
      };
}

function read(command: Command, units: string[][], evidence: RunEvidence): Reading[] {
  const report = parseJson(evidence.report) as PlaywrightReport | undefined;
  if (!report) return readTests(command, units, evidence, undefined);
  const unknown = (obstacle: Obstacle): Reading => ({ status: 'unknown', tests: [], failures: [], obstacle });
  const obstacle = obstacleIn(report);
  if (obstacle) return units.map(() => unknown(obstacle));
  // A global setup may start a browser, and no test runs without that.
  const forAll = report.errors.map(({ message }) => missingBrowserIn(message)).find(Boolean);
  if (forAll) return units.map(() => ({ ...unknown(forAll), unchecked: forAll }));

  const { files = [], errors = [] } = ownReport(command, { ...evidence, exitCode: evidence.exitCode! })!;
  const lacking = new Map(report.lacking.map(({ file, message }) => [fromRoot(command, file), missingBrowserIn(message)]));
  const asked = units.flat();
  const unloaded = new Set(report.hasLoaded ? [] : files.map(({ file }) => file));
  // A filter on titles may leave a file with no test.
  const empty = report.hasLoaded ? asked.filter((path) => !files.some(({ file }) => file === path)) : [];
  const unasked = report.hasLoaded || asked.length === 0 ? [] : files.filter(({ file }) => !asked.includes(file));
  const whole = {
    files: [...files, ...empty.map((file) => ({ file, tests: [], errors: [] }))],
    // A setup project's file that does not load keeps every test from running.
    errors: [...errors, ...unasked.flatMap((each) => each.errors)],
  };
  const exitCode = lacking.size > 0 ? 0 : evidence.exitCode;
  const isStoppedByOne = whole.errors.length === 0 && asked.some((path) => unloaded.has(path));

  return readTests(command, units, { ...evidence, exitCode }, whole).map((reading, index) => {
    const [path] = units[index]!;
    // One file that does not load stops the whole run. The others get a run without it.
    if (isStoppedByOne && !unloaded.has(path!)) return { ...reading, unreached: true };
    const unchecked = path === undefined ? [...lacking.values()][0] : lacking.get(path);
    if (!unchecked) return reading;
    const ranNone = reading.status === 'passed' && !reading.tests.some(({ status }) => status === 'passed');
    return { ...reading, unchecked, ...(ranNone && { status: 'unknown', obstacle: unchecked }) };
  });
}
