// What can be read off one type, with no regard to the other side.
import { byText, unique } from '@oguard/util';
import ts from 'typescript';

const { TypeFlags: Flags, ObjectFlags } = ts;

export const is = (type: ts.Type, flags: ts.TypeFlags): boolean => (type.flags & flags) !== 0;

export const hasObjectFlag = (type: ts.Type, flags: ts.ObjectFlags): boolean =>
  is(type, Flags.Object) && ((type as ts.ObjectType).objectFlags & flags) !== 0;

export const partsOf = (type: ts.Type): readonly ts.Type[] => (type.isUnion() ? type.types : is(type, Flags.Never) ? [] : [type]);

export const isNullish = (type: ts.Type): boolean => is(type, Flags.Null | Flags.Undefined | Flags.Void);

const intrinsicName = (type: ts.Type): string | undefined => (type as { intrinsicName?: string }).intrinsicName;

/** The `any` that the compiler gives to what it cannot find. */
export const isMissing = (type: ts.Type): boolean =>
  is(type, Flags.Any) && /^(error|unresolved)$/.test(intrinsicName(type) ?? '');

export const withoutSubstitution = (type: ts.Type): ts.Type =>
  is(type, Flags.Substitution) ? withoutSubstitution((type as ts.SubstitutionType).baseType) : type;

export function enumOf(type: ts.Type): ts.EnumDeclaration | undefined {
  const declaration = is(type, Flags.EnumLike) ? type.symbol?.valueDeclaration : undefined;
  return ts.findAncestor(declaration, ts.isEnumDeclaration);
}

/** A literal's value as it is written. */
export function literalOf(type: ts.Type): string | undefined {
  if (is(type, Flags.BooleanLiteral)) return intrinsicName(type);
  if (!type.isLiteral()) return undefined;
  const { value } = type;
  return typeof value === 'object' ? `${value.negative ? '-' : ''}${value.base10Value}n` : JSON.stringify(value);
}

/** The primitive that a type is a case of. */
export function primitiveOf(type: ts.Type): string | undefined {
  if (is(type, Flags.StringLike)) return 'string';
  if (is(type, Flags.NumberLike)) return 'number';
  if (is(type, Flags.BooleanLike)) return 'boolean';
  if (is(type, Flags.BigIntLike)) return 'bigint';
  if (is(type, Flags.ESSymbolLike)) return 'symbol';
  return type.isIntersection() ? type.types.map(primitiveOf).find(Boolean) : undefined;
}

/** For a type with no parts: text that is equal in two programs just when the types are. */
export function atomOf(type: ts.Type): string | undefined {
  if (type.isUnion() || isMissing(type)) return undefined;
  const owner = enumOf(type);
  if (owner) return `${owner.name.text}.${type.symbol.name}`;
  return is(type, Flags.UniqueESSymbol) ? `typeof ${type.symbol.name}` : (literalOf(type) ?? intrinsicName(type));
}

export interface Named {
  symbol: ts.Symbol;
  args: readonly ts.Type[];
}

/** The alias that a type goes by, then the class or interface that it is an instance of. */
export function namesOf(type: ts.Type, checker: ts.TypeChecker): Named[] {
  const names: Named[] =
    type.aliasSymbol && !enumOf(type) ? [{ symbol: type.aliasSymbol, args: type.aliasTypeArguments ?? [] }] : [];
  if (!hasObjectFlag(type, ObjectFlags.ClassOrInterface | ObjectFlags.Reference) || !type.symbol) return names;
  const count = (type as ts.TypeReference).target?.typeParameters?.length ?? 0;
  return [
    ...names,
    { symbol: type.symbol, args: count > 0 ? checker.getTypeArguments(type as ts.TypeReference).slice(0, count) : [] },
  ];
}

export function typeParametersOf(symbol: ts.Symbol, checker: ts.TypeChecker): ts.TypeParameter[] {
  const generic = symbol.declarations?.find(
    (node) => (ts.isClassLike(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) && node.typeParameters,
  );
  const nodes = (generic as ts.InterfaceDeclaration | undefined)?.typeParameters ?? [];
  return nodes.map((node) => checker.getTypeAtLocation(node) as ts.TypeParameter);
}

/** As declared. `getConstraint` would go on to the constraint's own. */
export function constraintOf(parameter: ts.Type, checker: ts.TypeChecker): ts.Type | undefined {
  // Asking for the base makes the checker fill in the declared one, or a marker for none.
  checker.getBaseConstraintOfType(parameter);
  const { constraint } = parameter as { constraint?: ts.Type };
  return constraint && (constraint.symbol || !hasObjectFlag(constraint, ObjectFlags.Anonymous)) ? constraint : undefined;
}

export const isClass = (type: ts.Type): boolean =>
  hasObjectFlag(type, ObjectFlags.Class | ObjectFlags.Reference) && ((type.symbol?.flags ?? 0) & ts.SymbolFlags.Class) !== 0;

export const isOptional = (symbol: ts.Symbol): boolean => (symbol.flags & ts.SymbolFlags.Optional) !== 0;

/** A type for people, with union parts in an order that does not depend on the rest of the program. */
export function shown(type: ts.Type, checker: ts.TypeChecker): string {
  const expand = type.aliasSymbol && !type.aliasTypeArguments?.some((each) => !each.isTypeParameter()) && !isMissing(type);
  const flags = ts.TypeFormatFlags.NoTruncation | (expand ? ts.TypeFormatFlags.InTypeAlias : 0);
  const parts =
    type.isUnion() && !enumOf(type)
      ? type.types.map((part) => checker.typeToString(part, undefined, ts.TypeFormatFlags.NoTruncation))
      : [checker.typeToString(type, undefined, flags)];
  const whole = parts.includes('true') && parts.includes('false');
  return unique(parts.map((part) => (whole ? part.replace(/^(true|false)$/, 'boolean') : part)))
    .toSorted(byText)
    .join(' | ')
    .replace(/import\("[^"]*\/([^"/]*)"[^)]*\)/g, 'import("$1")');
}

/** Every program has types of its own, which no other checker recognises. */
export const checkerOf = (thing: ts.Type | ts.Signature): ts.TypeChecker =>
  (thing as unknown as { checker: ts.TypeChecker }).checker;

export function descendsFrom(type: ts.Type, name: string): boolean {
  if (type.isIntersection()) return type.types.some((piece) => descendsFrom(piece, name));
  const declared = (type as ts.TypeReference).target ?? type;
  return type.symbol?.name === name || (declared.getBaseTypes() ?? []).some((base) => descendsFrom(base, name));
}

/** A class whose values come from `new`. One of bare public fields is a shape, which consumers also write out. */
export function isInstanceOnly({ valueDeclaration: node }: ts.Symbol): boolean {
  if (!node || !ts.isClassLike(node)) return false;
  const isBare = (member: ts.ClassElement): boolean =>
    ts.isPropertyDeclaration(member) &&
    !member.initializer &&
    !ts.isPrivateIdentifier(member.name) &&
    !(ts.getCombinedModifierFlags(member) & (ts.ModifierFlags.NonPublicAccessibilityModifier | ts.ModifierFlags.Static));
  return node.heritageClauses !== undefined || node.members.length === 0 || !node.members.every(isBare);
}

export const elementsOf = (tuple: ts.TupleTypeReference, checker: ts.TypeChecker): readonly ts.Type[] =>
  checker.getTypeArguments(tuple).slice(0, tuple.target.elementFlags.length);

/** A name that is equal in both programs: the checker numbers those of symbol keys. */
export const keyOf = (member: ts.Symbol): string => member.name.replace(/^__@(.*)@\d+$/, '[$1]');
