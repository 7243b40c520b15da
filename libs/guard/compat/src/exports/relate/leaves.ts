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

/** At least one type is a primitive or a keyword, and they are not the same. */
export function relateAtoms(walker: Walker, task: Task): void {
  const { context } = walker;
  const [source, target] = sourceAndTarget(task);
  const [sourceChecker, targetChecker] = task.flow === 'out' ? [context.now, context.before] : [context.before, context.now];
  const oriented = (from: ts.Type, to: ts.Type): Task => (task.flow === 'out' ? below(task, to, from) : below(task, from, to));
  const piecesOf = (type: ts.Type): ts.Type[] => (type.isIntersection() ? type.types : [type]);
  if (source.isIntersection() || target.isIntersection()) {
    // A branded primitive: each piece that is asked for must be among those given.
    const fits = piecesOf(target).map((to) => piecesOf(source).map((from) => walker.fit(oriented(from, to))));
    if (fits.some((each) => each.every((fit) => fit === 'breaks'))) noteMismatch(walker, task);
    else if (piecesOf(source).length !== fits.length || fits.some((each) => !each.includes('same'))) noteCompatible(walker, task);
    return;
  }
  const primitive = primitiveOf(source);
  const [from, to] = [atomOf(source), atomOf(target)];
  let fits: boolean;
  if (isNullish(source)) fits = is(source, Flags.Undefined) && is(target, Flags.Void);
  else if (
    is(target, Flags.NonPrimitive) &&
    task.flow === 'in' &&
    context.before.isTypeAssignableTo(context.before.getNumberType(), source)
  )
    return noteMismatch(walker, task, [context.before.getNumberType()]);
  else if (is(target, Flags.NonPrimitive)) fits = primitive === undefined;
  else if (is(target, Flags.TemplateLiteral))
    fits = source.isStringLiteral() && patternOf(target as ts.TemplateLiteralType).test(source.value);
  else if (to !== undefined || primitiveOf(target)) {
    const sameValue = !enumOf(target) && literalOf(source) !== undefined && literalOf(source) === literalOf(target);
    // The value of a constant, such as a version, is no part of its contract.
    const isConstant = task.flow === 'out' && task.site.open && isInferred(task) && literalOf(target);
    fits = primitive === to || sameValue || Boolean(isConstant && primitive === primitiveOf(target));
  } else {
    const wanted = targetChecker.getPropertiesOfType(target);
    const isEmpty = wanted.length + target.getCallSignatures().length + targetChecker.getIndexInfosOfType(target).length === 0;
    if (from === 'object' && task.flow === 'in')
      fits = isEmpty || (wanted.length > 0 && wanted.every(({ flags }) => flags & ts.SymbolFlags.Optional));
    else
      fits =
        isEmpty ||
        (primitive !== undefined &&
          wanted.some(({ flags }) => !(flags & ts.SymbolFlags.Optional)) &&
          walker.fit({ ...oriented(sourceChecker.getApparentType(source), target) }) !== 'breaks');
  }
  if (fits) noteCompatible(walker, task);
  else noteMismatch(walker, task);
}

function patternOf({ texts, types }: ts.TemplateLiteralType): RegExp {
  const hole = (type: ts.Type | undefined): string =>
    type === undefined
      ? ''
      : is(type, Flags.String | Flags.Any)
        ? '[^]*'
        : is(type, Flags.Number | Flags.BigInt)
          ? '-?\\d+(\\.\\d+)?'
          : '(?!)';
  return new RegExp(`^${texts.map((text, index) => text.replace(/[^\w\s]/g, '\\$&') + hole(types[index])).join('')}$`);
}
