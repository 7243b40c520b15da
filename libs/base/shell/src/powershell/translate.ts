// PowerShell as POSIX shell text that would destroy the same, so that one set of tables judges both.
import { TooComplex, type Call, type Launch } from '../syntax/call.ts';
import { LONGEST_TEXT } from '../syntax/parse.ts';
import { cmdletAsPosix } from './cmdlets.ts';
import { Reader, variableName, type Pipeline, type Word } from './tokens.ts';
import { memoize } from '@oguard/util';

const KEYWORD = /^(if|elseif|else|try|catch|finally|while|do|for|switch|function|invoke-command|start-job)$/i;
const ASSIGNED = /^\$(?:\w+:)?(\w+)(=?)(.*)$/s;
const REDIRECT = /^[\d*]?>/;

/** Brackets are read from the inside out, and each is rendered once. */
const render = memoize((pipelines: Pipeline[]): string => {
  const lines = pipelines.map(({ commands, next }, index) => {
    const line = commands.map((words, at) => commandOf(words, at > 0)).join(' | ');
    return index < pipelines.length - 1 ? `${line} ${next}` : line;
  });
  return lines.join(' ') || ':';
});

/** Every condition and every branch. */
const blocksIn = (words: Word[]): string =>
  `{ ${words.flatMap(({ inner }) => (inner ? render(inner.pipelines) : [])).join('\n') || ':'}\n}`;

/** The items of `a, b` or `@(a, b)`, or what a command prints. */
function valuesOf(words: Word[]): string {
  const [first, ...rest] = words;
  const pipelines = first?.inner?.pipelines;
  if (pipelines?.length === 1 && pipelines[0]!.commands.length === 1) return valuesOf(pipelines[0]!.commands[0]!);
  if (!first || (isValue(first) && rest.every(({ listed }) => listed))) return words.map(({ posix }) => posix).join(' ');
  return `$(${commandOf(words, false)})`;
}

const isValue = ({ quoted, text, inner }: Word): boolean => quoted || inner?.bracket === '(' || /^[$\d]/.test(text);

function assignment([first, ...rest]: Word[]): string | undefined {
  const [, name, sign, attached = ''] = (first!.quoted ? undefined : ASSIGNED.exec(first!.text)) ?? [];
  if (name === undefined || !(sign || rest[0]?.text === '=')) return undefined;
  const value: Word = { text: attached, posix: first!.posix.replace(/^"[^"]*"('?)=/, '$1'), quoted: true };
  const words = sign ? [...(attached ? [value] : []), ...rest] : rest.slice(1);
  return `${variableName(name)}=(${valuesOf(words)})`;
}

function loop([, head, ...body]: Word[]): string | undefined {
  const [first = [], ...filters] = head?.inner?.pipelines[0]?.commands ?? [];
  const [variable, keyword, ...items] = first;
  if (keyword?.text.toLowerCase() !== 'in') return undefined;
  const name = variableName(variable!.text.replace(/\W/g, ''));
  const values = filters.length > 0 ? `$(${render([{ commands: [items, ...filters], next: '' }])})` : valuesOf(items);
  return `for ${name} in ${values}; do ${blocksIn(body)}; done`;
}

function commandOf(all: Word[], piped: boolean): string {
  const isCalled = /^[&.]$/.test(all[0]?.text ?? '');
  const words = isCalled ? all.slice(1) : all;
  const [first, ...rest] = words;
  if (!first) return ':';
  const assigned = assignment(words);
  if (assigned) return assigned;
  if (/^(foreach(-object)?|%)$/i.test(first.text)) return loop(words) ?? `while read PSITEM; do ${blocksIn(rest)}; done`;
  if (first.inner?.bracket === '{' || (!first.quoted && KEYWORD.test(first.text))) return blocksIn(words);
  if (/^\[(system\.)?io\.(directory|file)\]::delete$/i.test(first.text))
    return `rm -r -- ${rest[0]?.inner?.pipelines[0]?.commands[0]?.[0]?.posix ?? ''}`;

  const at = words.findIndex(({ text, quoted }) => !quoted && REDIRECT.test(text));
  const args = at < 0 ? rest : words.slice(1, at);
  const redirects = (at < 0 ? [] : words.slice(at)).map(({ posix }) => posix).join(' ');
  if (!isCalled && isValue(first))
    return `printf '%s\\n' ${valuesOf([first, ...args.filter(({ listed }) => listed)])} ${redirects}`;
  const spread = args.map((arg) => (arg.inner?.bracket === '(' ? { ...arg, posix: valuesOf([arg]) } : arg));
  // A program's name has no letter case, and its extension may be left out.
  const program = first.posix.toLowerCase().replace(/\.(exe|cmd|bat)('?)$/, '$2');
  const native = [first.text.includes('$') ? first.posix : program, ...spread.map(({ posix }) => posix)].join(' ');
  return `${cmdletAsPosix(first.text, spread, piped) ?? native} ${redirects}`;
}

/** What `pwsh` or `powershell` is given to run. */
export function launchedByPowerShell({ args, stdin }: Call): Launch[] | undefined {
  const at = args.findIndex((arg) => /^-(c|co\w*|e|ec|enc\w*|f|file)$/i.test(arg));
  const flag = args[at]?.[1]?.toLowerCase();
  const plain = args.filter((arg, index) => !arg.startsWith('-') && !/^-(ex|ep|w)/i.test(args[index - 1] ?? ''));
  const given = (at < 0 ? plain : args.slice(at + 1)).join(' ');
  const script = flag === 'e' ? Buffer.from(given, 'base64').toString('utf16le') : /^-?$/.test(given) ? stdin : given;
  if (script === undefined || flag === 'f') return undefined;
  if (script.length > LONGEST_TEXT) throw new TooComplex();
  return [{ script: render(new Reader(script, render).pipelines()) }];
}
