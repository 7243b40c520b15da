// Tests that passed at the baseline, are still written, and do not run now. Only a run shows that.
import type { CheckOutcome, PlannedCheck, Result, Review, TestCase, TreeId } from '@oguard/model';
import { baselinePathOf } from './changed-files.ts';
import type { Evidence, RunContext } from './context.ts';
import { titleOf } from './criteria.ts';
import { hasRun, requestOn, withIgnoredFilesFor } from './requests.ts';

const TAKES_TABLE = /\.(each|for)\b|\bparametrize\b|^(for \(|\S+\.forEach\()/m;

const passingIn = ({ tests }: Result): Set<string> => new Set(tests.filter(({ status }) => status === 'passed').map(titleOf));

/** Runners add a case's arguments to the name of a function. */
const namesOf = ({ path }: TestCase): string[] => [
  ...new Set(path.flatMap((part) => [part, part.replace(/(?<=^\w+)[[(].*/s, '')])),
];

function timesRunIn({ tests }: Result): (name: string) => number {
  const counts = new Map<string, number>();
  for (const name of tests.flatMap(namesOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return (name) => counts.get(name) ?? 0;
}

function runOn(context: RunContext, check: PlannedCheck, tree: TreeId): Result | undefined {
  const files = tree === context.trees.baseline ? check.files.map((path) => baselinePathOf(context.change, path)) : check.files;
  return context.evidence.ask(requestOn(context, check, tree, files));
}

const onRecord = (evidence: Evidence, { key, keyAtBaseline }: PlannedCheck): Result | undefined =>
  keyAtBaseline === key ? undefined : evidence.peek(keyAtBaseline);

export function lossesOf(context: RunContext, check: PlannedCheck, now: Result, all: CheckOutcome[]): Review['losses'] {
  if (now.partial || now.failures.some(({ level }) => level !== 'test')) return [];
  if (context.mode === 'fast' && !check.covers.some((path) => context.change.testSide.has(path))) return [];
  return [...newlySkipped(context, check, now), ...vanished(context, check, now, all), ...shrunk(context, check, now)];
}

/** Tests with computed names that went with the rows of a table outside the tests. */
function shrunk(context: RunContext, check: PlannedCheck, now: Result): Review['losses'] {
  const [file] = check.files;
  if (context.mode === 'fast' || file === undefined || check.command.noBaseline) return [];
  if (check.covers.some((path) => context.change.testSide.has(path))) return [];
  const table = check.covers.find((path) => context.change.mayHaveLostRows(path));
  if (table === undefined) return [];
  const text = context.change.read(file);
  const isComputed = ({ path }: TestCase): boolean => path.some((part) => !text.includes(part));
  // With no row left, or with one name for all rows, only the loop shows.
  if (!now.tests.some(isComputed) && !TAKES_TABLE.test(text)) return [];
  const before = onRecord(context.evidence, check) ?? runOn(context, check, context.trees.baseline);
  if (!hasRun(before) || before.tests.length <= now.tests.length) return [];
  const left = new Set(now.tests.map(titleOf));
  const gone = [...passingIn(before)].filter((title) => !left.has(title));
  const line = context.change.files.find(({ path }) => path === table)?.line ?? 1;
  return [{ check, how: 'shrunk', titles: gone.length > 0 ? gone : [...passingIn(before)], file: table, line }];
}

/** Skips that the file's text does not show: by a helper, a config, or a condition on the changed code. */
function newlySkipped(context: RunContext, check: PlannedCheck, now: Result): Review['losses'] {
  const [file] = check.files;
  const skipped = now.tests.filter(({ status }) => status === 'skipped');
  if (file === undefined || skipped.length === 0) return [];
  const written = context.change.writtenSkips(file);
  const unexplained = skipped.filter((test) => !written.some(({ title, line }) => title === titleOf(test) || line === test.line));
  if (unexplained.length === 0) return [];
  const lostBetween = (before: Result | undefined, after: Result | undefined): TestCase[] => {
    if (!hasRun(before) || !hasRun(after)) return [];
    const [passed, passes] = [passingIn(before), passingIn(after)];
    return unexplained.filter((test) => passed.has(titleOf(test)) && !passes.has(titleOf(test)));
  };
  const known = onRecord(context.evidence, check);
  const before = known ?? runOn(context, check, context.trees.baseline);
  let lost = lostBetween(before, now);
  // A test may be skipped in a plain copy for want of what that lacks, and so may today's under `--staged`.
  const withIgnoredFiles = before && !known && lost.length === 0 && withIgnoredFilesFor(context, check);
  const fuller = withIgnoredFiles ? runOn(withIgnoredFiles, check, context.trees.baseline) : undefined;
  if (withIgnoredFiles && lostBetween(fuller, now).length > 0)
    lost = lostBetween(fuller, runOn(withIgnoredFiles, check, context.trees.subject));
  return lost.length > 0 ? [{ check, how: 'skipped', titles: lost.map(titleOf), file, line: lost[0]!.line ?? 1 }] : [];
}

/** Tests that the runner no longer even lists: by a hook, a build flag, a condition, or an exit before they began. */
function vanished(context: RunContext, check: PlannedCheck, now: Result, all: CheckOutcome[]): Review['losses'] {
  const lacking = context.change.unreported(check, timesRunIn(now));
  if (lacking.length === 0) return [];
  // A class that became a base has its tests run by new files that extend it.
  const heirs = all.filter(
    ({ check: { command, files } }) =>
      command.id === check.command.id && files.some((file) => !context.change.baselineHas(baselinePathOf(context.change, file))),
  );
  const taken = new Set(
    heirs.flatMap(({ result }) => result?.tests.filter(({ status }) => status !== 'skipped').flatMap(namesOf) ?? []),
  );
  const unreported = lacking.filter(({ name }) => !taken.has(name));
  if (unreported.length === 0 || heirs.some(({ pending }) => pending)) return [];
  const lostBetween = (before: Result | undefined, after: Result | undefined): TestCase[] => {
    if (!hasRun(before) || !hasRun(after)) return [];
    const [had, has, titles] = [timesRunIn(before), timesRunIn(after), new Set(after.tests.map(titleOf))];
    const fewer = new Set(unreported.map(({ name }) => name).filter((name) => has(name) < had(name)));
    return before.tests.filter(
      (test) => test.status === 'passed' && !titles.has(titleOf(test)) && namesOf(test).some((name) => fewer.has(name)),
    );
  };
  const known = onRecord(context.evidence, check);
  if (known?.status === 'passed' && lostBetween(known, now).length === 0) return [];
  const before = runOn(context, check, context.trees.baseline);
  // Two copies differ by the change alone, whatever a test's condition looks at.
  const lost = lostBetween(before, now).length > 0 ? lostBetween(before, runOn(context, check, context.trees.subject)) : [];
  const first = lost[0] && unreported.find(({ name }) => namesOf(lost[0]!).includes(name));
  return first ? [{ check, how: 'vanished', titles: lost.map(titleOf), file: first.file, line: first.line }] : [];
}
