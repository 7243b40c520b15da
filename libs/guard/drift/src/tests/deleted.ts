// Finds tests and table rows that went while the code under test stayed.
import type { Observation, TestOutline } from '@oguard/model';
import { counted, getOrInsert, groupBy } from '@oguard/util';
import type { TestHistory } from './history.ts';
import { runs } from './outline.ts';
import { quotedTitles, testsAre } from './wording.ts';

/** Old tests that became one test, and how many cases that one has more than they had. */
interface Succession {
  predecessors: TestOutline[];
  gain: number;
}

const casesIn = (tests: TestOutline[]): number => tests.reduce((sum, test) => sum + (test.cases ?? 1), 0);

/** There is a finding only if the changed test files hold fewer cases in all. */
export function deletedTests(history: TestHistory): Observation[] {
  const { old, now, successors, orphans } = history;
  const isMerged = mergedInto(now.filter(runs), old);
  const owed = old.filter((test) => runs(test) && !orphans.has(test));
  const gone = owed.filter((test) => !successors.has(test) && !isMerged(test));
  const successions = successionsOf(owed, successors);
  const withPredecessor = new Set(successors.values());
  const added = now.filter((test) => !withPredecessor.has(test) && runs(test) && test.assertions.length > 0);

  const netGain = casesIn(added) - casesIn(gone) + successions.reduce((sum, { gain }) => sum + gain, 0);
  if (netGain >= 0) return [];
  const shrunk = successions.filter(({ gain }) => gain < 0).flatMap(({ predecessors }) => predecessors);
  const byFile = groupBy([...gone, ...shrunk], ({ file }) => file);
  return Array.from(byFile.values(), (tests) => deletionOf(history, tests, -netGain));
}

/**
 * Tells whether an old test lives on in others: one has its very body, or edited ones hold all its assertions. An untouched test
 * does not count, since it may assert the same of another case.
 */
function mergedInto(running: TestOutline[], old: TestOutline[]): (test: TestOutline) => boolean {
  const oldBodies = new Set(old.map(({ body }) => body));
  const bodies = new Set(running.map(({ body }) => body));
  const edited = running.filter(({ body }) => !oldBodies.has(body));
  const inEdited = new Set(edited.flatMap(({ assertions }) => assertions.map(({ digest }) => digest)));
  return ({ assertions, body }) =>
    assertions.length > 0 && (bodies.has(body) || assertions.every(({ digest }) => inEdited.has(digest)));
}

function successionsOf(tests: TestOutline[], successors: TestHistory['successors']): Succession[] {
  const bySuccessor = new Map<TestOutline, TestOutline[]>();
  for (const test of tests) {
    const successor = successors.get(test);
    if (successor && runs(successor)) getOrInsert(bySuccessor, successor, () => []).push(test);
  }
  return Array.from(bySuccessor, ([successor, predecessors]) => {
    // A table that only a run can count is taken to hold what it replaced.
    const isCounted = [successor, ...predecessors].every(({ cases }) => cases !== undefined);
    return { predecessors, gain: isCounted ? casesIn([successor]) - casesIn(predecessors) : 0 };
  });
}

/** `tests` are of one file at the baseline. */
function deletionOf({ successors, files }: TestHistory, tests: [TestOutline, ...TestOutline[]], fewer: number): Observation {
  const [first] = tests;
  const { change } = files.findLast(({ before }) => before?.tests.includes(first))!;
  const areAllGone = tests.every((test) => !successors.has(test));
  const what = areAllGone ? `${testsAre(tests)} deleted` : `Cases were taken from ${quotedTitles(tests)}`;
  return {
    kind: 'test-deleted',
    uses: tests.map(({ names }) => [...names]),
    identity: `deleted ${first.file} ${tests.map((test) => `${test.body} ${successors.get(test)?.cases}`).join(' ')}`,
    // The same number of rows may be other rows.
    content: areAllGone ? undefined : tests.flatMap((test) => successors.get(test)?.tables ?? []).join(),
    file: change.path,
    line: successors.get(first)?.line ?? (change.status === 'deleted' ? first.line : change.line),
    message: `${what}, and the code under test is still there.`,
    evidence: `The changed test files have ${counted(fewer, 'case')} fewer, net of moves. Affected: ${quotedTitles(tests)}`,
  };
}
