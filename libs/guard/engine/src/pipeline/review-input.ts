// Gives the review what it may know. It is repeated with every new result, so whatever it reads from git is remembered.
import { declaredTestsIn, editsOf, harnessOf, writtenSkips } from '@oguard/drift';
import { ignoredFilesOf, type Trees } from '@oguard/git';
import type { Analysis } from '@oguard/impact';
import type { BaselineTests, PlannedCheck, TreeId } from '@oguard/model';
import type { ChangeSet, ChangeText, Plan, PlanInput } from '@oguard/planner';
import type { ReviewedChange, ReviewInput, ReviewPlan, ReviewTrees } from '@oguard/proof';
import { withTestsOf } from '@oguard/registry';
import { memoize, isCode, isInside } from '@oguard/util';
import type { InspectedPlan } from './plan.ts';
import { unreportedTests } from './written-tests.ts';

const TYPE_TEST_NAME = /[.-](test|spec)-d\.|\.tst\.|types?[.-]?(test|spec)|(^|\/)(test-d|type-?tests?)\//i;
const TYPE_ASSERTION =
  /\b(expectTypeOf|assertType|expect(Type|Error|Assignable|NotAssignable)|satisfies)\b|@ts-expect-error|\b(Expect|Assert\w*)</;

export async function reviewInputFor(
  input: PlanInput,
  plan: InspectedPlan,
  owns?: ReviewPlan['owns'],
  deadline = Infinity,
): Promise<ReviewInput> {
  const { repository, mode, contract, change, analysis } = input;
  const experiments =
    mode === 'final' ? (await import('./experiments.ts')).experimentsFor(input, plan, deadline) : () => undefined;
  return {
    mode,
    contract,
    plan: { ...planForReview(plan), experiments, owns },
    change: changeForReview(analysis, plan, plan.checks),
    trees: treesForReview(repository.trees, change, plan.drift.baselineTests),
  };
}

function planForReview(plan: Plan): Omit<ReviewPlan, 'experiments'> {
  const { checks, metrics, deletedTests, baselineChecks, referenced, sideSuites } = plan;
  const postponed = plan.postponed.flatMap(({ id, kind, when }) =>
    (kind === 'metric' || kind === 'command' ? [id] : [id, kind]).map((name) => [name, when] as const),
  );
  return {
    checks,
    metrics,
    deletedTests,
    baselineChecks,
    settledBoundaries: plan.boundaries.settled,
    postponed: new Map(postponed),
    referenced,
    sideSuites,
  };
}

function changeForReview(analysis: Analysis, { diff, drift, testSide }: ChangeText, checks: PlannedCheck[]): ReviewedChange {
  const before = diff.baseline.files;
  return {
    files: analysis.changes,
    testSide,
    baselineTests: drift.baselineTests,
    shortcuts: drift.shortcuts,
    read: (path) => diff.now(path)!,
    baselineHas: memoize((path: string) => before.has(path) || [...before.keys()].some((file) => isInside(file, path))),
    mayHaveLostRows: memoize((path: string) => {
      const [old, now] = [diff.before(path), diff.now(path)];
      const separator = isCode(path) || path.endsWith('.json') ? ',' : '\n';
      return old !== undefined && now !== undefined && now.split(separator).length < old.split(separator).length;
    }),
    testsUsingNewExports: memoize((file: string) => analysis.testsUsingNewExports(file, testSide)),
    isTypeTest: memoize(
      (file: string) =>
        isCode(file) &&
        diff.tree.files.has(file) &&
        (TYPE_TEST_NAME.test(file) || TYPE_ASSERTION.test(analysis.read([file])[0]!)),
    ),
    writtenSkips: memoize((file: string) => writtenSkips(file, diff.now(file)!)),
    unreported: unreportedTests(diff, checks),
    harnessOf: (command) => harnessOf(diff, command),
    testsIn: memoize((file: string) => declaredTestsIn(diff, file)),
    edits: editsOf(diff, testSide),
  };
}

function treesForReview(
  trees: Trees,
  { subject, baseline, worktree }: ChangeSet,
  { inline, renamed }: BaselineTests,
): ReviewTrees {
  const before = trees.list(baseline.tree).files;
  const onBothSides = inline.filter((path) => before.has(path) && subject.files.has(path));
  const overlay = (base: TreeId, other: TreeId, paths: string[]): TreeId =>
    trees.rewritten(
      trees.overlay(base, other, paths),
      onBothSides.map((path) => [path, withTestsOf(path, trees.read(base, path)!, trees.read(other, path)!)]),
    );
  let ignoredFiles: string[] | undefined;
  return {
    subject: subject.id,
    subjectIsCopied: subject.id !== worktree,
    baseline: baseline.tree,
    baselineWith: byValue((paths: string[]) => overlay(baseline.tree, subject.id, paths)),
    subjectWithOld: byValue((paths: string[]) =>
      trees.rewritten(
        overlay(subject.id, baseline.tree, paths),
        renamed.filter(([path]) => paths.includes(path)),
      ),
    ),
    rewritten: byValue((tree: TreeId, texts: [string, string][]) => trees.rewritten(tree, texts)),
    ignoredFiles: () => (ignoredFiles ??= ignoredFilesOf(trees)),
  };
}

/** Remembers a function's results by the JSON of its arguments. */
function byValue<Arguments extends unknown[]>(compute: (...given: Arguments) => TreeId): (...given: Arguments) => TreeId {
  const forText = memoize((text: string) => compute(...(JSON.parse(text) as Arguments)));
  return (...given) => forText(JSON.stringify(given));
}
