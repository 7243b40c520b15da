// A comment for a pull request, or a job's summary.
import { DRIFT_SIGNALS, type CodeFrame, type ErrorDocument, type Verdict, type Violation } from '@oguard/model';
import { counted, duration, leftOut, pastable, REPORT_MARKS } from '@oguard/util';
import { changedLinesText, gapsText } from '../line-proof.ts';
import { proofsOf } from '../verdict-parts.ts';
import { headline, type Judged } from './judged.ts';
import { block, code, prose } from './markdown-escapes.ts';
import { questionsIn } from './markdown-questions.ts';

/** GitHub refuses a comment of more than 65,536 characters. The questions take their room from the findings. */
const ROOM = { findings: 39_000, questions: 27_000, list: 3000 };
const MARKS = { proven: '✅', violated: '❌', unknown: '❔', not_applicable: '➖' };

export function markdown(outcome: Judged | ErrorDocument): string {
  if ('error' in outcome)
    return [
      `## ${REPORT_MARKS.tool}: ${REPORT_MARKS.outcomes.error}`,
      `**Error:** ${prose(outcome.error.message)}`,
      REPORT_MARKS.markdownErrorFooter + prose(outcome.error.next_action),
    ].join('\n\n');
  const { verdict, contract, frames } = outcome;
  const { impact, violations } = verdict;
  const questions = questionsIn(outcome, ROOM.questions);
  const held = changedLinesText(verdict.changed_lines);
  return [
    `## ${headline(verdict)}`,
    [
      `- **Asked:** ${contract?.goal ? `${prose(contract.goal.slice(0, 1000))} (${verdict.kind})` : 'no objective was declared'}`,
      `- **Touched:** ${counted(impact.files.length, 'file')}${some(impact.files)}`,
      `- **Affected:** ${counted(impact.modules.length, 'project')}${some(impact.modules)}; risk ${impact.risk}, confidence ${impact.confidence}`,
      ...(held ? [`- **Held by tests:** ${held}`] : []),
    ].join('\n'),
    ...questions,
    ...list(
      'Proof',
      proofsOf(verdict, contract).map(
        ({ statement, state, evidence }) =>
          `${MARKS[state]} **${state.replace('_', ' ')}:** ${prose(statement)} — ${prose(evidence)}`,
      ),
    ),
    ...(violations.length > 0 ? ['### Findings'] : []),
    ...fitted(
      violations.map((each) => finding(each, frames[each.id])),
      ROOM.findings - questions.join('\n\n').length,
    ),
    ...list(
      'Let through by a person',
      verdict.approved.map(({ rule_id, file, by }) => `${code(rule_id)} in ${code(file)}, by ${code(by)}`),
    ),
    ...list(
      'Lines that the tests do not hold',
      (verdict.changed_lines?.files ?? []).flatMap((file) =>
        gapsText(file) ? `${code(file.path)}: ${prose(gapsText(file)!)}` : [],
      ),
    ),
    ...list('Not verified', [
      ...verdict.unverified_constraints.map((text) => `Constraint: ${prose(text)}`),
      ...impact.uncertainty.map((text) => `Doubt: ${prose(text)}`),
      ...verdict.pending.map((id) => `Not finished: ${code(id)}`),
      ...leftOut(verdict).map(({ id, reason }) => `Not checked: ${code(id)}. ${prose(reason)}`),
      ...verdict.deferred_to_ci.map((id) => `Left to CI: ${code(id)}`),
    ]),
    ...list(
      'Inherited from the baseline',
      verdict.inherited.map(({ file, line, message }) => `${code(`${file}:${line}`)} ${prose(message)}`),
    ),
    '### Drift',
    drift(verdict),
    `${REPORT_MARKS.markdownFooter}${verdict.mode} mode against ${code(verdict.baseline.slice(0, 10))}: ${verdict.checks_run} run, ${verdict.checks_cached} cached, ${verdict.checks_skipped} skipped, in ${duration(verdict.duration_ms)}.`,
  ].join('\n\n');
}

const some = (names: string[]): string =>
  names.length === 0 ? '' : ` (${names.slice(0, 3).map(code).join(', ')}${names.length > 3 ? ', …' : ''})`;

function fitted(entries: string[], room: number): string[] {
  let used = 0;
  const kept = entries.filter((entry) => (used += entry.length + 3) <= room);
  return kept.length === entries.length
    ? kept
    : [...kept, `And ${entries.length - kept.length} more, which the JSON verdict has.`];
}

const list = (title: string, entries: string[]): string[] =>
  entries.length === 0
    ? []
    : [
        `### ${title}`,
        fitted(entries, ROOM.list)
          .map((entry) => `- ${entry}`)
          .join('\n'),
      ];

function finding(violation: Violation, frame: CodeFrame | undefined): string {
  const { severity, rule_id, file, line, message, evidence, reproduce, next_action } = violation;
  const width = String(line + 2).length;
  const lines = frame?.lines.map(
    (text, index) => `${frame.start + index === line ? '>' : ' '} ${String(frame.start + index).padStart(width)} | ${text}`,
  );
  return [
    `**${severity === 'block' ? 'Block' : 'Warning'}** ${code(rule_id)} at ${code(`${file}:${line}`)}: ${prose(message)}`,
    '<details><summary>Evidence, and how to reproduce it</summary>',
    ...(lines ? [block(lines.join('\n'))] : []),
    ...(evidence === message ? [] : [block(evidence)]),
    block(pastable(reproduce), 'sh'),
    '</details>',
    `Next: ${prose(next_action)}`,
  ].join('\n\n');
}

const drift = (verdict: Verdict): string =>
  [DRIFT_SIGNALS.map(([, label]) => label), DRIFT_SIGNALS.map(() => ':-:'), DRIFT_SIGNALS.map(([name]) => verdict.drift[name])]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
