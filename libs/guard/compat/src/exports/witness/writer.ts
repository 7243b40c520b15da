// Writes a witness: consumer code that should compile before the change and fail after it.
import ts from 'typescript';
import { consumerHeader } from '../compiler/side.ts';
import {
  atomOf,
  checkerOf,
  constraintOf,
  enumOf,
  is,
  isNullish,
  isOptional,
  keyOf,
  literalOf,
  namesOf,
  partsOf,
  primitiveOf,
  typeParametersOf,
} from '../relate/kinds.ts';
import { parametersOf, type Call } from '../relate/parameters.ts';
import type { Surface } from '../surface/exports.ts';
import { printType, propertyKey, type Vocabulary } from './printer.ts';

/**
 * Tried in this order. `plain` passes `any` wherever it can. `typed` gives arguments and type arguments real types.
 * `spelled` also avoids the package's own type names, and `coarse` expects no more of an object than that it is one.
 */
export const STYLES = ['plain', 'typed', 'spelled', 'coarse'] as const;

/** An entry point of the baseline, as one kind of consumer sees it. */
export interface Subject {
  specifier: string;
  view: string;
  checker: ts.TypeChecker;
  surface: Surface;
  /** The exports that are still there, by their declarations. */
  names: ReadonlyMap<ts.Symbol, string>;
}

interface CallOptions {
  count?: number;
  at?: [index: number, argument: () => string];
  typeArguments?: string;
}

/** The name that stands for what `export =` assigns. */
export const ASSIGNED = 'export=';

const SAMPLES: Record<string, string> = { string: '"text"', number: '1', bigint: '1n', null: 'null', undefined: 'undefined' };
const RESERVED = new Set(
  `default null undefined void any never unknown string number boolean object symbol bigint function class enum new delete
  catch in instanceof typeof if for do with switch try throw true false return await import export`.split(/\s+/),
);

/** Writes one witness: a few lines of consumer code, with the imports and declarations that they turn out to need. */
export class Writer {
  private readonly imports = new Map<string, string>();
  private readonly declared = new Map<string, string>();
  private readonly locals = new Set<string>();
  private readonly words: Vocabulary;

  constructor(
    private readonly subject: Subject,
    private readonly style: (typeof STYLES)[number],
  ) {
    const nameOf = (symbol: ts.Symbol): string | undefined => {
      const name = subject.names.get(symbol);
      return name && this.exported(name);
    };
    this.words = { nameOf, standIns: new Map(), spellsOut: style === 'spelled' || style === 'coarse' };
  }

  finish(body: string): string {
    const isUsed = (name: string, text: string): boolean => text.split(/[^\w$]+/).includes(name);
    const declarations = [...this.declared]
      .filter(([name]) => isUsed(name, body))
      .map(([name, type]) => `declare const ${name}: ${type};`);
    const code = [...declarations, body].join('\n');
    const from = JSON.stringify(this.subject.specifier);
    const used = [...this.imports].filter(([, local]) => isUsed(local, code));
    const named = used
      .filter(([name]) => name !== ASSIGNED)
      .map(([name, local]) => (name === local ? name : `${propertyKey(name)} as ${local}`));
    const whole = used.filter(([name]) => name === ASSIGNED).map(([, local]) => `import ${local} = require(${from});\n`);
    return `${consumerHeader(this.subject.view)}${whole.join('')}${named.length > 0 ? `import { ${named.join(', ')} } from ${from};\n` : ''}${code}`;
  }

  /** A name that nothing else in the witness has. */
  local(stem: string): string {
    let name = stem;
    for (let count = 2; this.locals.has(name) || this.subject.surface.exports.has(name); count++) name = `${stem}${count}`;
    this.locals.add(name);
    return name;
  }

  /** An export, by its dotted name. */
  exported(name: string): string {
    const { exports, assigned } = this.subject.surface;
    const path = exports.get(name)?.path ?? [name];
    const [head, ...rest] = assigned && name !== ASSIGNED ? [ASSIGNED, ...path] : path;
    if (!this.imports.has(head!))
      this.imports.set(head!, propertyKey(head!) === head && !RESERVED.has(head) ? head : this.local('api'));
    return rest.reduce((expression, key) => this.member(expression, key), this.imports.get(head!)!);
  }

  /** An exported type, with the arguments that it cannot do without. */
  exportedType(name: string): string {
    const { surface, checker } = this.subject;
    const symbol = surface.exports.get(name)?.symbol ?? surface.assigned!;
    return this.exported(name) + this.typeArguments(typeParametersOf(symbol, checker));
  }

  declare(stem: string, type: string): string {
    const name = this.local(stem);
    this.declared.set(name, type);
    return name;
  }

  get anything(): string {
    return [...this.declared].find(([, type]) => type === 'any')?.[0] ?? this.declare('anything', 'any');
  }

  /** A value that has just this type. */
  exactly(type: ts.Type, named = false): string {
    const text = printType(type, this.words);
    const isWritten = literalOf(type) !== undefined || (isNullish(type) && text !== 'void');
    return isWritten && !named ? text : this.declare('given', text);
  }

  /** Some value that passes for this type. */
  sample(type: ts.Type): string {
    const part = partsOf(type).find((each) => !isNullish(each)) ?? type;
    if (literalOf(part) && !enumOf(part)) return literalOf(part)!;
    const known = Object.hasOwn(SAMPLES, atomOf(part) ?? '') ? SAMPLES[atomOf(part)!] : undefined;
    if (known ?? (this.style === 'plain' && !literalOf(part))) return known ?? this.anything;
    return printType(part, this.words) === 'any' ? this.anything : this.exactly(part);
  }

  /** The type of a value that `exactly` or `object` gave. */
  typeOfValue(value: string): string {
    return (
      this.declared.get(value) ??
      (value.startsWith('{') ? value.replace(/\b(anything|given)\d*\b/g, (name) => this.declared.get(name) ?? name) : value)
    );
  }

  /** A statement that counts on a value having this type. */
  keep(expression: string, type: ts.Type): string {
    const coarse = (part: ts.Type): string =>
      isNullish(part)
        ? printType(part, this.words)
        : (primitiveOf(part) ?? (is(part, ts.TypeFlags.Instantiable) ? '{}' : 'object'));
    const text =
      this.style === 'coarse' ? [...new Set(partsOf(type).map(coarse))].join(' | ') || 'never' : printType(type, this.words);
    return `const ${this.local('kept')}: ${text} = ${expression};`;
  }

  member(expression: string, member: ts.Symbol | string): string {
    const key = typeof member === 'string' ? propertyKey(member) : this.key(member);
    return key.startsWith('[') ? expression + key : /^["\d]/.test(key) ? `${expression}[${key}]` : `${expression}.${key}`;
  }

  /** An object literal with what the type requires. */
  object(type: ts.Type, options: { with?: [ts.Symbol, () => string]; without?: string; extra?: string }): string {
    const checker = checkerOf(type);
    const [chosen, value] = options.with ?? [];
    const required = checker.getPropertiesOfType(type).filter((member) => !isOptional(member) && member !== chosen);
    const extra = [...(chosen ? [`${this.key(chosen)}: ${value!()}`] : []), ...(options.extra ? [options.extra] : [])];
    const isCallable = type.getCallSignatures().length > 0;
    const hasName = namesOf(type, checker).some(({ symbol }) => this.subject.names.has(symbol));
    if (required.length > 8 && hasName && !this.words.spellsOut && !isCallable) {
      // Too many to list, so the rest is a value of the type as it was.
      const name = printType(type, this.words);
      const rest = this.declare('rest', options.without ? `Omit<${name}, ${JSON.stringify(options.without)}>` : name);
      return extra.length > 0 ? `{ ...${rest}, ${extra.join(', ')} }` : rest;
    }
    const literal = `{ ${[...required.map((member) => `${this.key(member)}: ${this.sample(checker.getTypeOfSymbol(member))}`), ...extra].join(', ')} }`;
    return isCallable ? `Object.assign(() => ${this.anything}, ${literal})` : literal.replace('{  }', '{}');
  }

  /** The first `count` type arguments; without a count, those that this style needs. */
  typeArguments(parameters: readonly ts.TypeParameter[], count?: number, [place, given]: [number?, string?] = []): string {
    const required = parameters.findLastIndex((parameter) => !parameter.getDefault()) + 1;
    const list = parameters.slice(0, count ?? (this.style === 'plain' ? required : undefined)).map((parameter, index) => {
      if (index === place || this.style === 'plain') return index === place ? given! : 'any';
      const limit = constraintOf(parameter, checkerOf(parameter));
      const printed = limit ? printType(limit, this.words) : `{ t${this.words.standIns.size + 1}: true }`;
      this.words.standIns.set(parameter.symbol, printed.length > 60 ? 'any' : printed);
      return this.words.standIns.get(parameter.symbol)!;
    });
    return list.length > 0 ? `<${list.join(', ')}>` : '';
  }

  call(callee: string, signature: ts.Signature, how: Call, options: CallOptions = {}): string {
    const { list, fewest } = parametersOf(signature, checkerOf(signature));
    const parameters = signature.typeParameters ?? [];
    const types = options.typeArguments ?? (this.style === 'plain' && how !== 'super' ? '' : this.typeArguments(parameters));
    const [place = -1, argument] = options.at ?? [];
    const length = options.count ?? Math.max(fewest, place + 1);
    const args = Array.from({ length }, (_, index) =>
      index === place ? argument!() : this.sample((list[index] ?? list.at(-1)!).type),
    );
    if (how !== 'super') return `${how === 'new' ? 'new ' : ''}${callee}${types}(${args.join(', ')})`;
    return `abstract class ${this.local('Derived')} extends ${callee}${types} { constructor() { super(${args.join(', ')}); } }`;
  }

  /** A function that names so many parameters, and may use the last. */
  callback(count: number, use?: (expression: string) => string): string {
    const names = Array.from({ length: count }, () => this.local('arg'));
    return `(${names.join(', ')}) => ${use ? `{ ${use(names.at(-1)!)} return ${this.anything}; }` : this.anything}`;
  }

  /** A subclass that implements these members and no others. */
  subclass(base: string, members: ts.Symbol[]): string {
    const fields = members.map((member) => ` ${this.key(member)} = ${this.anything};`);
    return `class ${this.local('Derived')} extends ${this.exportedType(base)} {${fields.join('')} }`;
  }

  private key(member: ts.Symbol): string {
    const name = /^\[(.*)\]$/.exec(member.name.startsWith('__@') ? keyOf(member) : '')?.[1];
    if (name === undefined) return propertyKey(member.name);
    return `[${this.subject.surface.exports.has(name) ? this.exported(name) : `Symbol.${name}`}]`;
  }
}
