// Refuses a document that is nested so deeply that a recursive parser would run out of stack.
import { GuardError } from '../error.ts';

/** For JSON and YAML alike. Parsers that recurse run out of stack a little further on. */
export const DEEPEST_DOCUMENT = 250;

export const TOO_DEEP = `it is nested more than ${DEEPEST_DOCUMENT} levels deep`;

// A string or a comment may lack its end, so that broken text is still scanned in one pass.
const STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`;
const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;

/** The offset at which the text becomes too deep, if it does. */
export function tooDeepAt(json: string): number | undefined {
  const tokens = new RegExp(String.raw`${STRING}|${COMMENT}|[[\]{}]`, 'g');
  let depth = 0;
  for (let match = tokens.exec(json); match; match = tokens.exec(json)) {
    const [token] = match;
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (depth > DEEPEST_DOCUMENT) return match.index;
  }
  return undefined;
}

export const tooDeep = (path: string): GuardError =>
  new GuardError('too-deep', `${path} cannot be read: ${TOO_DEEP}.`, `Flatten ${path}.`);

/** The same text, which a parser that recurses may now be given. */
export function shallowJson(path: string, text: string): string {
  if (tooDeepAt(text) !== undefined) throw tooDeep(path);
  return text;
}
