import { unique } from '@oguard/util';
import ts from 'typescript';
import {
  atomOf,
  checkerOf,
  constraintOf,
  elementsOf,
  enumOf,
  is,
  isClass,
  isMissing,
  isOptional,
  literalOf,
  namesOf,
  partsOf,
} from '../relate/kinds.ts';
import { parametersOf } from '../relate/parameters.ts';
import { visibilityOf } from '../surface/visibility.ts';

export interface Vocabulary {
  /** How a consumer writes an export, if it can. */
  nameOf(symbol: ts.Symbol): string | undefined;
  /** What the witness has put in place of type parameters. */
  standIns: Map<ts.Symbol, string>;
  /** Aliases and interfaces are spelled out, since their names may have changed meaning. */
  spellsOut: boolean;
}

type Print = (inner: ts.Type) => string;

// A witness must stay short enough to read, so what goes past these is written as `any` or `object`.
const DEEPEST = 4;
const LONGEST_INNER_UNION = 300;
const MOST_MEMBERS = 12;
/** An object with more keeps only its required members, and only the types that are literals. */
const MOST_MEMBERS_IN_FULL = 6;

export const propertyKey = (name: string): string => (/^([A-Za-z_$][\w$]*|\d+)$/.test(name) ? name : JSON.stringify(name));

/** A type of the baseline as a consumer can write it, with `any` for what it cannot or need not. */
export function printType(type: ts.Type, words: Vocabulary, depth = 0): string {
  const checker = checkerOf(type);
  const print = (inner: ts.Type): string => printType(inner, words, depth + 1);
  if (isMissing(type)) return 'any';
  const owner = enumOf(type);
  if (owner) {
    const name = words.nameOf(checker.getSymbolAtLocation(owner.name)!);
    if (name) return type.isUnion() || type.symbol.flags & ts.SymbolFlags.Enum ? name : `${name}.${type.symbol.name}`;
  }
  if (type.isUnion()) return printUnion(type, words, depth);
  if (is(type, ts.TypeFlags.UniqueESSymbol)) return 'symbol';
  const atom = literalOf(type) ?? (owner ? 'number' : atomOf(type));
  if (atom !== undefined) return atom;
  if (is(type, ts.TypeFlags.TypeParameter)) {
    const limit = depth < 3 ? constraintOf(type, checker) : undefined;
    return words.standIns.get(type.symbol) ?? (limit && type.symbol.flags & ts.SymbolFlags.Class ? print(limit) : 'any');
  }
  if (is(type, ts.TypeFlags.TemplateLiteral)) {
    const { texts, types } = type as ts.TemplateLiteralType;
    return `\`${texts.map((text, index) => text + (types[index] ? `\${${print(types[index])}}` : '')).join('')}\``;
  }
  if (depth > DEEPEST) return 'any';
  if (checker.isArrayType(type)) return printArray(type as ts.TypeReference, print);
  if (checker.isTupleType(type)) return printTuple(type as ts.TupleTypeReference, print);
  const named = printByName(type, words, print);
  if (named !== undefined) return named;
  if (type.isIntersection()) return type.types.map((piece) => printType(piece, words, depth)).join(' & ');
  return is(type, ts.TypeFlags.Object) ? printObject(type, words, depth) : 'any';
}

function printUnion(type: ts.UnionType, words: Vocabulary, depth: number): string {
  const parts = type.types.map((part) => printType(part, words, depth));
  const hasBoolean = parts.includes('true') && parts.includes('false');
  const text = unique(parts.map((part) => (hasBoolean ? part.replace(/^(true|false)$/, 'boolean') : part))).join(' | ');
  return text.length > LONGEST_INNER_UNION && depth > 0 ? 'any' : text;
}

function printArray(type: ts.TypeReference, print: Print): string {
  const element = print(checkerOf(type).getTypeArguments(type)[0]!);
  const array = /^[\w.]+$/.test(element) ? `${element}[]` : `(${element})[]`;
  return type.symbol.name === 'ReadonlyArray' ? `readonly ${array}` : array;
}

function printTuple(type: ts.TupleTypeReference, print: Print): string {
  const elements = elementsOf(type, checkerOf(type)).map((element, index) => {
    const flags = type.target.elementFlags[index]!;
    if (flags & ts.ElementFlags.Variable) return `...(${print(element)})[]`;
    return flags & ts.ElementFlags.Optional ? `(${print(element)})?` : print(element);
  });
  return `${type.target.readonly ? 'readonly ' : ''}[${elements.join(', ')}]`;
}

/** Undefined if the type has no name that a consumer can use. */
function printByName(type: ts.Type, words: Vocabulary, print: Print): string | undefined {
  const checker = checkerOf(type);
  const nameOf = (symbol: ts.Symbol): string | undefined => {
    const isGlobal = checker.resolveName(symbol.name, undefined, ts.SymbolFlags.Type, false) === symbol;
    if (isGlobal) return symbol.name;
    return words.spellsOut && !isClass(type) ? undefined : words.nameOf(symbol);
  };
  for (const { symbol, args } of namesOf(type, checker)) {
    const name = nameOf(symbol);
    if (name) return args.length > 0 ? `${name}<${args.map(print).join(', ')}>` : name;
  }
  return undefined;
}

function printObject(type: ts.Type, words: Vocabulary, depth: number): string {
  const checker = checkerOf(type);
  const print = (inner: ts.Type): string => (depth < 2 ? printType(inner, words, depth + 1) : 'any');
  const [called] = type.getCallSignatures();
  const signature = called ?? type.getConstructSignatures()[0];
  if (signature) {
    const { list, fewest } = parametersOf(signature, checker);
    const parameters = list.slice(0, fewest).map((parameter, index) => `p${index + 1}: ${print(parameter.type)}`);
    return `(${called ? '' : 'new '}(${parameters.join(', ')}) => ${print(signature.getReturnType())})`;
  }
  const all = checker
    .getPropertiesOfType(type)
    .filter((member) => visibilityOf(member) !== 'private' && !member.name.startsWith('__@'));
  const isSmall = all.length <= MOST_MEMBERS_IN_FULL;
  const kept = isSmall ? all : all.filter((member) => !isOptional(member));
  const members = kept.map((member) => {
    const value = checker.getTypeOfSymbol(member);
    const isBrief = isSmall || partsOf(value).every((part) => literalOf(part));
    return `${propertyKey(member.name)}${isOptional(member) ? '?' : ''}: ${isBrief ? print(value) : 'any'}`;
  });
  const indexes = checker
    .getIndexInfosOfType(type)
    .map((info) => `[key: ${printType(info.keyType, words)}]: ${print(info.type)}`);
  return members.length > MOST_MEMBERS ? 'object' : `{ ${[...members, ...indexes].join('; ')} }`;
}
