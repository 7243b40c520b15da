// The text of `oguard check`.
import type { CodeFrame, Verdict, Violation } from '@oguard/model';
import { leftOut, listed, oneLine, pastable } from '@oguard/util';
import { frameLines, indent, section } from './layout.ts';
import { receiptLines } from './receipt.ts';

const EVIDENCE_LINES = 8;

function violationText(violation: Violation, frame: CodeFrame | undefined): string[] {
  const { severity, rule_id, file, line, message, evidence, reproduce, next_action, carried_from } = violation;
  const shown = evidence
    .split('\n')
    .filter((text) => text.trim() !== '')
    .slice(0, EVIDENCE_LINES)
    .join('\n');
  const body = [
    message,
    ...(shown === message ? [] : [indent(shown, 2)]),
    ...(frame ? frameLines(frame, line) : []),
    `reproduce: ${pastable(reproduce)}`,
    `next: ${next_action}`,
  ];
  return section(`${severity} ${rule_id}  ${file}:${line}${carried_from ? `  (carried over from ${carried_from})` : ''}`, body);
}

export function verdictText(verdict: Verdict, frames: Record<string, CodeFrame> = {}): string {
  const { impact, reproduction, omitted = {} } = verdict;
  const more = (name: string): string[] => (omitted[name] ? [`and ${omitted[name]} more; --full shows them`] : []);
  const proofs = [...verdict.acceptance, ...(reproduction ? [{ id: 'reproduction', ...reproduction }] : []), ...verdict.proofs];
  return [
    `${verdict.status.toUpperCase()}  ${verdict.kind}, ${verdict.mode} mode${verdict.shard ? `, shard ${verdict.shard.index}/${verdict.shard.count} alone` : ''}${verdict.complete ? '' : ', incomplete'}${verdict.next === 'ask_human' ? ', waiting for a person' : ''}`,
    impact.files.length === 0 ? 'Nothing differs from the baseline.' : `Changed: ${oneLine(listed(impact.files))}`,
    ...(impact.modules.length > 0
      ? [`Affects: ${oneLine(listed(impact.modules, 6))} (risk ${impact.risk}, confidence ${impact.confidence})`]
      : []),
    ...verdict.violations.flatMap((violation) => violationText(violation, frames[violation.id])),
    ...more('violations').flatMap((line) => ['', line]),
    ...section('Proof', [
      ...proofs.map(({ id, state, evidence }) => `${state.padEnd(8)} ${id}: ${evidence}`),
      ...more('acceptance'),
    ]),
    ...section('Let through by a person', [
      ...verdict.approved.map(({ rule_id, file, by }) => `${rule_id}  ${file}  (${by})`),
      ...more('approved'),
    ]),
    ...section("The agent's promises", verdict.receipt?.promised ? receiptLines(verdict.receipt) : []),
    ...section('Constraints that no check verifies', verdict.unverified_constraints),
    ...section('Inherited from the baseline', [
      ...verdict.inherited.map(({ file, line, message }) => `${file}:${line}  ${message}`),
      ...more('inherited'),
    ]),
    ...section('Doubts', [...impact.uncertainty, ...more('impact.uncertainty')]),
    ...section('Not finished', verdict.pending.length > 0 ? [listed(verdict.pending), ...more('pending')] : []),
    ...section('Not checked', [...leftOut(verdict).map(({ id, reason }) => `${id}: ${reason}`), ...more('not_checked')]),
    ...section('Left to CI', verdict.deferred_to_ci),
    '',
    `Checks: ${verdict.checks_run} run, ${verdict.checks_cached} cached, ${verdict.checks_skipped} skipped, in ${(verdict.duration_ms / 1000).toFixed(1)} s`,
  ].join('\n');
}
