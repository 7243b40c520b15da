import { keepTrace, type CheckRequest, type Repository, type Workings } from '@oguard/engine';
import type { PastVerdict, Verdict } from '@oguard/model';

const FINDINGS_KEPT = 30;

/** Adds a verdict to the history. The verdict stands whether or not that works. */
export function record({ store }: Repository, request: CheckRequest, verdict: Verdict, workings: Workings | undefined): void {
  try {
    const conversation = request.conversation ?? workings?.inspection.session?.conversation;
    const turn = conversation === undefined ? undefined : store.conversations.get(conversation).round.at;
    store.transaction(() => {
      // A past commit is nobody's task, and would distort the figures.
      if (request.commit === undefined) store.history.add({ ...summaryOf(verdict), turn });
      if (workings) keepTrace(workings, verdict);
    });
  } catch (error) {
    if (process.env.OGUARD_DEBUG) console.error(error);
  }
}

function summaryOf(verdict: Verdict): PastVerdict {
  const { status, mode, session, baseline, tree, complete, violations, approved } = verdict;
  return {
    at: Date.now(),
    status,
    mode,
    session,
    baseline,
    tree,
    complete,
    durationMs: verdict.duration_ms,
    changedFiles: verdict.impact.files.length,
    checks: {
      planned: verdict.checks.length,
      run: verdict.checks_run,
      cached: verdict.checks_cached,
      skipped: verdict.checks_skipped,
    },
    findings: violations.slice(0, FINDINGS_KEPT).map(({ id, rule_id, severity }) => ({ id, rule_id, severity })),
    partial: verdict.pending.length > 0 || violations.length > FINDINGS_KEPT,
    approved: approved.slice(0, FINDINGS_KEPT).map(({ id, rule_id, by }) => ({ id, rule_id, overruled: by !== id })),
  };
}
