// The text of `oguard check`.
import type { CodeFrame, Verdict, Violation } from '@oguard/model';
import { leftOut, listed, oneLine } from '@oguard/util';
import { changedLinesText, comparisonText, gapsText } from '../line-proof.ts';
import { frameLines, reproduceRow, section } from './layout.ts';
import { indent, labelled, ledBy, type Line, type Tone } from './lines.ts';
import { receiptLines } from './receipt.ts';

const EVIDENCE_LINES = 8;
const MOST_COMPARISONS = 6;
const MOST_FILES_WITH_GAPS = 8;
const TONES = { block: 'block', warn: 'warning', pass: 'pass' } as const;
const PROOF_TONES: Partial<Record<string, Tone>> = { proven: 'good', violated: 'bad', unknown: 'doubt' };

function proofLine({ id, state, evidence }: { id: string; state: string; evidence: string }): Line {
  const tone = PROOF_TONES[state];
  const [column, rest] = [state.padEnd(8), ` ${id}: ${evidence}`];
  return tone ? ledBy(tone, column, rest) : column + rest;
}

function violationLines(violation: Violation, frame: CodeFrame | undefined): Line[] {
  const { severity, rule_id, file, line, message, evidence, reproduce, next_action, carried_from } = violation;
  const shown = evidence
    .split('\n')
    .filter((text) => text.trim() !== '')
    // A test is of use only as a whole.
    .slice(0, rule_id === 'behaviour.changed' ? undefined : EVIDENCE_LINES)
    .join('\n');
  const body = [
    message,
    ...(message.includes(shown) ? [] : [indent(shown, 2)]),
    ...(frame ? frameLines(frame, line) : []),
    reproduceRow(reproduce),
    labelled('next', next_action),
  ];
  const origin = carried_from ? `  (carried over from ${carried_from})` : '';
  return section(ledBy(TONES[severity], `${severity} ${rule_id}`, `  ${file}:${line}${origin}`), body);
}

function headLine({ status, kind, mode, shard, complete, next }: Verdict): Line {
  const details = [
    kind,
    `${mode} mode`,
    ...(shard ? [`shard ${shard.index}/${shard.count} alone`] : []),
    ...(complete ? [] : ['incomplete']),
    ...(next === 'ask_human' ? ['waiting for a person'] : []),
  ];
  return ledBy(TONES[status], status.toUpperCase(), `  ${details.join(', ')}`);
}

function changedLineRows({ changed_lines: lines }: Verdict): Line[] {
  const summary = changedLinesText(lines);
  const gaps = (lines?.files ?? []).flatMap((file) => (gapsText(file) ? oneLine(`${file.path}  ${gapsText(file)}`) : []));
  return summary ? [summary, ...gaps.slice(0, MOST_FILES_WITH_GAPS)] : [];
}

function comparisonRows({ compared_functions: compared = [] }: Verdict): Line[] {
  const rows = compared.slice(0, MOST_COMPARISONS).map((each) => oneLine(`${each.file}:${each.line}  ${comparisonText(each)}`));
  return compared.length > rows.length ? [...rows, `and ${compared.length - rows.length} more, in the verdict's JSON`] : rows;
}

export function verdictLines(verdict: Verdict, frames: Record<string, CodeFrame> = {}): Line[] {
  const { impact, reproduction, omitted = {} } = verdict;
  const more = (name: string): string[] => (omitted[name] ? [`and ${omitted[name]} more; --full shows them`] : []);
  const owed = [...(reproduction ? [{ id: 'reproduction', ...reproduction }] : []), ...verdict.proofs];
  // Fast mode does not look for these two.
  const isSought = ({ id }: { id: string }): boolean =>
    verdict.mode === 'final' || (id !== 'reproduction' && id !== 'new-behaviour');
  const reused = verdict.checks_reused ? ` (${verdict.checks_reused} of them reused, as they enter no changed function)` : '';
  const proofs = [...verdict.acceptance, ...owed.filter(isSought)];
  return [
    headLine(verdict),
    impact.files.length === 0 ? 'Nothing differs from the baseline.' : `Changed: ${oneLine(listed(impact.files))}`,
    ...(impact.modules.length > 0
      ? [`Affects: ${oneLine(listed(impact.modules, 6))} (risk ${impact.risk}, confidence ${impact.confidence})`]
      : []),
    ...verdict.violations.flatMap((violation) => violationLines(violation, frames[violation.id])),
    ...more('violations').flatMap((line) => ['', line]),
    ...section('Proof', [...proofs.map(proofLine), ...more('acceptance')]),
    ...section('Changed lines', changedLineRows(verdict)),
    ...section('Old against new', comparisonRows(verdict)),
    ...section('New tests', [
      ...(verdict.new_tests ?? []).map(({ file, title, state }) => oneLine(`${state}  ${file}::${title}`)),
      ...more('new_tests'),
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
    ...section(
      'Earlier results are no longer reused',
      (verdict.reuse_stopped ?? []).map(({ project, reason }) => oneLine(`${project}: ${reason}`)),
    ),
    ...section('Left to CI', verdict.deferred_to_ci),
    '',
    `Checks: ${verdict.checks_run} run, ${verdict.checks_cached} cached${reused}, ${verdict.checks_skipped} skipped, in ${(verdict.duration_ms / 1000).toFixed(1)} s`,
  ];
}
