// Code that treats one value of its input apart from all others.
import { IS_A_CODE, type Constant, type Form } from '@oguard/common';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { bare, isFunction, type Scope } from '../scope.ts';
import { comparisonIn, membersIn, methodOf, searchIn, textOf, type Comparison } from './comparisons.ts';
import { constantsOf, functionAround, literalOf, namesIn, scopeAt, statementsOf, type Path } from './nodes.ts';

/** `declared` is where its literals are written, if a constant's name stands for them. */
export type FormAt = Form & { declared?: Node | undefined };
type SpecialCase = FormAt & { form: 'special-case' };

/** Beside codes, these name a choice among known cases too. */
const IS_A_TAG =
  /(ext|extension|extname|format|encoding|unit|tag|tagName|event|action|command|flag|option|role|port|key|prop|property|field)$/i;
/** These hold whatever a caller likes, so no value of theirs belongs to the code's subject. */
const IS_FREE =
  /(^|[a-z])(Id|Name|Path|Url|Pointer|Ref)$|(^|\.)(id|name|path|url|header|text|input|pattern|search|source|title|ref)$/;
/** Such as `''`, `'#'` and `0`, which any general rule may have to leave out. */
const EDGE = /^(\W*|-?[01])$/;
/** A shorter text that is replaced or looked up is an escape or a marker, and no whole input. */
const SHORTEST_INPUT = 10;

/** A table with more entries than this is data. */
const MOST_ENTRIES = 2;
/** Calls that tidy any text, and leave a tidy one as it is. */
const NORMALISES = /(^|\.)(to(Locale)?(Lower|Upper)Case|trim(Start|End)?|normalize|decodeURI(Component)?)$/;

/** The ways in which a condition can hold, each as the equalities that must all hold. */
function alternativesIn(written: Node | undefined, scope: Scope): Comparison[][] {
  const node = bare(written);
  if (!node) return [];
  if (node.type === 'LogicalExpression') {
    const sides = [...alternativesIn(child(node, 'left'), scope), ...alternativesIn(child(node, 'right'), scope)];
    return node.operator === '&&' ? [sides.flat()] : sides;
  }
  const listed = membersIn(node, scope);
  if (listed.length > 0) return listed.map((each) => [each]);
  const compared = isDenial(node) ? undefined : comparisonIn(node, scope);
  return compared ? [[compared]] : [];
}

/** As in `a !== 'b'` and `a.indexOf('b') === -1`. */
const isDenial = (node: Node): boolean =>
  String(node.operator).startsWith('!') !== (methodOf(child(node, 'left')) !== '' && literalOf(child(node, 'right')) === -1);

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

export function specialCases(node: Node, path: Path): FormAt[] {
  if (/^(SwitchCase|IfStatement|ConditionalExpression)$/.test(node.type)) return branchesOf(node, path);
  const isSingledOut = (): boolean =>
    node.type !== 'CallExpression' &&
    children(path.at(-1), node.type === 'Property' ? 'properties' : 'elements').length <= MOST_ENTRIES;
  const replacements = replacementsOf(node, path)
    .filter(
      ([input, values]) =>
        isWholeInput(input) || (isTidiedTo(input, values) && (node.type === 'CallExpression' || isSingledOut())),
    )
    .map(([input, values]): SpecialCase => ({
      form: 'special-case',
      inputs: [input!],
      values,
      isData: false,
      isSingledOut: isSingledOut(),
      isTidying: isTidiedTo(input, values),
      hasNoBranch: true,
    }));
  return /^(Binary|Call)Expression$/.test(node.type) ? [...replacements, ...exemptionsOf(node, path)] : replacements;
}

const isWholeInput = (input: Constant | undefined): boolean =>
  typeof input === 'string' && input.length >= SHORTEST_INPUT && !/^[\w./+-]+$/.test(input);

/** As from `GZIP` to `gzip`, which a general step would give for any input. */
function isTidiedTo(input: Constant | undefined, values: Constant[] | undefined): boolean {
  const [value] = values?.length === 1 ? values : [];
  if (typeof input !== 'string' || typeof value !== 'string' || input === value || !/\p{L}{3}/u.test(value)) return false;
  const decoded = input.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCodePoint(Number.parseInt(hex, 16)));
  return [input.toLowerCase(), input.trim(), decoded].includes(value);
}

function branchesOf(node: Node, path: Path): FormAt[] {
  const isCase = node.type === 'SwitchCase';
  const asked =
    isCase && node.test
      ? { ...node, type: 'BinaryExpression', operator: '===', left: path.at(-1)!.discriminant, right: node.test }
      : child(node, 'test');
  const alternatives = alternativesIn(asked, scopeAt(path));
  const branch = isCase ? children(node, 'consequent').flatMap(statementsOf) : statementsOf(child(node, 'consequent'));
  if (alternatives.length > 1 && alternatives.every((all) => all.length === 1 && normalises(branch, all[0]!))) {
    // The list is no choice among cases: it keeps a general step to a few inputs.
    const form = formOf(alternatives.flat(), node, path, undefined);
    return form ? [{ ...form, isSingledOut: form.isData }] : [];
  }
  const values = resultOf(branch);
  return alternatives.flatMap((all): FormAt | [] => {
    const form = formOf(all, node, path, values);
    const isTidying = all.length === 1 && (isTidiedTo(all[0]!.literal, values) || normalises(branch, all[0]!));
    return form
      ? { ...form, isTidying, others: alternatives.flatMap((each) => (each === all ? [] : each.map(({ literal }) => literal))) }
      : [];
  });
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
function exemptionsOf(node: Node, path: Path): FormAt[] {
  const scope = scopeAt(path);
  const listed = membersIn(node, scope);
  const compared = listed.length === 1 ? listed[0] : comparisonIn(node, scope);
  const outer = path.findLastIndex(({ type, operator }) => type !== 'LogicalExpression' && operator !== '!');
  const condition = path[outer + 1] ?? node;
  const isTested = path[outer]!.test === condition;
  const isDenied = isDenial(node) || path.at(-1)!.operator === '!';
  // The position of a text is compared further out, or computed with.
  if (!compared || (isTested && !isDenied) || /^(indexOf|lastIndexOf|search|match)$/.test(methodOf(node))) return [];
  // It refuses every other value.
  const throws = statementsOf(child(path[outer], 'consequent')).some(({ type }) => type === 'ThrowStatement');
  if (isTested && throws && condition.operator !== '&&') return [];
  const form = formOf([compared], node, path, undefined);
  return form ? [{ ...form, hasNoBranch: true }] : [];
}

/** As in `text.replace('a b', 'c')`, and in a table's `'a b': 'c'` or `['a b', 'c']`. */
function replacementsOf(node: Node, path: Path): [input: Constant | undefined, values: Constant[]][] {
  const [input, result] = /^replace(All)?$/.test(methodOf(node)) ? children(node, 'arguments') : entryIn(node, path);
  const values = result && constantsOf(result);
  return values?.some((value) => value !== '')
    ? [[node.type === 'Property' && !node.computed ? dottedName(input) : textOf(input), values]]
    : [];
}

function entryIn(node: Node, path: Path): (Node | undefined)[] {
  if (node.type === 'Property') return [child(node, 'key'), child(node, 'value')];
  const isInMap = path.at(-1)?.type === 'ArrayExpression' && dottedName(child(path.at(-2), 'callee')) === 'Map';
  return isInMap ? children(node, 'elements') : [];
}

function formOf(all: Comparison[], site: Node, path: Path, values: Constant[] | undefined): SpecialCase | undefined {
  const [fn, scope] = [functionAround(path), scopeAt(path)];
  const nameOf = ({ subject }: Comparison): string => dottedName(bare(subject));
  const comparisons = all.filter(
    (each) => each.subject.operator !== 'typeof' && (!IS_A_CODE.test(nameOf(each)) || /\w[/;=]/.test(String(each.literal))),
  );
  if (!fn || comparisons.every((each) => /\.(length|size)$/.test(nameOf(each)))) return undefined;

  const functions = path.filter(isFunction);
  const parameters = namesIn(functions.map(({ params }) => params));
  const derived = derivedFrom(parameters, functions[0]!);
  const holdsInput = (each: Comparison): boolean =>
    [...namesIn(each.subject).keys()].some((name) => parameters.has(name) || (derived.has(name) && !IS_A_TAG.test(nameOf(each))));
  const data = comparisons.filter((each) => holdsInput(each) && isComputedWith(each.subject, fn, site, scope));
  // A word that is looked for beside others is one of several cases.
  if (comparisons.every((each) => each.isWord && hasOtherCases(each, fn, scope))) return undefined;
  return {
    form: 'special-case',
    inputs: comparisons.map(({ literal }) => literal),
    values,
    isData: data.length > 0,
    isSingledOut: data.some((each) => !IS_A_TAG.test(nameOf(each)) && !hasOtherCases(each, fn, scope)),
    isFree: data.some((each) => IS_FREE.test(nameOf(each))),
    declared: comparisons.find(({ declared }) => declared)?.declared,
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

function hasOtherCases({ subject, literal, isWord }: Comparison, fn: Node, scope: Scope): boolean {
  const name = dottedName(bare(subject));
  let hasOther = false;
  walk(fn.body, (node) => {
    const others = node.type === 'BinaryExpression' ? [comparisonIn(node, scope)] : membersIn(node, scope);
    if (isWord) others.push(searchIn(node, scope));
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
function isComputedWith(subject: Node, fn: Node, branch: Node, scope: Scope): boolean {
  const compared = bare(subject)!;
  const isField = compared.type === 'MemberExpression' && !compared.computed && child(compared, 'object')?.type === 'Identifier';
  const wanted = new Set(isField ? [dottedName(compared)] : namesIn(compared).keys());
  let isUsed = false;
  const written = new Set<unknown>();
  walk(fn.body, (node) => {
    if (node.type === 'VariableDeclarator' || node.operator === '=') written.add(node.id ?? node.left);
    if (written.has(node)) return false;
    if (node === branch.test || node === branch.consequent || node === subject || node.type === 'ThrowStatement') return false;
    const other = node.type === 'BinaryExpression' || node === branch ? comparisonIn(node, scope) : undefined;
    if (other && wanted.has(dottedName(other.subject))) return false;
    isUsed ||= /^(Identifier|MemberExpression)$/.test(node.type) && wanted.has(dottedName(node));
    return !isUsed;
  });
  return isUsed;
}
