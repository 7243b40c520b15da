// Runs the tests that are offered as proof without the retries and sleeps that the change adds.
import type { CrutchRemoval, Result, WeakProof } from '@oguard/model';
import { groupBy } from '@oguard/util';
import type { ProofContext } from '../context.ts';
import { editedRequest, statusIn } from '../plain-runs.ts';
import { Runs } from '../repeats.ts';
import { hasRun, requestOn } from '../requests.ts';
import type { PassedTest } from './offers.ts';

/** A test that needs its retries may pass without them by luck. */
const RUNS_WITHOUT_RETRIES = 5;

/** For each file and kind of crutch, the first test that fails without it. */
export function leaningTests(context: ProofContext, tests: PassedTest[]): Pick<WeakProof, 'test' | 'crutch'>[] {
  if (tests.length === 0) return [];
  const byOutcome = [...groupBy(tests, ({ outcome }) => outcome.check.id).values()];
  return context.change.edits
    .crutchRemovals()
    .flatMap((removal) => byOutcome.flatMap((own) => leaningOn(context, removal, own) ?? []));
}

function leaningOn(
  context: ProofContext,
  removal: CrutchRemoval,
  tests: PassedTest[],
): Pick<WeakProof, 'test' | 'crutch'> | undefined {
  const { outcome } = tests[0]!;
  const { check } = outcome;
  const crutches = removal.crutches.filter(({ path }) => check.footprint.files.includes(path) || check.covers.includes(path));
  if (crutches.length === 0 || check.command.noBaseline) return undefined;

  const request = editedRequest(context, outcome, removal.rewrite);
  const first = context.evidence.ask(request);
  if (!hasRun(first)) return undefined;
  const runs = new Runs(context.evidence, request, [first], first);
  const failingIn = (results: Result[]): PassedTest | undefined =>
    tests.find(({ run }) => results.some((result) => statusIn(result, run) === 'failed'));
  if (crutches[0]!.kind === 'retry') runs.repeatWhile(() => runs.count < RUNS_WITHOUT_RETRIES && !failingIn(runs.results));
  const failing = failingIn(runs.results);
  if (!failing) return undefined;

  // It may fail in any copy.
  const control = context.evidence.ask(requestOn(context, check, context.trees.subject));
  if (!control || statusIn(control, failing.run) !== 'passed') return undefined;
  const { file, name, line } = failing;
  const crutch = crutches.find((each) => each.path === file && each.line >= (line ?? 0)) ?? crutches[0];
  return { test: { file, name, line }, crutch };
}
