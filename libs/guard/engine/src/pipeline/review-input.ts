import { harnessOf, writtenSkips } from '@oguard/drift';
import { ignoredFilesOf } from '@oguard/git';
import type { TreeId } from '@oguard/model';
import type { Inspection, Plan } from '@oguard/planner';
import type { ReviewContext } from '@oguard/proof';
import { withTestsOf } from '@oguard/registry';
import type { ResultCache } from '@oguard/runner';
import { digest, isCode, isInside } from '@oguard/util';
import { unreportedTests } from './written-tests.ts';

const TYPE_TEST_NAME = /[.-](test|spec)-d\.|\.tst\.|types?[.-]?(test|spec)|(^|\/)(test-d|type-?tests?)\//i;
const TYPE_ASSERTION =
  /\b(expectTypeOf|assertType|expect(Type|Error|Assignable|NotAssignable)|satisfies)\b|@ts-expect-error|\b(Expect|Assert\w*)</;

/** A review is repeated with every new result, so whatever it reads from git is remembered. */
export function reviewContext(
  { mode, contract, analysis, trees, subject, baseline, worktree }: Inspection,
  plan: Plan,
  resultCache: ResultCache,
): ReviewContext {
  const before = trees.list(baseline.tree).files;
  const { testSide, diff } = plan;
  const overlay = (base: TreeId, other: TreeId): ((paths: string[]) => TreeId) =>
    remembered((paths) => {
      const inline = plan.drift.baselineTests.inline.filter((path) => before.has(path) && subject.files.has(path));
      return trees.rewritten(
        trees.overlay(base, other, paths),
        inline.map((path) => [path, withTestsOf(path, trees.read(base, path)!, trees.read(other, path)!)]),
      );
    });
  const rewritten = remembered((edit: Parameters<typeof trees.rewritten>) => trees.rewritten(...edit));
  let ignoredFiles: string[] | undefined;
  return {
    mode,
    contract,
    checks: plan.checks,
    metrics: plan.metrics,
    deletedTests: plan.deletedTests,
    baselineTests: plan.drift.baselineTests,
    baselineChecks: plan.baselineChecks,
    settledBoundaries: plan.boundaries.settled,
    harnessOf: (command) => harnessOf(diff, command),
    writtenSkips: remembered((file) => writtenSkips(file, diff.now(file)!)),
    unreported: unreportedTests(diff, plan.checks),
    changes: analysis.changes,
    postponed: new Map(
      plan.postponed.flatMap(({ id, kind, when }) =>
        (kind === 'metric' || kind === 'command' ? [id] : [id, kind]).map((name) => [name, when] as const),
      ),
    ),
    referenced: plan.referenced,
    sideSuites: plan.sideSuites,
    testSide,
    ignoredFiles: () => (ignoredFiles ??= ignoredFilesOf(trees)),
    ask: (runRequest) => resultCache.ask(runRequest),
    peek: (key) => resultCache.peek(key),
    derive: digest,
    subject: subject.id,
    subjectIsCopied: subject.id !== worktree,
    baseline: baseline.tree,
    baselineWith: overlay(baseline.tree, subject.id),
    subjectWithOld: overlay(subject.id, baseline.tree),
    rewritten: (...edit) => rewritten(edit),
    read: (path) => diff.now(path)!,
    mayHaveLostRows: remembered((path) => {
      const [old, now] = [diff.before(path), diff.now(path)];
      const separator = isCode(path) || path.endsWith('.json') ? ',' : '\n';
      return old !== undefined && now !== undefined && now.split(separator).length < old.split(separator).length;
    }),
    baselineHas: remembered((path) => before.has(path) || [...before.keys()].some((file) => isInside(file, path))),
    testsUsingNewExports: remembered((file) => analysis.testsUsingNewExports(file, testSide)),
    isTypeTest: remembered(
      (file) =>
        isCode(file) && subject.files.has(file) && (TYPE_TEST_NAME.test(file) || TYPE_ASSERTION.test(analysis.read([file])[0]!)),
    ),
  };
}

function remembered<A extends string | unknown[], R>(compute: (argument: A) => R): (argument: A) => R {
  const known = new Map<string, R>();
  return (argument) => {
    const key = JSON.stringify(argument);
    if (!known.has(key)) known.set(key, compute(argument));
    return known.get(key)!;
  };
}
