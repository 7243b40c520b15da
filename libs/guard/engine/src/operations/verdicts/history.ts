// What every verdict leaves behind.
import type { PastVerdict, Verdict } from '@oguard/model';
import { ensureStateDir, writeLastVerdict } from '@oguard/os';
import { clip, digest, topicOf } from '@oguard/util';

const FINDINGS_KEPT = 30;
const MESSAGES_KEPT = 2;

export function leave(root: string, document: object): void {
  writeLastVerdict(ensureStateDir(root), `${JSON.stringify(document, null, 2)}\n`);
}

export function summaryOf(verdict: Verdict): PastVerdict {
  const { status, mode, session, baseline, tree, complete, violations, approved } = verdict;
  return {
    at: Date.now(),
    key: digest(
      tree,
      baseline,
      mode,
      session,
      complete,
      status,
      [...violations, ...approved].map(({ id }) => id),
      violations.map(({ rejected }) => rejected),
      verdict.acceptance,
    ).slice(0, 12),
    messages: violations.slice(0, MESSAGES_KEPT).map(({ message }) => clip(message, 160)),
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
    findings: violations
      .slice(0, FINDINGS_KEPT)
      .map((each) => ({ id: topicOf(each), rule_id: each.rule_id, severity: each.severity })),
    partial: verdict.pending.length > 0 || violations.length > FINDINGS_KEPT,
    approved: approved
      .slice(0, FINDINGS_KEPT)
      .map((each) => ({ id: topicOf(each), rule_id: each.rule_id, overruled: each.by !== each.id })),
  };
}
