import { parse, type ParsedScript } from 'unbash';
import { TooComplex } from './call.ts';

export const LONGEST_TEXT = 2_000_000;
const MOST_REPAIRS = 12;

const STRAY = /^(?:\$[({']|&&|\|\||[^\w\s]|(?:fi|done|esac|then|do|else|elif|in)\b)/;
const KEYWORDS =
  /(?<=^|[;&|\n(){}])(?:[ \t]{0,40}(?:!|\[\[|(?:for|select|case|esac|while|until|if|then|elif|else|fi|do|done|function)\b))+/g;

/** A stray quote or keyword can swallow the commands after it, so each offending token is dropped and the text is read again. */
export function parseLeniently(text: string): ParsedScript {
  if (text.length > LONGEST_TEXT) throw new TooComplex();
  let rest = text;
  for (let repairs = 0; repairs < MOST_REPAIRS; repairs++) {
    const script = parse(rest);
    const errors = script.errors ?? [];
    if (errors.some(({ message }) => message.includes('nesting depth'))) throw new TooComplex();
    // A block that is only left open at the end has been read in full.
    if (errors.every(({ pos, message }) => message.includes('to close') && rest.slice(pos).trim() === '')) return script;
    const stray = errors.find(
      ({ pos, message }) => /^(unterminated|unexpected token)/.test(message) && STRAY.test(rest.slice(pos)),
    );
    if (!stray) break;
    rest = rest.slice(0, stray.pos) + rest.slice(stray.pos).replace(STRAY, (token) => (/['"]/.test(token) ? '' : '\n'));
  }
  // Failing that, the structure is given up, and what is left is a list of simple commands.
  const flat = rest.replace(KEYWORDS, ' ').replace(/&&|\|\||;;|[()]|(?<!\S)[{}](?!\S)/g, '\n');
  const script = parse(flat);
  return script.errors?.length
    ? parse(
        flat
          .replace(/['"`]|\$\{/g, '')
          .replace(/[;&|]/g, '\n')
          .replace(KEYWORDS, ' '),
      )
    : script;
}
