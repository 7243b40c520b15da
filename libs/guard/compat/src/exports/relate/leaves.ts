// Compares types that have no parts, and words a mismatch.
import ts from 'typescript';
import { annotationOf } from './annotations.ts';
import { atomOf, constraintOf, enumOf, is, isNullish, literalOf, partsOf, primitiveOf, shown } from './kinds.ts';
import { below, ending, RESULT, type Context, type Task, type Walker } from './task.ts';

const { TypeFlags: Flags } = ts;

/** The type of what is supplied, then the type that it must fit. */
export const sourceAndTarget = ({ flow, before, now }: Task): [ts.Type, ts.Type] =>
  flow === 'out' ? [now, before] : [before, now];

export const wasAndIs = (context: Context, task: Task): string =>
  `was ${shown(task.before, context.before)}, is ${shown(task.now, context.now)}`;

export function noteCompatible(walker: Walker, task: Task): void {
  walker.note(task, 'compatible', () => wasAndIs(walker.context, task));
}

/** The types do not fit. `refused` are parts of the old type that an input no longer takes. */
export function noteMismatch(walker: Walker, task: Task, refused: ts.Type[] = [], computed = false): void {
  const drafts =
    task.flow === 'in'
      ? [...refused.slice(0, 2), task.before].map((type) => ending(task.route, (writer) => writer.exactly(type)))
      : [ending(task.route, (writer, expression) => writer.keep(expression, task.before))];
  walker.note(task, 'break', () => wasAndIs(walker.context, task), drafts, { computed });
}

export const isInferred = (task: Task): boolean => task.holders !== undefined && annotationOf(task.holders[1]) === undefined;

/** A type parameter that stands in place of none in the baseline. */
export const isNew = ({ context }: Walker, type: ts.Type): boolean =>
  is(type, Flags.TypeParameter) &&
  (type.symbol.flags & ts.SymbolFlags.TypeParameter) !== 0 &&
  !context.parameters.has(type.symbol);

export const isOfFunction = (parameter: ts.Type): boolean => ts.isFunctionLike(parameter.symbol.declarations?.[0]?.parent);

const takesAnything = (walker: Walker, type: ts.Type): boolean =>
  isNew(walker, type) && isOfFunction(type) && !constraintOf(type, walker.context.now);

/** `any`, `unknown` and `void`, which fit in ways of their own. False when neither type decides the matter. */
export function relateTops(walker: Walker, task: Task): boolean {
  const [source, target] = sourceAndTarget(task);
  if (task.flow === 'out' && is(target, Flags.Any) && is(source, Flags.Unknown)) {
    const draft = ending(task.route, (writer, expression) => `const ${writer.local('kept')}: string = ${expression};`);
    walker.note(task, 'break', 'was any, is unknown', [draft]);
  } else if (is(target, Flags.Any | Flags.Unknown) || (task.flow === 'out' && is(source, Flags.Any)))
    noteCompatible(walker, task);
  else if (is(target, Flags.Void) && task.place.at(-1) === RESULT) noteCompatible(walker, task);
  else if (task.flow === 'in' && partsOf(target).some((part) => takesAnything(walker, part))) noteCompatible(walker, task);
  // An `any` that the compiler only fell back to was never a promise to take everything.
  else if (is(source, Flags.Any) && task.holders && !annotationOf(task.holders[0]))
    walker.note(task, 'doubt', () => wasAndIs(walker.context, task));
  else if (is(source, Flags.Any | Flags.Unknown)) noteMismatch(walker, task, [walker.context.before.getUnknownType()]);
  else return false;
  return true;
}

/** The task of fitting one type that is supplied to one that is wanted. */
const fitting = (task: Task, source: ts.Type, target: ts.Type): Task =>
  task.flow === 'out' ? below(task, target, source) : below(task, source, target);

/** At least one type is a primitive or a keyword, and they are not the same. */
export function relateAtoms(walker: Walker, task: Task): void {
  const [source, target] = sourceAndTarget(task);
  if (source.isIntersection() || target.isIntersection()) return relateBranded(walker, task);
  // An input that took numbers, as `{}` does, is now `object`. A number is the witness.
  const { before } = walker.context;
  const isNowObject = task.flow === 'in' && is(target, Flags.NonPrimitive) && !isNullish(source);
  if (isNowObject && before.isTypeAssignableTo(before.getNumberType(), source))
    return noteMismatch(walker, task, [before.getNumberType()]);
  if (atomFits(walker, task)) noteCompatible(walker, task);
  else noteMismatch(walker, task);
}

/** A branded primitive: each piece that is asked for must be among those given. */
function relateBranded(walker: Walker, task: Task): void {
  const piecesOf = (type: ts.Type): ts.Type[] => (type.isIntersection() ? type.types : [type]);
  const [source, target] = sourceAndTarget(task);
  const [given, wanted] = [piecesOf(source), piecesOf(target)];
  const fits = wanted.map((to) => given.map((from) => walker.fit(fitting(task, from, to))));
  if (fits.some((each) => each.every((fit) => fit === 'breaks'))) noteMismatch(walker, task);
  else if (given.length !== wanted.length || fits.some((each) => !each.includes('same'))) noteCompatible(walker, task);
}

function atomFits(walker: Walker, task: Task): boolean {
  const [source, target] = sourceAndTarget(task);
  if (isNullish(source)) return is(source, Flags.Undefined) && is(target, Flags.Void);
  if (is(target, Flags.NonPrimitive)) return primitiveOf(source) === undefined;
  if (is(target, Flags.TemplateLiteral))
    return source.isStringLiteral() && patternOf(target as ts.TemplateLiteralType).test(source.value);
  return atomOf(target) !== undefined || primitiveOf(target) ? fitsPrimitive(task) : fitsObject(walker, task);
}

function fitsPrimitive(task: Task): boolean {
  const [source, target] = sourceAndTarget(task);
  if (primitiveOf(source) === atomOf(target)) return true;
  if (!enumOf(target) && literalOf(source) !== undefined && literalOf(source) === literalOf(target)) return true;
  // The value of a constant, such as a version, is no part of its contract.
  const isConstant = task.flow === 'out' && task.site.open && isInferred(task) && Boolean(literalOf(target));
  return isConstant && primitiveOf(source) === primitiveOf(target);
}

/** A primitive fits an object type by its methods and properties, as a string fits `{ length: number }`. */
function fitsObject(walker: Walker, task: Task): boolean {
  const { before, now } = walker.context;
  const [source, target] = sourceAndTarget(task);
  const [sourceChecker, targetChecker] = task.flow === 'out' ? [now, before] : [before, now];
  const wanted = targetChecker.getPropertiesOfType(target);
  const isEmpty = wanted.length + target.getCallSignatures().length + targetChecker.getIndexInfosOfType(target).length === 0;
  if (isEmpty) return true;
  const needsMember = wanted.some(({ flags }) => !(flags & ts.SymbolFlags.Optional));
  if (atomOf(source) === 'object' && task.flow === 'in') return wanted.length > 0 && !needsMember;
  if (primitiveOf(source) === undefined || !needsMember) return false;
  return walker.fit(fitting(task, sourceChecker.getApparentType(source), target)) !== 'breaks';
}

/** The texts that can fill a `${...}` of a template literal type. Of any other type, none is known to. */
function holePattern(type: ts.Type | undefined): string {
  if (type === undefined) return '';
  if (is(type, Flags.String | Flags.Any)) return '[^]*';
  return is(type, Flags.Number | Flags.BigInt) ? '-?\\d+(\\.\\d+)?' : '(?!)';
}

function patternOf({ texts, types }: ts.TemplateLiteralType): RegExp {
  const pieces = texts.map((text, index) => text.replace(/[^\w\s]/g, '\\$&') + holePattern(types[index]));
  return new RegExp(`^${pieces.join('')}$`);
}
