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
  if (type.isUnion()) {
    const parts = unique(type.types.map((part) => printType(part, words, depth)));
    const whole = parts.includes('true') && parts.includes('false');
    const text = unique(parts.map((part) => (whole ? part.replace(/^(true|false)$/, 'boolean') : part))).join(' | ');
    return text.length > 300 && depth > 0 ? 'any' : text;
  }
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
  if (depth > 4) return 'any';
  if (checker.isArrayType(type)) {
    const element = print(checker.getTypeArguments(type as ts.TypeReference)[0]!);
    return `${type.symbol.name === 'ReadonlyArray' ? 'readonly ' : ''}${/^[\w.]+$/.test(element) ? element : `(${element})`}[]`;
  }
  if (checker.isTupleType(type)) {
    const { target } = type as ts.TupleTypeReference;
    const elements = elementsOf(type as ts.TupleTypeReference, checker).map((element, index) => {
      const flags = target.elementFlags[index]!;
      return flags & ts.ElementFlags.Variable
        ? `...(${print(element)})[]`
        : flags & ts.ElementFlags.Optional
          ? `(${print(element)})?`
          : print(element);
    });
    return `${target.readonly ? 'readonly ' : ''}[${elements.join(', ')}]`;
  }
  for (const { symbol, args } of namesOf(type, checker)) {
    const isGlobal = checker.resolveName(symbol.name, undefined, ts.SymbolFlags.Type, false) === symbol;
    const name = isGlobal ? symbol.name : words.spellsOut && !isClass(type) ? undefined : words.nameOf(symbol);
    if (name) return args.length > 0 ? `${name}<${args.map(print).join(', ')}>` : name;
  }
  if (type.isIntersection()) return type.types.map((piece) => printType(piece, words, depth)).join(' & ');
  return is(type, ts.TypeFlags.Object) ? printObject(type, words, depth) : 'any';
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
  const members = (all.length > 6 ? all.filter((member) => !isOptional(member)) : all).map((member) => {
    const value = checker.getTypeOfSymbol(member);
    const isBrief = all.length <= 6 || partsOf(value).every((part) => literalOf(part));
    return `${propertyKey(member.name)}${isOptional(member) ? '?' : ''}: ${isBrief ? print(value) : 'any'}`;
  });
  const indexes = checker
    .getIndexInfosOfType(type)
    .map((info) => `[key: ${printType(info.keyType, words)}]: ${print(info.type)}`);
  return members.length > 12 ? 'object' : `{ ${[...members, ...indexes].join('; ')} }`;
}
