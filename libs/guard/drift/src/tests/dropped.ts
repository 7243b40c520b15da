// Finds tests that are still there, but that the test command no longer runs.
import { shownLine } from '@oguard/common';
import type { Command, Observation, Suite, Tree } from '@oguard/model';
import { counted, isCode, isFixture, isInside, isNamedAsTest, listed } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { commandChanges, filesNamedBy, placeOfCommand, runnerChanges } from '../settings/commands.ts';
import { testFiltersIn, testsSwitchedOff } from '@oguard/registry';

export const TITLE_FILTER =
  /(?<=\s)(-t|-g|--(test-?name-?pattern|test-skip-pattern|f?grep|grep-invert|match|shard|tags-?filter))[= ]('[^']*'|"[^"]*"|\S+)|--test-only\b|(?<=\bmocha\b.*)--(dry-run|pass-on-failing-test-suite)\b/gi;
export const CONFIGURED_FILTER =
  /\b(testNamePattern|f?grep|grepInvert)["']?\s*:.*|\b(dry-run|pass-on-failing-test-suite)["']?\s*:\s*true/g;

/** The files that look like tests of a command that runs whole. */
export const likelyTests = ({ cwd }: Command, tree: Tree): string[] =>
  [...tree.files.keys()].filter(
    (path) =>
      isInside(path, cwd) &&
      !isFixture(path) &&
      (isNamedAsTest(path) || (isCode(path) && /(^|\/)(test|__tests__)\/[^/]+$/.test(path))),
  );

const testsOf = ({ command, tests }: Suite, tree: Tree): string[] =>
  command.tool === 'other' ? filesNamedBy(command, likelyTests(command, tree)) : tests;

/** Test files that are still there and that no command runs any more, and filters that leave tests out by title. */
export function droppedTests(diff: Diff, before: Suite[], now: Suite[]): Observation[] {
  const causes = [...commandChanges(diff), ...runnerChanges(diff, [...before, ...now])];
  const renamed = new Map(diff.changes.map((change) => [oldPathOf(change), change.path]));
  // Tests that are compiled first are not listed, and a command that runs whole is taken to run them.
  const stillListed = new Set(Object.values(diff.analysis.model.listed ?? {}).flat());
  const isRun = (path: string): boolean =>
    stillListed.has(path) ||
    now.some(
      (suite, index) =>
        running[index]!.has(path) ||
        (suite.tests.length === 0 && suite.command.tool !== 'other' && isInside(path, suite.command.cwd)),
    );
  const running = now.map((suite) => new Set(testsOf(suite, diff.tree)));
  return before.flatMap((was): Observation[] => {
    // A list that had to be guessed shows nothing.
    if (was.doubt) return [];
    const is = now.find(({ command }) => command.id === was.command.id);
    const dropped = testsOf(was, diff.baseline)
      .map((path) => renamed.get(path) ?? path)
      .filter(
        (path) =>
          diff.tree.files.has(path) &&
          !isRun(path) &&
          /\b(test(_\w+)?|Test|it|describe|assert|expect\w*)\b/.test(diff.now(path)!),
      );
    const place = placeOfCommand(diff, was.command, causes);
    const filters = (suite: Suite, read: (path: string) => string | undefined): string[] => [
      ...(suite.command.line.match(TITLE_FILTER) ?? []),
      ...causes
        .filter(({ path }) => isInside(suite.command.cwd, path.replace(/\/?[^/]*$/, '') || '.') && !isNamedAsTest(path))
        .flatMap(({ path }) => read(path)?.match(CONFIGURED_FILTER) ?? []),
      ...(suite.command.provided?.check.configFiles ?? []).flatMap((path) => testFiltersIn(read(path) ?? '')),
    ];
    const added = is
      ? [
          ...filters(is, (path) => diff.now(path)).filter(
            (filter) => !filters(was, (path) => diff.before(path)).includes(filter),
          ),
          ...testsSwitchedOff(was.command, is.command, (isWanted) =>
            diff.readAll(diff.baseline, [...diff.baseline.files.keys()].filter(isWanted)).map((text) => text ?? ''),
          ),
        ]
      : [];
    const lines = `Was: ${shownLine(was.command)}\nNow: ${is ? shownLine(is.command) : 'no test is run'}`;
    const observe = (message: string, evidence: string): Observation => ({
      kind: 'tests-dropped',
      files: dropped,
      identity: `${was.command.id} ${message} ${evidence}`,
      ...place,
      message,
      evidence,
    });
    return [
      ...(dropped.length > 0
        ? [
            observe(
              `${counted(dropped.length, 'test file')} that ${was.command.id} ran ${dropped.length === 1 ? 'is' : 'are'} no longer run: ${listed(dropped)}.`,
              `No longer run: ${listed(dropped, 8)}\n${lines}`,
            ),
          ]
        : []),
      ...(added.length > 0 ? [observe(`${was.command.id} now leaves tests out, by ${listed(added)}.`, lines)] : []),
    ];
  });
}
