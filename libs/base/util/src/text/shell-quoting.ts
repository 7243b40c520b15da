// Writes words as shell text.
import { oneLine, UNSEEN } from './visible.ts';

/** A name such as `{root}.js` is split with empty quotes, so that it is not taken for a placeholder of a command's line. */
export function shellQuote(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", `'\\''`).replace(/(?<!\$)\{(?=(report|scratch|assets|plugins|root|home)\})/g, "{''")}'`;
}

export const shellJoin = (words: string[]): string => words.map(shellQuote).join(' ');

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
