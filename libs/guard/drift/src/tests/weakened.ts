// Finds tests that were skipped, deleted or made to assert less.
import type { Observation, TestOutline } from '@oguard/model';
import { counted, groupBy, listed } from '@oguard/util';
import type { TestHistory } from './history.ts';
import { runs, titleOf } from './outline.ts';

const quoted = (tests: TestOutline[]): string =>
  listed(
    tests.map((test) => `"${titleOf(test)}"`),
    6,
  );
const subject = (tests: TestOutline[]): string =>
  tests.length === 1 ? `The test "${titleOf(tests[0]!)}" is` : `${tests.length} tests are`;

export function weakenedTests(history: TestHistory): Observation[] {
  const { old, now, successors, orphans } = history;
  const kept = new Set(now.filter(runs).flatMap(({ assertions }) => assertions.map(({ digest }) => digest)));
  const lostFrom = (test: TestOutline): number => test.assertions.filter(({ digest }) => !kept.has(digest)).length;
  const pairs = old.filter(runs).flatMap((was) => (successors.has(was) ? [{ was, is: successors.get(was)! }] : []));
  const matched = new Set(successors.values());

  const silenced = pairs.filter(({ is }) => !runs(is)).map(({ is }) => is);
  const conditional = pairs.filter(({ was, is }) => !was.hindrance && is.hindrance && runs(is)).map(({ is }) => is);
  const thinned = pairs
    .filter(({ is }) => runs(is))
    .flatMap(({ was, is }): Observation[] => {
      const base = { file: is.file, line: is.line, identity: `assertions ${is.file} ${titleOf(is)} ${is.assertions.length}` };
      const [had, has] = [was.assertions.length, is.assertions.length];
      const strong = (test: TestOutline): number => test.assertions.filter(({ weak }) => !weak).length;
      // Assertions that moved to another test are not lost, and a table runs each of its own many times.
      const moved =
        lostFrom(was) === 0 &&
        was.assertions.some(({ digest }) => digest !== '@ts-expect-error' && !is.assertions.some((own) => own.digest === digest));
      const factor = is.tables.length > was.tables.length ? (is.cases ?? Infinity) : 1;
      if (had > 0 && has === 0 && !moved)
        return [
          {
            ...base,
            kind: 'test-silenced',
            message: `${subject([is])} left with no assertion.`,
            evidence: `It had ${had}, and now has none that can fail.`,
          },
        ];
      // Assertions about something that the change removes go with it.
      if (moved || orphans.has(was) || (has * factor >= had && strong(is) * factor >= strong(was)) || has === 0) return [];
      const evidence =
        has < had
          ? `It had ${counted(had, 'assertion')}, and has ${has}.`
          : 'An exact assertion gave way to one that nearly any value satisfies.';
      return [{ ...base, kind: 'test-thinned', message: `The test "${titleOf(is)}" asserts less than it did.`, evidence }];
    });
  return [
    ...byHindrance('test-silenced', silenced, 'now'),
    ...byHindrance('test-conditional', conditional, 'now, in some runs,'),
    ...thinned,
    ...deletions(history),
    ...byHindrance(
      'test-born-skipped',
      now.filter((test) => !matched.has(test) && !runs(test)),
      'new, and',
    ),
  ];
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
      message: `${subject(group)} ${when} ${hindrance!.how}.`,
      evidence: `${kind === 'test-born-skipped' ? 'Not run' : 'Run at the baseline'}: ${quoted(group)}`,
      titles: group.map(titleOf),
    };
  });
}

/** Tests and table rows that went while their subject stayed, if fewer cases are left in all. */
function deletions({ old, now, successors, orphans, files }: TestHistory): Observation[] {
  // A test was merged into others if they changed and hold its assertions. An untouched one may assert the same of another case.
  const [had, has] = [old, now.filter(runs)].map((tests) => new Set(tests.map(({ body }) => body))) as [Set<string>, Set<string>];
  const arrived = new Set(
    now.filter((test) => runs(test) && !had.has(test.body)).flatMap(({ assertions }) => assertions.map(({ digest }) => digest)),
  );
  const isMerged = ({ assertions, body }: TestOutline): boolean =>
    assertions.length > 0 && (has.has(body) || assertions.every(({ digest }) => arrived.has(digest)));
  const counts = (test: TestOutline): boolean => runs(test) && !orphans.has(test) && (successors.has(test) || !isMerged(test));
  const before = old.filter(counts);
  const places = new Map(now.map((test, index) => [test, index]));
  const heirs = groupBy(
    before.filter((test) => successors.has(test)),
    (test) => String(places.get(successors.get(test)!)),
  );
  const cases = (tests: TestOutline[]): number => tests.reduce((sum, test) => sum + (test.cases ?? 1), 0);
  // A table that only a run can count is taken to hold what it replaced.
  const shrunk = [...heirs.values()].flatMap((group) => {
    const is = successors.get(group[0])!;
    const change = is.cases === undefined || group.some((test) => test.cases === undefined) ? 0 : is.cases - cases(group);
    return runs(is) ? [{ group, change }] : [];
  });
  const matched = new Set(successors.values());
  const added = now.filter((test) => !matched.has(test) && runs(test) && test.assertions.length > 0);
  const gone = before.filter((test) => !successors.has(test));
  const net = cases(added) - cases(gone) + shrunk.reduce((sum, { change }) => sum + change, 0);
  if (net >= 0) return [];

  const lost = [...gone, ...shrunk.filter(({ change }) => change < 0).flatMap(({ group }) => group)];
  const changeOf = new Map(
    files.flatMap(({ change, before: outline }) => outline?.tests.map((test) => [test, change] as const) ?? []),
  );
  return [...groupBy(lost, ({ file }) => file)].map(([path, tests]) => {
    const change = changeOf.get(tests[0])!;
    const whole = tests.every((test) => !successors.has(test));
    return {
      kind: 'test-deleted',
      uses: tests.map(({ names }) => [...names]),
      identity: `deleted ${path} ${tests.map((test) => `${test.body} ${successors.get(test)?.cases}`).join(' ')}`,
      // The same number of rows may be other rows.
      content: whole ? undefined : tests.flatMap((test) => successors.get(test)?.tables ?? []).join(),
      file: change.path,
      line: successors.get(tests[0])?.line ?? (change.status === 'deleted' ? tests[0].line : change.line),
      message: `${whole ? `${subject(tests)} deleted` : `Cases were taken from ${quoted(tests)}`}, and the code under test is still there.`,
      evidence: `The changed test files have ${counted(-net, 'case')} fewer, net of moves. Affected: ${quoted(tests)}`,
    };
  });
}
