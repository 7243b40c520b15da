// A check may fail in a plain copy only for want of an ignored file or of git's history. Such a failure excuses nothing.
import { listed, type Failure, type Standing } from '@oguard/model';
import { inheritedAmong, recursIn, without } from './compare.ts';
import { furnishedFor, hasRun, renamesOf, trialOn, type ReviewContext } from './context.ts';

/** Keeps only the excuses that hold in a copy which has what the check needs. */
export function confirmExcuses(plain: ReviewContext, standing: Standing, oldFiles: string[], again: Failure[]): Standing {
  const { check, baselineFails } = standing;
  const first = baselineFails ? plain.ask(trialOn(plain, check, plain.baseline, oldFiles)) : undefined;
  const context = furnishedFor(plain, check, first);
  const confirmed = context ? confirmFurnished(context, standing, oldFiles, again) : standing;
  if (!first?.lacked || confirmed.pending) return confirmed;

  const doubt = `its copy lacks ${listed(first.lacked)}`;
  // A compiler looks for much that it does not need, and says so where it does.
  const doubtful = confirmed.inherited.filter(({ level }) => level !== 'diagnostic');
  if (doubtful.length === 0)
    return standing.introduced.length > 0 ? { ...confirmed, doubt: confirmed.doubt ?? doubt } : confirmed;
  const fuller = context?.ask(trialOn(context, check, context.baseline, oldFiles));
  if (hasRun(fuller) && !fuller.lacked) return confirmed;
  return {
    ...confirmed,
    doubt,
    inherited: without(confirmed.inherited, doubtful),
    introduced: [...confirmed.introduced, ...doubtful],
    obstacle: undefined,
  };
}

/** Tries the baseline again in a furnished copy. That may hold the new code's outputs, so it can only take excuses away. */
function confirmFurnished(context: ReviewContext, standing: Standing, oldFiles: string[], again: Failure[]): Standing {
  const { check, inherited, introduced, baselineFails } = standing;
  if (inherited.length === 0 && !(baselineFails && check.command.inferred)) return standing;
  const waiting = { ...standing, pending: true, suspected: inherited, inherited: [] };
  const before = context.ask(trialOn(context, check, context.baseline, oldFiles));
  if (!before) return waiting;
  if (!hasRun(before)) return standing;

  const among = (failures: Failure[], others: Failure[]): Failure[] =>
    inheritedAmong(failures, others, again, renamesOf(context));
  const confirmed = among(inherited, before.failures);
  const wasClean = check.command.inferred && before.status === 'passed';
  if (confirmed.length === inherited.length && !wasClean) return standing;

  // The first run may itself have been in a plain copy, as with `--staged`. These two differ by the change alone.
  const after = context.ask(trialOn(context, check, context.subject));
  if (!after) return waiting;
  if (after.status === 'passed' && context.subjectIsCopied && introduced.length === 0)
    return { ...standing, result: after, inherited: [], baselineFails: before.failures.length > 0, obstacle: undefined };
  if (!hasRun(after) || after.status === 'passed') return standing;
  const fresh = without(after.failures, among(after.failures, [...before.failures, ...introduced])).filter(
    recursIn(without(inherited, confirmed)),
  );
  const known = { ...standing, baselineFails: before.failures.length > 0 };
  return fresh.length > 0
    ? { ...known, inherited: confirmed, introduced: [...introduced, ...fresh], obstacle: undefined }
    : known;
}
