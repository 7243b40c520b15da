// What a function's declared types allow, read by the compiler from TypeScript or JSDoc. Packages' types are not read.
import { join, sep } from 'node:path';
import type { Callable, ObjectValue, Value } from '@oguard/model';
import ts from 'typescript';
import { UNDEFINED } from '../values/capture.ts';
import type { Files } from './files.ts';

export interface Slot {
  name: string;
  domain: Domain;
  isOptional: boolean;
}

export interface Parameter extends Slot {
  isRest: boolean;
  /** Its default, if that is a literal. */
  sample: Value | undefined;
}

const { TypeFlags: Flags } = ts;
const DEEPEST_SAMPLE = 3;
const MOST_FILES = 150;

export class Domain {
  /** `unread`: a type is declared, but what it allows is not known. */
  readonly basis: 'typed' | 'untyped' | 'unread';
  /** It is declared as `unknown`, so even `null` will do. */
  readonly isUnknown: boolean;
  private readonly members: ts.Type[] = [];

  constructor(
    private readonly checker: ts.TypeChecker,
    declared: ts.Type | 'untyped' | 'unread',
  ) {
    const type = typeof declared === 'string' ? declared : this.bounded(declared);
    this.isUnknown = typeof declared !== 'string' && (declared.flags & Flags.Unknown) !== 0;
    this.basis = typeof type === 'string' ? type : 'typed';
    if (typeof type !== 'string') this.members = type.isUnion() ? type.types : [type];
  }

  /** The values that it lists, such as `'small'`, `true` and `null`. */
  get literals(): Value[] {
    return this.members.flatMap((type): Value[] => {
      if (type.isStringLiteral() || type.isNumberLiteral()) return [type.value];
      if (type.flags & Flags.BooleanLiteral) return [type === this.checker.getTrueType()];
      return type.flags & Flags.Null ? [null] : type.flags & Flags.Undefined ? [UNDEFINED] : [];
    });
  }

  get isTuple(): boolean {
    return this.members.some((type) => this.checker.isTupleType(type));
  }

  /** Whether any value of that type will do. An unread type may well list its strings, but seldom its numbers. */
  takesAny(type: 'string' | 'number'): boolean {
    if (this.basis !== 'typed') return this.basis === 'untyped' || type === 'number';
    return this.members.some(({ flags }) => flags & (type === 'string' ? Flags.String : Flags.Number));
  }

  item(index: number): Domain {
    const type = this.members.find((each) => this.checker.isArrayLikeType(each));
    const inTuple = type?.getProperty(String(index));
    return this.inner(inTuple ? this.checker.getTypeOfSymbol(inTuple) : type?.getNumberIndexType());
  }

  /** The fields of the member of a union that an object is, and the domain of any other field if there may be one. */
  fieldsOf({ fields }: ObjectValue): { slots: Slot[]; others: Domain | undefined } {
    const given = new Map(fields);
    const fits = ({ name, domain, isOptional }: Slot): boolean =>
      given.has(name) ? domain.members.length > 1 || domain.literals.every((each) => each === given.get(name)) : isOptional;
    const objects = this.members.filter(({ flags }) => flags & (Flags.Object | Flags.Intersection));
    const type = objects.length === 1 ? objects[0] : objects.find((each) => this.slotsOf(each).every(fits));
    const others = type?.getStringIndexType();
    return { slots: type ? this.slotsOf(type) : [], others: others && this.inner(others) };
  }

  /** The domain of what it does not describe, such as a field that its type lacks. */
  inner(type?: ts.Type): Domain {
    const isOpen = this.members.some(
      (each) => each.flags & (Flags.Object | Flags.NonPrimitive) && each.getProperties().length === 0,
    );
    return new Domain(this.checker, type ?? (this.basis === 'untyped' || isOpen ? 'untyped' : 'unread'));
  }

  /** One value of each member that is no literal, as far as one can be made. */
  samples(depth = 0): Value[] {
    const first = (domain: Domain): Value | undefined => [...domain.samples(depth + 1), ...domain.literals][0];
    return this.members.flatMap((type): Value[] => {
      if (type.flags & (Flags.String | Flags.Number)) return [type.flags & Flags.String ? 'a' : 2];
      if (depth >= DEEPEST_SAMPLE || !(type.flags & Flags.Object) || type.getCallSignatures().length > 0) return [];
      if (this.checker.isArrayType(type))
        return [[first(this.inner(type.getNumberIndexType()))].filter((each) => each !== undefined)];
      if (this.checker.isTupleType(type) || type.isClass()) return [];
      const required = this.slotsOf(type).filter(({ isOptional }) => !isOptional);
      const fields = required.map(({ name, domain }): [string, Value | undefined] => [name, first(domain)]);
      return fields.some(([, value]) => value === undefined) ? [] : [{ is: 'object', fields: fields as ObjectValue['fields'] }];
    });
  }

  private slotsOf(type: ts.Type): Slot[] {
    return type.getProperties().map((symbol) => ({
      name: symbol.name,
      domain: new Domain(this.checker, this.checker.getTypeOfSymbol(symbol)),
      isOptional: (symbol.flags & ts.SymbolFlags.Optional) !== 0,
    }));
  }

  private bounded(type: ts.Type): ts.Type | 'untyped' | 'unread' {
    if (type.flags & (Flags.Any | Flags.Unknown))
      return /^(any|unknown)$/.test(String(Reflect.get(type, 'intrinsicName'))) ? 'untyped' : 'unread';
    if (!(type.flags & Flags.Instantiable)) return type;
    if (!type.isTypeParameter()) return 'unread';
    const constraint = type.symbol.declarations?.find(ts.isTypeParameterDeclaration)?.constraint;
    return constraint ? this.bounded(this.checker.getTypeFromTypeNode(constraint)) : 'untyped';
  }
}

function literalOf(node: ts.Node | undefined): Value | undefined {
  if (node && (ts.isNumericLiteral(node) || ts.isStringLiteral(node)))
    return ts.isNumericLiteral(node) ? Number(node.text) : node.text;
  return node?.kind === ts.SyntaxKind.TrueKeyword || node?.kind === ts.SyntaxKind.FalseKeyword ? true : undefined;
}

/** The parameters of today's callables. */
export class Signatures {
  private readonly program: ts.Program;
  private readonly checker: ts.TypeChecker;

  constructor(
    private readonly files: Files,
    callables: Callable[],
  ) {
    const options = {
      allowJs: true,
      strict: true,
      noEmit: true,
      types: [],
      lib: ['lib.es5.d.ts'],
      target: ts.ScriptTarget.ES2022,
    };
    const roots = callables.map(({ address }) => join(files.root, address.path));
    const found = new Set<string>();
    const resolvedModule = (specifier: string, from: string): ts.ResolvedModuleFull | undefined => {
      const path = files.resolve(specifier, from) ?? files.resolve(`${specifier.replace(/\.js$/, '')}.d.ts`, from);
      const extension = /(\.d)?\.[cm]?[jt]sx?$/.exec(path ?? '')?.[0];
      if (!path || !extension || path.includes(`${sep}node_modules${sep}`) || (!found.has(path) && found.size >= MOST_FILES))
        return undefined;
      found.add(path);
      return { resolvedFileName: path, extension };
    };
    const host: ts.CompilerHost = {
      ...ts.createCompilerHost(options),
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
      fileExists: files.fileExists,
      readFile: files.readFile,
      getSourceFile: (path, version) => ts.createSourceFile(path, files.readFile(path) ?? '', version),
      resolveModuleNameLiterals: (literals, from) => literals.map(({ text }) => ({ resolvedModule: resolvedModule(text, from) })),
    };
    this.program = ts.createProgram(roots, options, host);
    this.checker = this.program.getTypeChecker();
  }

  /** Those of the callable, or of a later step on what it gives. `unread` is the domain of any other argument. */
  of({ address, end, isClass }: Callable, step: string | undefined): { parameters: Parameter[]; unread: Domain } {
    const find = (node: ts.Node): ts.Node | undefined => {
      if (node.end === end && (ts.isFunctionLike(node) || ts.isClassLike(node))) return node;
      return node.pos < end && end <= node.end ? ts.forEachChild(node, find) : undefined;
    };
    const node = find(this.program.getSourceFile(join(this.files.root, address.path))!);
    const symbol = node && (Reflect.get(node, 'symbol') as ts.Symbol | undefined);
    const type = symbol && this.checker.getTypeOfSymbol(symbol);
    let signatures =
      (isClass && type?.getConstructSignatures().length ? type.getConstructSignatures() : type?.getCallSignatures()) ?? [];
    if (step !== undefined) {
      const result = signatures[0] && this.checker.getAwaitedType(signatures[0].getReturnType());
      const member = result?.getProperty(step);
      signatures = (step === '' ? result : member && this.checker.getTypeOfSymbol(member))?.getCallSignatures() ?? [];
    }
    // Overloads tie one parameter to another.
    const parameters = signatures.length === 1 ? signatures[0]!.parameters.map((each) => this.parameterOf(each)) : [];
    const isUntyped = !/\.[cm]?tsx?$/.test(address.path) && signatures.length <= 1;
    return { parameters, unread: new Domain(this.checker, isUntyped ? 'untyped' : 'unread') };
  }

  private parameterOf(symbol: ts.Symbol): Parameter {
    const node = symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration) ? symbol.valueDeclaration : undefined;
    // In plain JavaScript, a default of `{}` or `[]` does not say what else callers pass.
    const isUndeclared =
      node?.initializer !== undefined &&
      ts.isIdentifier(node.name) &&
      (ts.isObjectLiteralExpression(node.initializer) || ts.isArrayLiteralExpression(node.initializer)) &&
      /\.[cm]?jsx?$/.test(node.getSourceFile().fileName) &&
      !ts.getJSDocType(node);
    const domain = new Domain(this.checker, isUndeclared ? 'untyped' : this.checker.getTypeOfSymbol(symbol));
    const isRest = node?.dotDotDotToken !== undefined;
    const isOptional = node?.initializer !== undefined || domain.literals.includes(UNDEFINED);
    return { name: symbol.name, domain, isOptional, isRest, sample: literalOf(node?.initializer) };
  }
}
