// Code that treats one value of its input apart from all others.
import { IS_A_CODE, type Constant, type Form } from '@oguard/common';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { bare, isFunction } from '../scope.ts';
import { comparisonIn, searchIn, type Comparison } from './branches.ts';
import { constantsOf, functionAround, literalOf, namesIn, statementsOf, type Path } from './nodes.ts';

/** Beside codes, these name a choice among known cases too. */
const IS_A_TAG =
  /(ext|extension|extname|format|encoding|unit|tag|tagName|event|action|command|flag|option|role|port|key|prop|property|field)$/i;
/** Such as `''`, `'#'` and `0`, which any general rule may have to leave out. */
const EDGE = /^(\W*|-?[01])$/;
/** A shorter text that is replaced or looked up is an escape or a marker, and no whole input. */
const SHORTEST_INPUT = 10;

/** A table with more entries than this is data. */
const MOST_ENTRIES = 2;
/** Calls that tidy any text, and leave a tidy one as it is. */
const NORMALISES = /(^|\.)(to(Locale)?(Lower|Upper)Case|trim(Start|End)?|normalize|decodeURI(Component)?)$/;

/** The texts that a pattern such as `/^(a|b)$/` lists. None if it matches any other. */
function textsMatching(node: Node | undefined): string[] {
  const { pattern = '', flags = '' } = (node?.regex ?? {}) as { pattern?: string; flags?: string };
  const [, several, one] = /^\^(?:\((?:\?:)?(.+)\)|([^|]+))\$$/.exec(pattern) ?? [];
  const texts = (several ?? one)?.split('|') ?? [];
  const isPlain = (text: string): boolean => /^([^\\^$.*+?()[\]{}]|\\\W)+$/.test(text);
  return !flags.includes('i') && texts.every(isPlain) ? texts.map((text) => text.replace(/\\(\W)/g, '$1')) : [];
}

function listedIn(list: Node | undefined): (Constant | undefined)[] {
  if (list?.regex) return textsMatching(list);
  const isSet = list?.type === 'NewExpression' && dottedName(child(list, 'callee')) === 'Set';
  return children(isSet ? children(list, 'arguments')[0] : list, 'elements').map(literalOf);
}

/** As in `['a', 'b'].includes(x)`, `new Set(['a', 'b']).has(x)` and `/^(a|b)$/.test(x)`. */
function membersIn(node: Node): Comparison[] {
  const callee = node.type === 'CallExpression' ? child(node, 'callee') : undefined;
  const [subject] = /^(includes|has|test)$/.test(dottedName(child(callee, 'property'))) ? children(node, 'arguments') : [];
  const literals = subject ? listedIn(bare(child(callee, 'object'))) : [];
  return literals.flatMap((literal) => (literal === undefined ? [] : { subject: subject!, literal }));
}

/** The ways in which a condition can hold, each as the equalities that must all hold. */
function alternativesIn(written: Node | undefined): Comparison[][] {
  const node = bare(written);
  if (!node) return [];
  if (node.type === 'LogicalExpression') {
    const sides = [...alternativesIn(child(node, 'left')), ...alternativesIn(child(node, 'right'))];
    return node.operator === '&&' ? [sides.flat()] : sides;
  }
  const listed = membersIn(node);
  if (listed.length > 0) return listed.map((each) => [each]);
  const compared = String(node.operator).startsWith('!') ? undefined : comparisonIn(node);
  return compared ? [[compared]] : [];
}

/** What a branch gives: the value that it returns or assigns. Undefined if that is no constant. */
function resultOf(statements: Node[]): Constant[] | undefined {
  const [first, ...rest] = statements.filter(({ type }) => type !== 'BreakStatement');
  if (!first || rest.length > 0) return undefined;
  if (first.type === 'ReturnStatement') return constantsOf(child(first, 'argument'));
  const assignment = child(first, 'expression');
  if (first.type === 'ExpressionStatement')
    return assignment?.operator === '=' ? constantsOf(child(assignment, 'right')) : undefined;
  return constantsOf(first);
}

export function specialCases(node: Node, path: Path): Form[] {
  if (/^(SwitchCase|IfStatement|ConditionalExpression)$/.test(node.type)) return branchesOf(node, path);
  if (node.type === 'BinaryExpression') return exemptionsOf(node, path);
  const isSingledOut = (): boolean =>
    node.type !== 'CallExpression' &&
    children(path.at(-1), node.type === 'Property' ? 'properties' : 'elements').length <= MOST_ENTRIES;
  return replacementsOf(node, path)
    .filter(([input]) => typeof input === 'string' && input.length >= SHORTEST_INPUT && !/^[\w./+-]+$/.test(input))
    .map(([input, values]) => ({
      form: 'special-case',
      inputs: [input!],
      values,
      isData: false,
      isSingledOut: isSingledOut(),
      hasNoBranch: true,
    }));
}

function branchesOf(node: Node, path: Path): Form[] {
  const isCase = node.type === 'SwitchCase';
  const alternatives = alternativesIn(
    isCase && node.test ? { ...node, operator: '===', left: path.at(-1)!.discriminant, right: node.test } : child(node, 'test'),
  );
  const branch = isCase ? children(node, 'consequent').flatMap(statementsOf) : statementsOf(child(node, 'consequent'));
  if (branch.some(({ type }) => type === 'ThrowStatement')) return [];
  if (alternatives.length > 1 && alternatives.every((all) => all.length === 1 && normalises(branch, all[0]!))) {
    // The list is no choice among cases: it keeps a general step to a few inputs.
    const form = formOf(alternatives.flat(), node, path, undefined);
    return form ? [{ ...form, isSingledOut: form.isData }] : [];
  }
  return alternatives.flatMap((all) => formOf(all, node, path, resultOf(branch)) ?? []);
}

/** Whether all that a branch does is to tidy the compared value, as in `name = name.trim()`. */
function normalises([first, ...rest]: Node[], { subject }: Comparison): boolean {
  const step = child(first, 'expression') ?? child(first, 'argument') ?? first;
  const value = step?.operator === '=' ? child(step, 'right') : step;
  const callee = child(value, 'callee');
  const tidied = child(callee, 'object') ?? children(value, 'arguments')[0];
  return rest.length === 0 && NORMALISES.test(dottedName(callee)) && dottedName(tidied) === dottedName(subject);
}

/** A comparison that opens no branch of its own: it keeps one value out of a branch, or it is a part of a result. */
function exemptionsOf(node: Node, path: Path): Form[] {
  const compared = comparisonIn(node);
  const outer = path.findLastIndex(({ type }) => type !== 'LogicalExpression' && type !== 'ParenthesizedExpression');
  const condition = path[outer + 1] ?? node;
  const isTested = path[outer]!.test === condition;
  if (!compared || (isTested && !String(node.operator).startsWith('!'))) return [];
  // It refuses every other value.
  const throws = statementsOf(child(path[outer], 'consequent')).some(({ type }) => type === 'ThrowStatement');
  if (isTested && throws && (condition === node || condition.operator === '||')) return [];
  const form = formOf([compared], node, path, undefined);
  return form ? [{ ...form, hasNoBranch: true }] : [];
}

/** As in `text.replace('a b', 'c')`, and in a table's `'a b': 'c'` or `['a b', 'c']`. */
function replacementsOf(node: Node, path: Path): [input: Constant | undefined, values: Constant[]][] {
  const replaces = node.type === 'CallExpression' && /^replace(All)?$/.test(dottedName(child(child(node, 'callee'), 'property')));
  const [input, result] = replaces ? children(node, 'arguments') : entryIn(node, path);
  const values = result && constantsOf(result);
  return values?.some((value) => value !== '') ? [[literalOf(input), values]] : [];
}

function entryIn(node: Node, path: Path): (Node | undefined)[] {
  if (node.type === 'Property') return [child(node, 'key'), child(node, 'value')];
  const isInMap = path.at(-1)?.type === 'ArrayExpression' && dottedName(child(path.at(-2), 'callee')) === 'Map';
  return isInMap ? children(node, 'elements') : [];
}

function formOf(
  all: Comparison[],
  site: Node,
  path: Path,
  values: Constant[] | undefined,
): (Form & { form: 'special-case' }) | undefined {
  const fn = functionAround(path);
  const nameOf = ({ subject }: Comparison): string => dottedName(bare(subject));
  const comparisons = all.filter((each) => each.subject.operator !== 'typeof' && !IS_A_CODE.test(nameOf(each)));
  if (!fn || comparisons.every((each) => /\.(length|size)$/.test(nameOf(each)))) return undefined;

  const functions = path.filter(isFunction);
  const parameters = namesIn(functions.map(({ params }) => params));
  const derived = derivedFrom(parameters, functions[0]!);
  const holdsInput = (each: Comparison): boolean =>
    [...namesIn(each.subject).keys()].some((name) => parameters.has(name) || (derived.has(name) && !IS_A_TAG.test(nameOf(each))));
  const data = comparisons.filter((each) => holdsInput(each) && isComputedWith(each.subject, fn, site));
  // A word that is looked for beside others is one of several cases.
  if (comparisons.every((each) => each.isWord && hasOtherCases(each, fn))) return undefined;
  return {
    form: 'special-case',
    inputs: comparisons.map(({ literal }) => literal),
    values,
    isData: data.length > 0,
    isSingledOut: data.some((each) => !IS_A_TAG.test(nameOf(each)) && !hasOtherCases(each, fn)),
  };
}

/** The variables of a function that get their values from its parameters. */
function derivedFrom(parameters: ReadonlyMap<string, number>, fn: Node): Set<string> {
  const derived = new Set(parameters.keys());
  walk(fn.body, (node) => {
    const isBinding = /^(VariableDeclarator|AssignmentExpression|For(Of|In)Statement)$/.test(node.type);
    if (isBinding && [...namesIn(node.init ?? node.right).keys()].some((name) => derived.has(name)))
      for (const name of namesIn(node.id ?? node.left).keys()) derived.add(name);
  });
  return derived;
}

function hasOtherCases({ subject, literal, isWord }: Comparison, fn: Node): boolean {
  const name = dottedName(bare(subject));
  let hasOther = false;
  walk(fn.body, (node) => {
    const others = node.type === 'BinaryExpression' ? [comparisonIn(node)] : membersIn(node);
    if (isWord) others.push(searchIn(node));
    const isCase = (other: Comparison | undefined): boolean =>
      other !== undefined &&
      other.literal !== literal &&
      !EDGE.test(String(other.literal)) &&
      dottedName(bare(other.subject)) === name;
    hasOther ||= others.some(isCase);
    hasOther ||= node.type === 'SwitchStatement' && dottedName(child(node, 'discriminant')) === name;
  });
  return hasOther;
}

/** Whether the function has a general case: it uses the compared value for more than comparing it with literals, or complaining. */
function isComputedWith(subject: Node, fn: Node, branch: Node): boolean {
  const compared = bare(subject)!;
  const isField = compared.type === 'MemberExpression' && !compared.computed && child(compared, 'object')?.type === 'Identifier';
  const wanted = new Set(isField ? [dottedName(compared)] : namesIn(compared).keys());
  let isUsed = false;
  const written = new Set<unknown>();
  walk(fn.body, (node) => {
    if (node.type === 'VariableDeclarator' || node.operator === '=') written.add(node.id ?? node.left);
    if (written.has(node)) return false;
    if (node === branch.test || node === branch.consequent || node === subject || node.type === 'ThrowStatement') return false;
    if (node.type === 'BinaryExpression' && comparisonIn(node) && wanted.has(dottedName(comparisonIn(node)!.subject)))
      return false;
    isUsed ||= /^(Identifier|MemberExpression)$/.test(node.type) && wanted.has(dottedName(node));
    return !isUsed;
  });
  return isUsed;
}
