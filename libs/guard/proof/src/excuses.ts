// A check may fail in a plain copy only for want of an ignored file or of git's history. Such a failure excuses nothing.
import type { CheckOutcome, Failure } from '@oguard/model';
import { listed } from '@oguard/util';
import { renamesOf } from './changed-files.ts';
import { inheritedAmong, recursIn, without } from './compare.ts';
import type { RunContext } from './context.ts';
import { hasRun, requestOn, withIgnoredFilesFor } from './requests.ts';

/** Keeps only the excuses that hold in a copy which has what the check needs. */
export function confirmExcuses(plain: RunContext, outcome: CheckOutcome, oldFiles: string[], again: Failure[]): CheckOutcome {
  const { check, baselineFails } = outcome;
  const first = baselineFails ? plain.evidence.ask(requestOn(plain, check, plain.trees.baseline, oldFiles)) : undefined;
  const context = withIgnoredFilesFor(plain, check, first);
  const confirmed = context ? confirmWithIgnoredFiles(context, outcome, oldFiles, again) : outcome;
  if (!first?.lacked || confirmed.pending) return confirmed;

  const doubt = `its copy lacks ${listed(first.lacked)}`;
  // A compiler looks for much that it does not need, and says so where it does.
  const doubtful = confirmed.inherited.filter(({ level }) => level !== 'diagnostic');
  if (doubtful.length === 0) return outcome.introduced.length > 0 ? { ...confirmed, doubt: confirmed.doubt ?? doubt } : confirmed;
  const fuller = context?.evidence.ask(requestOn(context, check, context.trees.baseline, oldFiles));
  if (hasRun(fuller) && !fuller.lacked) return confirmed;
  return {
    ...confirmed,
    doubt,
    inherited: without(confirmed.inherited, doubtful),
    introduced: [...confirmed.introduced, ...doubtful],
    obstacle: undefined,
  };
}

/** Tries the baseline again in a copy with the ignored files. That may hold the new code's outputs, so it can only take excuses away. */
function confirmWithIgnoredFiles(context: RunContext, outcome: CheckOutcome, oldFiles: string[], again: Failure[]): CheckOutcome {
  const { check, inherited, introduced, baselineFails } = outcome;
  if (inherited.length === 0 && !(baselineFails && check.command.inferred)) return outcome;
  const waiting = { ...outcome, pending: true, suspected: inherited, inherited: [] };
  const before = context.evidence.ask(requestOn(context, check, context.trees.baseline, oldFiles));
  if (!before) return waiting;
  if (!hasRun(before)) return outcome;

  const among = (failures: Failure[], others: Failure[]): Failure[] =>
    inheritedAmong(failures, others, again, renamesOf(context.change));
  const confirmed = among(inherited, before.failures);
  const wasClean = check.command.inferred && before.status === 'passed';
  if (confirmed.length === inherited.length && !wasClean) return outcome;

  // The first run may itself have been in a plain copy, as with `--staged`. These two differ by the change alone.
  const after = context.evidence.ask(requestOn(context, check, context.trees.subject));
  if (!after) return waiting;
  if (after.status === 'passed' && context.trees.subjectIsCopied && introduced.length === 0)
    return { ...outcome, result: after, inherited: [], baselineFails: before.failures.length > 0, obstacle: undefined };
  if (!hasRun(after) || after.status === 'passed') return outcome;
  const fresh = without(after.failures, among(after.failures, [...before.failures, ...introduced])).filter(
    recursIn(without(inherited, confirmed)),
  );
  const known = { ...outcome, baselineFails: before.failures.length > 0 };
  return fresh.length > 0
    ? { ...known, inherited: confirmed, introduced: [...introduced, ...fresh], obstacle: undefined }
    : known;
}
