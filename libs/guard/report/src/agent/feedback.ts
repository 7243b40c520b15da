// What a hook says. An agent pays for each word, and reads past what it has heard before.
import type { NewTest, TaskKind, Violation } from '@oguard/model';
import { clip, counted, listed } from '@oguard/util';
import { approvalIdOf } from '../verdict-parts.ts';

const MOST_WORDS = 130;
/** A person must see all that they are asked to allow, and the harm often comes last. */
const WORDS_OF_A_QUESTION = 200;

const wordCount = (text: string): number => text.split(/\s+/).length;
const firstWords = (text: string, most: number): string => {
  const words = clip(text.trim().replace(/\s+/g, ' '), 12 * most).split(' ');
  return words.slice(0, most).join(' ') + (words.length > most ? '…' : '');
};

const headline = ({ severity, rule_id, file, line, message }: Violation, mostWords = 25): string =>
  `${severity} ${rule_id} ${file}:${line} ${firstWords(message, mostWords)}`;

/** The worst findings, as many as fit, and the first with its evidence. */
export function findingsForAgent(lead: string, violations: Violation[]): string {
  const lines = [lead];
  let shown = 0;
  for (const violation of violations) {
    const { evidence, message, next_action, reproduce, rule_id, thrown_at } = violation;
    const details = [
      ...(shown === 0 && !message.includes(evidence) ? [firstWords(evidence, 25)] : []),
      ...(shown > 0 && thrown_at ? [`Thrown at ${thrown_at.file}:${thrown_at.line}`] : []),
      ...(shown === 0 && wordCount(reproduce) <= 15 && rule_id.endsWith('.failed') ? [`Reproduce: ${reproduce}`] : []),
      ...(violations.slice(0, shown).some((other) => other.next_action === next_action)
        ? []
        : [`Next: ${firstWords(next_action, 35)}`]),
    ];
    const entry = [`- ${headline(violation)}`, ...details].join('\n  ');
    if (shown > 0 && wordCount([...lines, entry].join(' ')) > MOST_WORDS) break;
    lines.push(entry);
    shown++;
  }
  return [
    ...lines,
    ...(shown < violations.length ? [`And ${violations.length - shown} more, in .oguard/state/verdict.json`] : []),
  ].join('\n');
}

/** About tests that were written for the objective, and have just begun to fail or to pass. */
export function progressForAgent(kind: TaskKind, tests: NewTest[], violations: Violation[]): string | undefined {
  const isTold = ({ file }: Violation): boolean => tests.some((test) => test.state === 'failing' && test.file === file);
  const thrownAt = violations.find((each) => each.progress && each.thrown_at && isTold(each))?.thrown_at;
  const sentence = (state: NewTest['state'], one: string, many: string): string[] => {
    const titles = tests.filter((test) => test.state === state).map(({ title }) => `"${firstWords(title, 8)}"`);
    return titles.length === 0 ? [] : [`${listed(titles, 2)} ${titles.length === 1 ? one : many}.`];
  };
  const sentences = [
    ...(kind === 'bugfix'
      ? sentence('failing', 'reproduces the bug', 'reproduce the bug')
      : sentence('failing', 'fails without the feature, as it should', 'fail without the feature, as they should')),
    ...(thrownAt ? [`The code throws at ${thrownAt.file}:${thrownAt.line}.`] : []),
    ...sentence('passing', 'passes now', 'pass now'),
  ];
  return sentences.length > 0 ? `oguard: ${sentences.join(' ')}` : undefined;
}

export function findingsForUser(lead: string, violations: Violation[]): string {
  const lines = violations
    .slice(0, 5)
    .map((violation) =>
      violation.needs_approval
        ? `- ${headline(violation, WORDS_OF_A_QUESTION)} To allow it, type: oguard approve ${approvalIdOf(violation)}`
        : `- ${headline(violation)}`,
    );
  return [lead, ...lines, ...(violations.length > 5 ? [`And ${counted(violations.length - 5, 'other')}.`] : [])].join('\n');
}
