import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { TooComplex } from './call.ts';
import { hasHole, type Holes } from './holes.ts';
import { LONGEST_TEXT } from './parse.ts';
import { expandBraces, patternSource, toRegExp } from './patterns.ts';

export interface Scope {
  holes: Holes;
  variable(name: string): string[] | undefined;
  /** Walks a substitution, and gives what it prints. */
  substitute(script: ParsedScript): string;
}

const MOST_FIELDS = 4096;

/** Quotes make an argument even of nothing. */
interface Field {
  text: string;
  quoted: boolean;
}

/** The arguments that a word becomes. */
export function fieldsOf(word: Word, scope: Scope): string[] {
  if (!word.parts) return [withHome(word.value, word.text, scope)];
  // One list of fields for each choice among the braces. The last of each is still open.
  let drafts: Field[][] = [[{ text: '', quoted: false }]];
  let [size, count] = [0, 1];
  for (const part of word.parts) {
    if (part.type === 'BraceExpansion') {
      const choices = expandBraces(part.parts ? `{${joinParts(part.parts, scope)}}` : part.text.replace(/["']/g, ''));
      const ends = choices.length * drafts.length * count > MOST_FIELDS ? ['*'] : choices;
      drafts = drafts.flatMap((fields) => ends.map((end) => extend([...fields], [end], false)));
      continue;
    }
    const values = valuesOf(part, scope);
    const pieces = /^(Simple|Parameter|Command)Expansion$/.test(part.type)
      ? values.flatMap((value) => value.split(/\s+/))
      : values;
    size += values.reduce((sum, value) => sum + value.length + 1, 0);
    count += Math.max(0, pieces.length - 1);
    if (Math.max(size, count * drafts.length) > LONGEST_TEXT) throw new TooComplex();
    for (const fields of drafts) extend(fields, pieces, part.type.endsWith('Quoted'));
  }
  return drafts
    .flat()
    .filter(({ text, quoted }) => text !== '' || quoted)
    .map(({ text }) => withHome(text, word.text, scope));
}

/** The first piece goes on the end of the open field, and each other opens one. */
function extend(fields: Field[], pieces: string[], quoted: boolean): Field[] {
  for (const [index, piece] of pieces.entries()) {
    const open = index === 0 ? fields.pop() : undefined;
    fields.push({ text: (open?.text ?? '') + piece, quoted: quoted || open?.quoted === true });
  }
  return fields;
}

/** A word where the shell does not split, as in an assignment. */
export const textOf = (word: Word, scope: Scope): string =>
  withHome(word.parts ? joinParts(word.parts, scope) : word.value, word.text, scope);

export function joinParts(parts: readonly WordPart[], scope: Scope): string {
  const text = parts.map((part) => valuesOf(part, scope).join(' ')).join('');
  if (text.length > LONGEST_TEXT) throw new TooComplex();
  return text;
}

function withHome(value: string, source: string, scope: Scope): string {
  if (!source.startsWith('~')) return value;
  const home = scope.variable('HOME')?.[0] ?? '~';
  return home === '~'
    ? value
    : value.replace(/^~([a-z][\w-]*)?(?=\/|$)/, (_, user?: string) => (user ? `${home}/../${user}` : home));
}

function valuesOf(part: WordPart, scope: Scope): string[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.length === 1 ? valuesOf(part.parts[0]!, scope) : [joinParts(part.parts, scope)];
    case 'SimpleExpansion':
      return scope.variable(part.text.slice(1)) ?? [scope.holes.add(part.text)];
    case 'ParameterExpansion':
      return parameterValues(part, scope) ?? [scope.holes.add(part.text)];
    case 'CommandExpansion': {
      const printed = part.script ? scope.substitute(part.script).trimEnd() : '';
      return [printed.length === 1 && hasHole(printed) ? scope.holes.add(part.text, () => [printed]) : printed];
    }
    case 'ProcessSubstitution': {
      const printed = part.script ? scope.substitute(part.script) : '';
      return [scope.holes.add(part.text, () => [part.operator === '<' ? `/dev/fd/${printed}` : '/dev/stdout'])];
    }
    case 'ArithmeticExpansion':
      return [scope.holes.add(part.text, () => ['0'])];
    default:
      return [part.text];
  }
}

function parameterValues(
  { parameter, prefix, index, operation, text }: ParameterExpansionPart,
  scope: Scope,
): string[] | undefined {
  const all = prefix ? undefined : scope.variable(parameter);
  const values = index && /^\d+$/.test(index.value) ? all?.slice(Number(index.value), Number(index.value) + 1) : all;
  if (operation?.type === 'Default') {
    const operand = textOf(operation.operand, scope);
    if (operation.operator.endsWith('+')) return values && [operand];
    // A variable that the command does not set is most likely unset.
    return values?.some(Boolean) || operation.operator.endsWith('?') ? values : [operand];
  }
  if (operation?.type !== 'Remove') return operation ? undefined : values;
  const source = patternSource(textOf(operation.operand, scope));
  const shortest = operation.operator.length === 1;
  const pattern = operation.operator.startsWith('#')
    ? toRegExp(`^()${shortest ? source.replaceAll('.*', '.*?') : source}`)
    : toRegExp(`^(.*${shortest ? '' : '?'})${source}$`);
  const trim = (value: string): string => value.replace(pattern, '$1');
  return values?.map((value) => (hasHole(value) ? scope.holes.add(text, () => scope.holes.fill(value).map(trim)) : trim(value)));
}
