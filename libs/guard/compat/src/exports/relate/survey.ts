// A quick look at two types, to see where they may differ.
import { getOrInsert } from '@oguard/util';
import ts from 'typescript';
import { computationOf } from './computations.ts';
import {
  atomOf,
  elementsOf,
  hasObjectFlag,
  isMissing,
  namesOf,
  typeParametersOf,
  withoutSubstitution,
  type Named,
} from './kinds.ts';
import { idOf, type Context } from './task.ts';

/** Where two types may differ, seen without looking into any object. With no marks at all, they are the same. */
export interface Marks {
  /** The same named type is on both sides, but it or something that it uses has changed. */
  named: [before: ts.Symbol, now: ts.Symbol][];
  /** An unnamed type that reads the same on both sides, but may not be. */
  unnamed: string[];
  /** Different types. */
  different: string[];
}

export const noMarks = (): Marks => ({ named: [], unnamed: [], different: [] });

export const allMarks = (marks: Marks): string[] => [
  ...marks.named.map(([symbol]) => `${idOf(symbol)}`),
  ...marks.unnamed,
  ...marks.different,
];

/** Makes type parameters correspond by position, so that their names mean nothing. */
export function pairParameters(context: Context, before: readonly ts.Type[], now: readonly ts.Type[]): void {
  for (const [index, parameter] of now.entries())
    if (before[index]) getOrInsert(context.parameters, parameter.symbol, () => new Set()).add(before[index].symbol);
}

export function arePaired(context: Context, before: ts.Type, now: ts.Type): boolean {
  if (!before.isTypeParameter() || !now.isTypeParameter()) return false;
  const isThis = (type: ts.Type): boolean => (type.symbol.flags & ts.SymbolFlags.TypeParameter) === 0;
  if (isThis(before) || isThis(now)) return isThis(before) && isThis(now);
  if (!context.parameters.has(now.symbol)) {
    // The parameter of an enclosing declaration, which the walk came into from the side.
    const place = (type: ts.Type): string => {
      const node = type.symbol.declarations?.[0];
      const owner = node?.parent as (ts.SignatureDeclaration & { name?: ts.Node }) | undefined;
      return `${owner?.kind} ${owner?.name?.getText()} ${owner?.typeParameters?.indexOf(node as ts.TypeParameterDeclaration) ?? type.symbol.name}`;
    };
    return place(before) === place(now);
  }
  return context.parameters.get(now.symbol)!.has(before.symbol);
}

/** The two types as instances of one declaration. */
export function counterparts(
  context: Context,
  before: ts.Type,
  now: ts.Type,
  opened: ts.Symbol[] = [],
): [Named, Named] | undefined {
  const candidates = namesOf(now, context.now);
  for (const old of namesOf(before, context.before).filter(({ symbol }) => !opened.includes(symbol))) {
    const match = candidates.find(({ symbol }) => isSameName(context, old.symbol, symbol));
    if (match) return [old, match];
  }
  return undefined;
}

export function isSameName(context: Context, before: ts.Symbol, now: ts.Symbol): boolean {
  const [a, b] = [before.declarations?.[0], now.declarations?.[0]];
  if (context.successors.get(before) === now && before.flags & now.flags & ts.SymbolFlags.Class) return true;
  return before.name === now.name && (a === b || (a !== undefined && b !== undefined && context.isOwn(a) && context.isOwn(b)));
}

export function surveyArguments(context: Context, [before, now]: [Named, Named], marks = noMarks(), at = ''): Marks {
  const defaults = before.args.length === now.args.length ? [] : typeParametersOf(now.symbol, context.now);
  if (before.args.length > now.args.length) marks.different.push(`${at} arity`);
  for (const [index, type] of now.args.entries()) {
    const old = before.args[index];
    if (old) survey(context, old, type, marks, at.length < 4 ? `${at}.${index}` : at);
    else if (defaults[index]?.getDefault() !== type) marks.different.push(`${at} arity`);
  }
  return marks;
}

const surveying = new Set<ts.Type>();

export function survey(context: Context, oldType: ts.Type, newType: ts.Type, marks = noMarks(), at = ''): Marks {
  const [before, now] = [withoutSubstitution(oldType), withoutSubstitution(newType)];
  // A type alias may be among its own arguments.
  if (surveying.has(before)) return marks;
  surveying.add(before);
  try {
    // A generic type makes ever new instances of an unnamed one, so those are told apart by their declarations.
    const key = (type: ts.Type): number =>
      idOf(type.isTypeParameter() || hasObjectFlag(type, ts.ObjectFlags.Instantiated) ? (type.symbol ?? type) : type);
    if (!correspond(context, before, now, marks, at)) marks.different.push(`${at} ${key(before)} ${key(now)}`);
    return marks;
  } finally {
    surveying.delete(before);
  }
}

function correspond(context: Context, before: ts.Type, now: ts.Type, marks: Marks, at: string): boolean {
  const atom = atomOf(before);
  if (atom !== undefined || atomOf(now) !== undefined) return atom === atomOf(now);
  if ((before.flags | now.flags) & ts.TypeFlags.TypeParameter) return arePaired(context, before, now);
  const each = (a: readonly ts.Type[], b: readonly ts.Type[]): boolean =>
    a.length === b.length && a.every((type, index) => survey(context, type, b[index]!, marks, at));
  const named = counterparts(context, before, now);
  if (named) {
    if (!context.sameness.unchanged(named[0].symbol, named[1].symbol)) marks.named.push([named[0].symbol, named[1].symbol]);
    surveyArguments(context, named, marks, at);
    return true;
  }
  if (isMissing(before) || isMissing(now)) return isMissing(before) && isMissing(now) && !before.aliasSymbol && !now.aliasSymbol;
  if (before.isUnionOrIntersection() && now.isUnionOrIntersection()) {
    const left = new Set(now.types);
    const atoms = new Map(now.types.map((part) => [atomOf(part), part]));
    const take = (part: ts.Type): boolean => {
      const match = atomOf(part)
        ? atoms.get(atomOf(part))
        : [...left].find((other) => survey(context, part, other).different.length === 0);
      return match !== undefined && left.delete(match) && each([part], [match]);
    };
    return before.isUnion() === now.isUnion() && before.types.length === now.types.length && before.types.every(take);
  }
  if (context.before.isTupleType(before) && context.now.isTupleType(now)) {
    const [a, b] = [before as ts.TupleTypeReference, now as ts.TupleTypeReference];
    const sameShape = a.target.readonly === b.target.readonly && a.target.elementFlags.join() === b.target.elementFlags.join();
    return sameShape && each(elementsOf(a, context.before), elementsOf(b, context.now));
  }
  if (before.flags & now.flags & ts.TypeFlags.Object) {
    if (!before.symbol || !now.symbol) return !before.symbol && !now.symbol && marks.unnamed.push(`${at} bare`) > 0;
    if (before.symbol.name !== now.symbol.name || context.sameness.rewritten(before.symbol, now.symbol)) return false;
    const instantiated = [before, now].some((type) =>
      hasObjectFlag(type, ts.ObjectFlags.Instantiated | ts.ObjectFlags.ObjectLiteral),
    );
    if (instantiated || !before.symbol.declarations || !context.sameness.unchanged(before.symbol, now.symbol))
      marks.unnamed.push(`${at} ${idOf(before.symbol)}`);
    return true;
  }
  const [a, b] = [computationOf(before, context.before), computationOf(now, context.now)];
  if (!a || a.form !== b?.form) return false;
  pairParameters(context, a.parameters, b.parameters);
  return each([...a.operands, ...a.results, ...a.given], [...b.operands, ...b.results, ...b.given]);
}
