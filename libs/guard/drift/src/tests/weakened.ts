// Finds tests that were skipped, deleted or made to assert less.
import type { Assertion, Observation, TestOutline } from '@oguard/model';
import { counted, groupBy } from '@oguard/util';
import { deletedTests } from './deleted.ts';
import type { TestHistory } from './history.ts';
import { runs, titleOf } from './outline.ts';
import { quotedTitles, testsAre } from './wording.ts';

/** A test at the baseline, and what it has become. */
interface Versions {
  was: TestOutline;
  is: TestOutline;
}

export function weakenedTests(history: TestHistory): Observation[] {
  const { old, now, successors, orphans } = history;
  const pairs: Versions[] = old
    .filter((was) => runs(was) && successors.has(was))
    .map((was) => ({ was, is: successors.get(was)! }));
  const stillRun = pairs.filter(({ is }) => runs(is));
  const liveAssertions = new Set(now.filter(runs).flatMap(({ assertions }) => assertions.map(({ digest }) => digest)));
  const withPredecessor = new Set(successors.values());

  const silenced = pairs.filter(({ is }) => !runs(is)).map(({ is }) => is);
  const conditional = stillRun.filter(({ was, is }) => !was.hindrance && is.hindrance).map(({ is }) => is);
  const bornSkipped = now.filter((test) => !withPredecessor.has(test) && !runs(test));
  const assertingLess = stillRun
    .filter((pair) => !movedAssertions(pair, liveAssertions))
    .flatMap((pair) => lostAssertions(pair, orphans.has(pair.was)) ?? []);
  return [
    ...byHindrance('test-silenced', silenced, 'now'),
    ...byHindrance('test-conditional', conditional, 'now, in some runs,'),
    ...assertingLess,
    ...deletedTests(history),
    ...byHindrance('test-born-skipped', bornSkipped, 'new, and'),
  ];
}

/** Whether some assertions left the test, and every one of them is still made by a test that runs. */
function movedAssertions({ was, is }: Versions, live: ReadonlySet<string>): boolean {
  const before = was.assertions.map(({ digest }) => digest);
  const own = new Set(is.assertions.map(({ digest }) => digest));
  // All `@ts-expect-error` comments look alike, so one elsewhere shows no move.
  return before.every((digest) => live.has(digest)) && before.some((digest) => digest !== '@ts-expect-error' && !own.has(digest));
}

const exactAssertions = (test: TestOutline): number => test.assertions.filter(({ weak }) => !weak).length;

const isPartOf = ({ parts }: Assertion, whole: Assertion): boolean =>
  parts !== undefined && parts.length < (whole.parts?.length ?? 0) && parts.every((part) => whole.parts!.includes(part));

/** Whether the test lost an exact assertion, and gained none that says what is expected instead. */
function onlyGivesUp({ was, is }: Versions): boolean {
  const exactOnlyIn = (test: TestOutline, other: TestOutline): Assertion[] => {
    const shared = new Set(other.assertions.map(({ digest }) => digest));
    return test.assertions.filter(({ digest, weak, bound }) => !shared.has(digest) && !weak && !bound);
  };
  const lost = exactOnlyIn(was, is);
  return lost.length > 0 && exactOnlyIn(is, was).every((gained) => lost.some((old) => isPartOf(gained, old)));
}

/** With `isOrphan`, the change removes something that the test was about. */
function lostAssertions({ was, is }: Versions, isOrphan: boolean): Observation | undefined {
  const [had, has] = [was.assertions.length, is.assertions.length];
  if (had === 0) return undefined;
  const place = { file: is.file, line: is.line, identity: `assertions ${is.file} ${titleOf(is)} ${has}` };
  if (has === 0) {
    const evidence = `It had ${had}, and now has none that can fail.`;
    return { ...place, kind: 'test-silenced', message: `${testsAre([is])} left with no assertion.`, evidence };
  }

  // Assertions about something that the change removes go with it.
  if (isOrphan) return undefined;
  // A new table runs each assertion once for each of its rows.
  const repeats = is.tables.length > was.tables.length ? (is.cases ?? Infinity) : 1;
  const gaveUp = onlyGivesUp({ was, is }) ? { file: was.file, title: titleOf(was) } : undefined;
  const message = `The test "${titleOf(is)}" asserts less than it did.`;
  if (has * repeats >= had && exactAssertions(is) * repeats >= exactAssertions(was))
    return gaveUp && { ...place, kind: 'test-loosened', message, evidence: 'An assertion is less exact than it was.', gaveUp };
  const evidence =
    has < had
      ? `It had ${counted(had, 'assertion')}, and has ${has}.`
      : 'An exact assertion gave way to one that nearly any value satisfies.';
  return { ...place, kind: 'test-thinned', message, evidence, gaveUp };
}

/** One `describe.skip` or `.only` is one finding, however many tests it stops. */
function byHindrance(kind: Observation['kind'], tests: TestOutline[], when: string): Observation[] {
  return [...groupBy(new Set(tests), ({ file, hindrance }) => `${file} ${hindrance!.line}`).values()].map((group) => {
    const { file, hindrance } = group[0];
    return {
      kind,
      identity: `${kind} ${file} ${group.map(titleOf).join(' ')}`,
      file,
      line: hindrance!.line,
      message: `${testsAre(group)} ${when} ${hindrance!.how}.`,
      evidence: `${kind === 'test-born-skipped' ? 'Not run' : 'Run at the baseline'}: ${quotedTitles(group)}`,
      titles: group.map(titleOf),
    };
  });
}
