// Makes text from users, tests and repositories safe to print, so that it cannot drive a terminal or forge a line.

/** Control characters, and those that reorder the text around them or break its line. */
export const UNSEEN = /(?![\n\t])[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;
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
