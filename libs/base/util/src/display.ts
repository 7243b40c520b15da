// Text from users, tests and repositories is shown as it is, and never obeyed.
import type { Verdict } from '@oguard/model';

/** Control characters, and those that reorder the text around them or break its line. */
const UNSEEN = /(?![\n\t])[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;
const COLOUR = /\p{Cc}\[[\d;]*m/gu;

const spelledOut = (character: string): string => `\\u${character.codePointAt(0)!.toString(16).padStart(4, '0')}`;

/** Drops a tool's colours, and spells out whatever else could drive a terminal or disguise a line. */
export const visible = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(COLOUR, (match) => (match.startsWith('\u001B') ? '' : match))
    .replace(UNSEEN, spelledOut);

/** For a path or a title, which must not start a line of its own. */
export const oneLine = (text: string): string => visible(text).replaceAll('\n', '\\n');

/** A copy of a document with every string made visible. */
export const allVisible = <T extends object>(document: T): T =>
  JSON.parse(JSON.stringify(document, (_key, value: unknown) => (typeof value === 'string' ? visible(value) : value))) as T;

const octal = (character: string): string =>
  Array.from(new TextEncoder().encode(character), (byte) => `\\0${byte.toString(8).padStart(3, '0')}`).join('');

/** A command that does the same, on one line that survives being shown and pasted. Its words were quoted by `shellQuote`. */
export function pastable(command: string): string {
  return command.replace(/\\.|"(?:\\.|[^"\\])*"|'([^']*)'/gs, (word, quoted: string | undefined) => {
    if (quoted === undefined || (oneLine(quoted) === quoted && !quoted.includes('\t'))) return word;
    // A substitution drops the line breaks at its end.
    const body = quoted.replace(/\n+$/, '');
    const spelled = body.replaceAll('\\', '\\\\').replace(UNSEEN, octal).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
    return `"$(printf %b '${spelled}')"${"$'\\n'".repeat(quoted.length - body.length)}`;
  });
}

export const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** What was not checked, apart from what is left to CI, which has a list of its own. */
export const leftOut = ({
  not_checked,
  deferred_to_ci,
}: Pick<Verdict, 'not_checked' | 'deferred_to_ci'>): Verdict['not_checked'] =>
  not_checked.filter(({ id }) => !deferred_to_ci.includes(id));
