// Reads both versions of a function for the values that are worth trying, and for those that the old one expects.
import type { Hints, Trait, Value } from '@oguard/model';
import { byText, unique } from '@oguard/util';
import { isLogging } from '../../breaks/minor-code.ts';
import { child, children, dottedName, walk, type Node } from '../../syntax/parse.ts';
import { bare, isFunction } from '../../syntax/scope.ts';
import { isErased } from '../../syntax/views.ts';
import { namesIn } from './declarations.ts';

const MOST_LITERALS = 40;
const LONGEST_STRING = 40;
const ROUNDING = /^(round|floor|ceil|trunc|fround|toFixed|toPrecision|parseInt|EPSILON|NumberFormat|toLocaleString)$/;
const BIT_OPERATOR = /^(~|[|&^]|<<|>>>?)=?$/;

/** A trait holds if the code that sets the domain has one of these names. */
const EXPECTED: [Trait, RegExp][] = [
  ['signs', /^(abs|sign)$/],
  ['integers', /^(isInteger|isSafeInteger)$/],
  ['not-a-number', /^(isNaN|isFinite|NaN)$/],
  ['own-keys', /^(hasOwn|hasOwnProperty|__proto__|Null(Proto)?Obj(ect)?)$/],
];

/** A trait holds if either version has one of these names, or such a literal. */
const TOUCHED: [Trait, RegExp][] = [
  ['white-space', /^trim(Start|End)?$|\\[snrt]|[\n\t]/],
  ['unicode', /^(codePointAt|fromCodePoint|normalize|Segmenter|byteLength)$|\\p\{/],
];

/** `price` for `item.price`, and `[]` for `items[index]`. */
function lastName(written: Node | undefined): string {
  const node = bare(written);
  if (node?.type !== 'MemberExpression') return node?.type === 'Identifier' ? dottedName(node) : '';
  return node.computed ? '[]' : dottedName(child(node, 'property'));
}

function sampleOf(node: Node | undefined): Value | undefined {
  if (node?.type === 'ArrayExpression') return [];
  return /^(number|string|boolean)$/.test(typeof node?.value) ? (node!.value as Value) : undefined;
}

/** The signs that a regular expression means as they stand: those that it escapes, and those in its classes. */
function signsIn(pattern: string): string[] {
  const parts = pattern.match(/\\.|\[(?:[^\]\\]|\\.)*\]/g) ?? [];
  return parts.flatMap((part) => part.replace(/^\[\^?|(?<=^\[.*)\]$|\\\w|\\(?=\W)/g, '').match(/[^\w-]/g) ?? []);
}

/** What some code holds. */
class Reading {
  readonly numbers: number[] = [];
  readonly strings: string[] = [];
  /** Its names, operators and patterns, each as often as it has them. */
  readonly words: string[] = [];
  readonly optional: string[] = [];
  readonly nullable: string[] = [];
  readonly dictionaries: string[] = [];
  readonly options: Hints['options'] = [];
  /** The variables that hold an item of a collection. */
  readonly items = new Set(['Boolean']);
  mindsSigns = false;

  constructor(nodes: Node[]) {
    walk(nodes, (node) => {
      // What an error or a log says is no input.
      if (isErased(node) || node.type === 'TSTypeAnnotation' || node.type === 'ThrowStatement' || isLogging(node)) return false;
      this.readWords(node);
      this.readAbsence(node);
      this.readCollections(node);
      return true;
    });
  }

  get rounding(): string[] {
    return this.words.filter((word) => ROUNDING.test(word) || BIT_OPERATOR.test(word)).toSorted(byText);
  }

  private readWords(node: Node): void {
    const { pattern } = (node.regex ?? {}) as { pattern?: string };
    const text = node.type === 'TemplateElement' ? (node.value as { cooked: string | null }).cooked : node.value;
    if (pattern !== undefined) {
      this.words.push(pattern);
      this.numbers.push(...(pattern.match(/\d+(?=[,}])/g) ?? []).map(Number));
      this.strings.push(
        ...signsIn(pattern),
        ...(pattern.replace(/\\[a-z]|\w-\w|\(\?\W|[[\]()|^$*+?{}\\]/gi, '\0').match(/\w+|[^\0]/g) ?? []),
      );
    } else if (typeof text === 'number') this.numbers.push(text);
    else if (typeof text === 'string') this.strings.push(text);
    if (node.type === 'Identifier' || node.operator) this.words.push((node.operator ?? node.name) as string);
    if (node.operator === '-' && typeof child(node, 'argument')?.value === 'number')
      this.numbers.push(-(child(node, 'argument')!.value as number));
    // A table with no prototype is made so for the sake of keys such as `constructor`.
    if (dottedName(node) === 'Object.create()' && children(node, 'arguments')[0]?.raw === 'null') this.words.push('__proto__');
    if (node.type === 'ObjectExpression')
      this.strings.push(...children(node, 'properties').map((each) => dottedName(child(each, 'key'))));

    const operands = /^[<>]=?$/.test(String(node.operator)) ? [child(node, 'left'), child(node, 'right')] : [];
    if (dottedName(node) === 'Math.max()') operands.push(...children(node, 'arguments'));
    const isAboutLength = operands.some((each) => /^(length|size|[ij]|indexOf)$/.test(lastName(child(each, 'callee') ?? each)));
    this.mindsSigns ||= !isAboutLength && operands.some((each) => each?.value === 0 || each?.value === 1);
    // As in `((index % length) + length) % length`.
    this.mindsSigns ||= node.operator === '%' && child(child(node, 'left'), 'left')?.operator === '%';
  }

  private readAbsence(node: Node): void {
    const [left, right] = [child(node, 'left'), child(node, 'right')];
    const operator = String(node.operator);
    if (/^[!=]==?$/.test(operator)) {
      for (const tested of [left, right]) {
        const other = tested === left ? right : left;
        const isNull = other?.raw === 'null';
        if (!isNull && dottedName(other) !== 'undefined') continue;
        const name = lastName(tested?.operator === 'typeof' ? child(tested, 'argument') : tested);
        const isLoose = operator.length === 2 && tested?.operator !== 'typeof';
        if (isNull || isLoose) this.nullable.push(name);
        if (!isNull || isLoose) this.optional.push(name);
      }
    } else if (/^(\?\?|\|\||&&)=?$/.test(operator)) {
      // `null` is the usual way to pass no object, as `options || {}` and `options && typeof options === 'object'` allow.
      const isAboutObject =
        operator === '&&' ? child(right, 'right')?.value === 'object' : /^(Object|Array)Expression$/.test(right!.type);
      this.expectAbsent(left, right, operator.startsWith('??') || isAboutObject);
    } else if (node.type === 'AssignmentPattern') this.optional.push(lastName(left));
    else if (operator === '!') this.expectAbsent(child(node, 'argument'));
    else if (/^(IfStatement|ConditionalExpression)$/.test(node.type)) this.expectAbsent(child(node, 'test'));
    else if (node.optional && /^(Member|Call)Expression$/.test(node.type))
      this.expectAbsent(child(node, 'object') ?? child(node, 'callee'), undefined, true);
    if (node.type !== 'VariableDeclarator') return;
    for (const property of children(child(node, 'id'), 'properties')) {
      const sample = sampleOf(child(child(property, 'value'), 'right'));
      const owner = lastName(child(child(node, 'init'), 'left') ?? child(node, 'init'));
      if (sample !== undefined) this.options.push([owner, dottedName(child(property, 'key')), sample]);
    }
  }

  private expectAbsent(written: Node | undefined, fallback?: Node, mayBeNull = false): void {
    const node = bare(written);
    const name = lastName(node);
    if (name === 'length') return;
    this.optional.push(name);
    if (mayBeNull) this.nullable.push(name);
    const sample = fallback ? sampleOf(fallback) : mayBeNull ? undefined : true;
    const owner = lastName(child(node, 'object'));
    // What is only tested for truth may be of any type, unless it is an option.
    if (name !== '[]' && sample !== undefined && (fallback || /^(opts?|options|config|settings|flags)$/.test(owner)))
      this.options.push([owner, name, sample]);
  }

  private readCollections(node: Node): void {
    const given = children(node, 'arguments');
    if (/^Object\.(keys|values|entries)\(\)$/.test(dottedName(node))) this.dictionaries.push(lastName(given[0]));
    if (node.type === 'ForInStatement') this.dictionaries.push(lastName(child(node, 'right')));
    const bindings = [
      ...(node.type === 'ForOfStatement' ? [child(node, 'left')] : []),
      ...(node.type === 'VariableDeclarator' && lastName(child(node, 'init')) === '[]' ? [child(node, 'id')] : []),
      ...given.filter(isFunction).map((each) => children(each, 'params')[0]),
    ];
    for (const name of namesIn(bindings).names) this.items.add(name);
    // As in `items.filter(Boolean)`.
    if (given.some((each) => dottedName(each) === 'Boolean')) this.nullable.push('Boolean');
  }
}

/** Each list is code that the function is or uses. `promised` is the code that says which inputs callers may pass. */
export function hintsFrom(before: Node[], now: Node[], promised: Node[]): Hints {
  const [old, today, expects] = [new Reading(before), new Reading(now), new Reading(promised)];
  const merged = <T>(a: T[], b: T[]): T[] =>
    unique([...a.filter((each) => !b.includes(each)), ...b.filter((each) => !a.includes(each)), ...a]).slice(0, MOST_LITERALS);
  // A table that may lack a key says nothing about the items of an argument.
  const withItems = (names: string[]): string[] =>
    unique(names.filter((name) => name !== '[]').flatMap((name) => (expects.items.has(name) ? [name, '[]'] : name)));
  const words = [...old.words, ...today.words];
  const numbers = merged(old.numbers, today.numbers).filter(Number.isFinite);
  const strings = merged(old.strings, today.strings).filter(({ length }) => length > 0 && length <= LONGEST_STRING);
  const rounds = words.some((word) => ROUNDING.test(word));
  const traits: [Trait, boolean][] = [
    ...EXPECTED.map(([trait, word]): [Trait, boolean] => [trait, expects.words.some((each) => word.test(each))]),
    ...TOUCHED.map(([trait, word]): [Trait, boolean] => [trait, [...words, ...strings].some((each) => word.test(each))]),
    ['signs', expects.mindsSigns],
    ['divides', words.includes('/') || numbers.some((each) => !Number.isInteger(each))],
    ['rounds', rounds],
    ['rounds-otherwise', rounds && unique(old.rounding).join() !== unique(today.rounding).join()],
    ['rounds-elsewhere', rounds && old.rounding.join() !== today.rounding.join()],
    ['bits', words.some((word) => BIT_OPERATOR.test(word))],
  ];
  return {
    numbers,
    strings,
    traits: unique(traits.flatMap(([trait, holds]) => (holds ? trait : []))),
    optional: withItems(expects.optional),
    nullable: withItems([...expects.nullable, ...today.nullable.filter((name) => expects.optional.includes(name))]),
    dictionaries: unique(expects.dictionaries),
    options: expects.options.slice(0, MOST_LITERALS),
  };
}
