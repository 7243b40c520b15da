// Splits PowerShell into commands and words. It knows quoting and brackets, and no more of the language.
import { shellQuote } from '@oguard/util';
import { TooComplex } from '../syntax/call.ts';

export interface Word {
  /** Without its quotes. */
  text: string;
  /** The same word for a POSIX shell. */
  posix: string;
  quoted: boolean;
  /** What stands in its brackets, if the word is `(...)`, `@(...)` or `{...}`. */
  inner?: { bracket: '(' | '{'; pipelines: Pipeline[] };
  /** A comma ties it to the word before. */
  listed?: boolean;
}

/** Each command is a list of words. `next` is what joins it to the following pipeline. */
export interface Pipeline {
  commands: Word[][];
  next: string;
}

const DEEPEST = 40;

const SPACE = /(?:[^\S\n]|`\r?\n|<#[^]*?(?:#>|$)|#.*)+/y;
const SEPARATOR = /&&|\|\||[;\n]/y;
const REDIRECT = /[\d*]?>>?(?:&\d)?/y;
const HERE_STRING = /@(['"])\r?\n([^]*?)\r?\n\1@/y;
const SINGLE_QUOTED = /'((?:[^']|'')*)'?/y;
const VARIABLE = /\$(?:\{(?:\w+:)?(\w+)\}|(?:(?:env|script|global):)?(\w+))/iy;
const PROPERTIES = /(?:\.\w+)+/y;
const WORD_END = /[\s;|,(){}>]|&&/y;

/** Variables that are written otherwise in a POSIX shell. Names have no letter case here. */
const KNOWN_VARIABLES: Record<string, string> = {
  USERPROFILE: '"$HOME"',
  TEMP: '"$TMPDIR"',
  TMP: '"$TMPDIR"',
  NULL: '/dev/null',
};

export class Reader {
  #at = 0;

  /** `render` gives the POSIX text of what stands in brackets. */
  constructor(
    private readonly source: string,
    private readonly render: (pipelines: Pipeline[]) => string,
  ) {}

  /** Up to the closing bracket, or to the end. */
  pipelines(depth = 0): Pipeline[] {
    if (depth > DEEPEST) throw new TooComplex();
    const all: Pipeline[] = [{ commands: [[]], next: '\n' }];
    for (let listed = false; this.#take(SPACE), this.#at < this.source.length;) {
      const { commands } = all.at(-1)!;
      const words = commands.at(-1)!;
      const separator = this.#take(SEPARATOR)?.[0];
      if (separator !== undefined) {
        // A line that ends in a pipe, a comma or `&&` goes on.
        if (words.length === 0 || listed) continue;
        all.at(-1)!.next = separator;
        all.push({ commands: [[]], next: '\n' });
      } else if (this.#take(/[)}]/y)) {
        if (depth > 0) break;
      } else if (this.#take(/\|/y)) commands.push([]);
      else if (this.#take(/,/y)) listed = true;
      else {
        words.push({ ...this.#word(depth), listed });
        listed = false;
      }
    }
    return all.filter(({ commands }) => commands[0]!.length > 0);
  }

  #word(depth: number): Word {
    const redirect = this.#take(REDIRECT)?.[0];
    if (redirect) return { text: redirect, posix: redirect.replace('*', ''), quoted: false };
    const here = this.#take(HERE_STRING)?.[2];
    if (here !== undefined) return { text: here, posix: shellQuote(here), quoted: true };
    const opening = this.#take(/@?[({]/y)?.[0];
    if (opening) {
      const inner = { bracket: opening.endsWith('(') ? '(' : '{', pipelines: this.pipelines(depth + 1) } as const;
      this.#take(PROPERTIES);
      return { text: '', posix: `"$(${this.render(inner.pipelines)})"`, quoted: false, inner };
    }

    const word: Word = {
      text: '',
      posix: this.#take(/~(?=[\\/\s]|$)/y) ? '"$HOME"' : '',
      quoted: /['"]/.test(this.source[this.#at] ?? ''),
    };
    // The drive is left out, so that the rest is a path from the top.
    const drive = /[a-z]:(?=[\\/])/iy;
    let plain = '';
    const add = (text: string, posix: string): void => {
      word.text += plain + text;
      word.posix += (plain && shellQuote(asPath(plain))) + posix;
      plain = '';
    };
    for (let inQuotes = false; this.#at < this.source.length && (inQuotes || !this.#sees(WORD_END));) {
      let match: RegExpExecArray | null;
      if (word.text + plain === '' && this.#take(drive)) continue;
      if (inQuotes && this.#take(/""/y)) plain += '"';
      else if (this.#take(/"/y)) inQuotes = !inQuotes;
      else if (!inQuotes && (match = this.#take(SINGLE_QUOTED)))
        plain += match[1]!.replaceAll("''", "'").replace(/^[a-z]:(?=[\\/])/i, '');
      else if ((match = this.#take(/`([^])/y))) plain += match[1] === 'n' ? '\n' : match[1];
      else if (this.#take(/\$\(/y)) add('$()', `"$(${this.render(this.pipelines(depth + 1))})"`);
      else if ((match = this.#take(VARIABLE))) {
        const name = variableName((match[1] ?? match[2])!);
        if (!inQuotes) this.#take(PROPERTIES);
        add(match[0], KNOWN_VARIABLES[name] ?? `"\${${name}${inQuotes ? '' : '[@]'}}"`);
      } else plain += this.source[this.#at++];
    }
    add('', '');
    return { ...word, posix: word.posix || "''" };
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.source);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.source);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }
}

export const variableName = (name: string): string => (name === '_' ? 'PSITEM' : name.toUpperCase());

const asPath = (text: string): string => text.replaceAll('\\', '/');
