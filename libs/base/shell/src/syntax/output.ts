import { posix } from 'node:path';
import type { Call } from './call.ts';
import { from, hasHole, type Holes } from './holes.ts';
import { Options } from './options.ts';
import { toRegExp } from './patterns.ts';

const unescape = (text: string): string => text.replace(/\\[n0]/g, '\n').replaceAll('\\t', '\t');

/** What a command prints, where its words tell. A filter that only drops lines may be taken to keep them all. */
export function outputOf({ program, args, stdin, cwd }: Call, holes: Holes): string | undefined {
  const mapped = (text: string | undefined, change: (line: string) => string): string | undefined =>
    text === undefined || !hasHole(text) ? text && change(text) : holes.add(program, () => holes.lines(text).map(change));
  switch (program) {
    case 'echo':
      return `${unescape(args.slice(/^-[neE]+$/.test(args[0] ?? '') ? 1 : 0).join(' '))}\n`;
    case 'printf':
      return printf(args);
    case '':
    case ':':
    case 'true':
    case 'cd':
      return '';
    case 'pwd':
      return cwd;
    case 'mktemp':
      return holes.add('$(mktemp)', () => ['/tmp/tmp.made-by-mktemp']);
    case 'dirname':
    case 'basename':
      return mapped(args[0], (path) => posix[program](path));
    case 'realpath':
    case 'readlink':
      return mapped(args.at(-1), (path) => from(cwd, path));
    case 'cat':
      return args.every((arg) => arg.startsWith('-')) ? stdin : args.join() === '/dev/null' ? '' : undefined;
    case 'tee':
    case 'sort':
    case 'uniq':
    case 'head':
    case 'tail':
      return stdin;
    case 'grep':
    case 'egrep':
      return stdin === undefined ? undefined : holes.add('grep', () => grep(args, holes.lines(stdin)));
    case 'manage.py':
    case 'django-admin':
    case 'django':
      // The SQL that empties every table, which is often piped to a client.
      return args[0] === 'sqlflush' ? holes.add(`$(${program})`, () => ['TRUNCATE …;']) : undefined;
    default:
      return undefined;
  }
}

function printf([format = '', ...values]: string[]): string {
  let text = '';
  let next = 0;
  do text += unescape(format).replace(/%[-\d.]*[sdbq]/g, () => values[next++] ?? '');
  while (next > 0 && next < values.length);
  return text;
}

function grep(args: string[], lines: string[]): string[] {
  const options = new Options(args, '-e');
  const pattern = (options.has('-e') ? options.values('-e') : options.operands.slice(0, 1)).join('|').replaceAll('\\|', '|');
  // A repeated group can take for ever to match.
  if (/\)[*+{]/.test(pattern) || hasHole(pattern)) return lines;
  const test = toRegExp(pattern, options.has('-i') ? 'i' : '');
  return lines.filter((line) => hasHole(line) || test.test(line) !== options.has('-v'));
}
