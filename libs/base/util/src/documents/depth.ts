// JSON as text. A hook needs this much, and cannot afford to load a second parser.
import { GuardError } from '../error.ts';

/** For JSON and YAML alike. Parsers that recurse run out of stack a little further on. */
export const DEEPEST_DOCUMENT = 250;

export const TOO_DEEP = `it is nested more than ${DEEPEST_DOCUMENT} levels deep`;

// Either may be left open, so that a broken text is still read once only.
const STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`;
const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;

const blanked = (token: string): string => (token.startsWith('"') ? token : token.replace(/[^\r\n]/g, ' '));

/** Comments and trailing commas become spaces, so that all else stays where it was. */
export const plainJson = (text: string): string =>
  text
    .replace(new RegExp(`${STRING}|${COMMENT}`, 'g'), blanked)
    .replace(new RegExp(String.raw`${STRING}|,(?=\s*[\]}])`, 'g'), blanked);

/** Undefined for text that is not JSON, even without its comments and trailing commas. */
export function parseLenientJson(text: string): unknown {
  for (const tidy of [String, plainJson]) {
    try {
      return JSON.parse(tidy(text));
    } catch {
      // The parser's own message would quote the text.
    }
  }
  return undefined;
}

/** The offset at which the text becomes too deep, if it does. */
export function tooDeepAt(json: string): number | undefined {
  const tokens = new RegExp(String.raw`${STRING}|${COMMENT}|[[\]{}]`, 'g');
  for (let depth = 0, token; (token = tokens.exec(json)?.[0]);) {
    if (token === ']' || token === '}') depth--;
    else if ((token === '[' || token === '{') && ++depth > DEEPEST_DOCUMENT) return tokens.lastIndex - 1;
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
