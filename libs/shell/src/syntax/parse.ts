import { parse, type ParsedScript } from 'unbash';
import { TooComplex } from './call.ts';

export const LONGEST_TEXT = 2_000_000;
const MOST_REPAIRS = 12;

/** A stray quote or keyword can swallow the commands after it, so each offending token is dropped and the text is read again. */
export function parseLeniently(text: string): ParsedScript {
  if (text.length > LONGEST_TEXT) throw new TooComplex();
  let rest = text;
  for (let repairs = 0; ; repairs++) {
    const script = parse(rest);
    if (script.errors?.some(({ message }) => /nest|depth/i.test(message))) throw new TooComplex();
    const error = script.errors?.find(({ pos, message }) => rest.slice(pos).trim() !== '' && !/here-?doc/i.test(message));
    if (!error) return script;
    if (repairs === MOST_REPAIRS) return parse(rest.slice(0, error.pos) + rest.slice(error.pos).replace(/['"`(){}]|;;/g, ' '));
    const after = rest.slice(error.pos).replace(/^\s*(\$[({']|\w+|\S)/, (token) => (/['"]/.test(token) ? '' : '\n'));
    rest = rest.slice(0, error.pos) + after;
  }
}
