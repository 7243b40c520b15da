// Makes the parts of one file from the values that it declares.
import { digest } from '@oguard/util';
import { placeAt } from '../../execution/spans.ts';
import { child, children, type Node, type Parsed } from '../parse.ts';
import { isErased, isFunction } from '../views.ts';
import { keyOf, splitChain, unwrapped, useOf } from './bindings.ts';
import { conductOf, conductOfCalling, type Surroundings } from './conduct.ts';
import { methodsAssignedIn, methodsOfClass, type Method } from './methods.ts';
import type { Conduct, Part, Use } from './parts.ts';
import { mayBeLookup, References, type FileFacts } from './references.ts';

/** What a part is called. */
export type Naming = Pick<Part, 'name' | 'key'>;

export interface BuilderSetting extends FileFacts, Surroundings {
  lineAt: Parsed['lineAt'];
  /** The interfaces that the repository declares itself, as far as this file shows. */
  ownTypes: ReadonlySet<string>;
}

/** A larger object is one table. */
const MOST_KEYS = 200;
const NOTHING: ReadonlySet<Node> = new Set();

export const isClass = (node: Node | undefined): boolean => node?.type === 'ClassDeclaration' || node?.type === 'ClassExpression';

const joined = (all: Conduct[]): Conduct => ({
  calls: all.flatMap(({ calls }) => calls),
  ...(all.some(({ acts }) => acts) && { acts: true }),
});

export class PartBuilder {
  readonly parts: Part[] = [];
  /** Some function outside a class uses `this`, which may be the object that holds it. */
  usesThis = false;
  private readonly lineStarts: number[];

  constructor(private readonly file: BuilderSetting) {
    this.lineStarts = [0, ...Array.from(file.source.matchAll(/\n/g), (end) => end.index + 1)];
  }

  addAlias(naming: Naming, alias: Use, mentions: string[] = []): void {
    this.parts.push({ ...naming, digest: short(alias), alias, early: [], late: [], mentions, bodies: [] });
  }

  /** A statement that runs on import, whatever it does. */
  addStatement(naming: Naming, node: Node, furtherUses: Use[] = []): void {
    const part = this.add(naming, [node]);
    part.onImport = { acts: true, calls: [] };
    part.early.push(...furtherUses);
  }

  /** `isFixed` is false for a variable that may be given another value. */
  addValue(naming: Naming, written: Node | undefined, isFixed: boolean): void {
    const value = unwrapped(written);
    const alias = useOf(value);
    if (!value) this.add(naming, []);
    else if (alias && (alias.from !== undefined || this.file.declared.has(alias.path[0]!))) {
      const { root, keys } = splitChain(value);
      if (alias.from !== undefined) this.file.noteLoad(alias.from, root!.start);
      this.addAlias(naming, alias, keys);
    } else if (isClass(value)) this.addClass(naming, value, isFixed);
    else if (value.type === 'ObjectExpression' && naming.key === undefined && isSplit(value)) this.addObject(naming.name, value);
    else {
      const part = this.addWithMethods(naming, [value], methodsAssignedIn(value));
      // Another part may call what this one looks up.
      if (mayBeLookup(value)) part.callsAnyMethod = true;
      if (!isFunction(value)) return this.setOnImport(part, [value]);
      part.isFunction = true;
      if (isFixed && this.file.isOfTests && this.ignoresArgument(value)) part.ignoresArgument = true;
      if (isFixed) part.whenCalled = this.file.vouched.has(value.start) ? { calls: [] } : conductOfCalling(value, this.file);
    }
  }

  /** Code with no shape that is followed further, such as an enum or a pattern. */
  addWhole(naming: Naming, nodes: Node[]): void {
    this.setOnImport(this.add(naming, nodes), nodes);
  }

  /** A value that is set on a function or a class, or on its prototype. */
  addWrite(naming: Naming, keys: string[], value: Node): void {
    this.setOnImport(this.add(naming, [value], { also: keys }), [value]);
  }

  private ignoresArgument(fn: Node): boolean {
    const [first, ...rest] = children(fn, 'params');
    if (rest.length > 0 || (first && (first.type !== 'Identifier' || first.name === 'this'))) return false;
    const { start, end } = fn.body as Node;
    const body = this.file.source.slice(start, end);
    return !body.includes('arguments') && !(first && body.includes(first.name as string));
  }

  private addObject(name: string, object: Node): void {
    this.add({ name }, []);
    for (const property of children(object, 'properties')) {
      const key = property.type === 'Property' ? keyOf(property) : undefined;
      const spread = property.type === 'SpreadElement' ? child(property, 'argument') : undefined;
      if (key !== undefined && property.kind === 'init') this.addValue({ name, key }, child(property, 'value'), false);
      else if (useOf(spread)?.from !== undefined) this.addValue({ name }, spread, false);
      else this.addWhole({ name }, [property]);
    }
  }

  private addClass(naming: Naming, node: Node, isFixed: boolean): void {
    const superClass = child(node, 'superClass');
    const base = useOf(superClass);
    const isError = base !== undefined && base.path[0]!.endsWith('Error') && !this.file.declared.has(base.path[0]!);
    // A package calls the methods of a class that is built on its own class or interface.
    const isOwn =
      (!superClass || base !== undefined) &&
      children(node, 'implements').every((each) => this.file.ownTypes.has(useOf(child(each, 'expression'))?.path[0] ?? ''));
    const methods = isOwn ? methodsOfClass(node) : [];
    const members = children(child(node, 'body'), 'body').filter((member) => !isErased(member));
    const { usesThis } = this;
    const held = [...children(node, 'decorators'), ...(superClass ? [superClass] : []), ...members];
    const part = this.addWithMethods(naming, held, methods, child(node, 'id')?.name);
    this.usesThis = usesThis;
    if (superClass && !isError) part.base = base ?? { path: [] };

    const isField = (member: Node): boolean =>
      member.type !== 'MethodDefinition' && member.type !== 'StaticBlock' && !member.static;
    const keys = members.flatMap((member) => (member.computed && isField(member) ? [child(member, 'key')!] : []));
    this.setOnImport(part, [...held.filter((each) => each === superClass || !isField(each)), ...keys]);
    if (!isFixed) return;
    const constructor = members.find(({ kind }) => kind === 'constructor');
    part.whenCalled = joined([
      conductOf(members.filter(isField), this.file),
      ...(constructor ? [conductOfCalling(child(constructor, 'value')!, this.file, true)] : []),
      { calls: part.base ? [part.base] : [] },
    ]);
  }

  private addWithMethods(naming: Naming, nodes: Node[], methods: Method[], ownName?: unknown): Part {
    const owner = this.parts.length;
    const listed = methods.filter(({ isListed }) => isListed).map(({ name }) => name);
    const part = this.add(naming, nodes, { leftOut: new Set(methods.map(({ node }) => node)), also: [ownName, listed] });
    for (const { name, node, value, shadowed } of methods)
      Object.assign(this.add(naming, [value], { shadowed, also: node.static }), { method: { name, owner }, isFunction: true });
    return part;
  }

  private setOnImport(part: Part, nodes: Node[]): void {
    const { needsHost, ...conduct } = conductOf(nodes, this.file);
    if (needsHost) part.needsHost = true;
    if (conduct.acts || conduct.calls.length > 0) part.onImport = conduct;
  }

  /** `also` is digested with the text. */
  private add(
    naming: Naming,
    nodes: Node[],
    how: { leftOut?: ReadonlySet<Node>; shadowed?: string[]; also?: unknown } = {},
  ): Part {
    const { leftOut = NOTHING, shadowed, also } = how;
    const references = new References(this.file, leftOut, shadowed);
    for (const node of nodes) references.read(node);
    this.usesThis ||= references.usesThis;
    const texts = nodes.filter((node) => !leftOut.has(node)).map((node) => this.textWithout(node, leftOut));
    // In a method, `async` and `*` stand before the text of its function.
    const manners = nodes.filter(isFunction).map((fn) => [fn.async, fn.generator]);
    const callbacks = Array.from(references.callbacks, ([to, { late, mentions }]) => ({
      to,
      late: [...late.values()],
      mentions: [...mentions],
    }));
    const part: Part = {
      ...naming,
      // With the same text, a name may have lost its declaration.
      digest: short([texts, manners, also, [...references.early.keys(), ...references.late.keys()], callbacks]),
      early: [...references.early.values()],
      late: [...references.late.values()],
      mentions: [...references.mentions],
      bodies: references.bodies.map(({ start, end }) => [this.place(start), this.place(end - 1)]),
      ...(callbacks.length > 0 && { callbacks }),
      ...(references.callsAnyMethod && { callsAnyMethod: true }),
      ...(references.usesThis && { usesThis: true }),
      ...(references.loadsAnything && { loadsAnything: true }),
    };
    this.parts.push(part);
    return part;
  }

  private textWithout({ start, end }: Node, holes: ReadonlySet<Node>): string {
    let [text, from] = ['', start];
    for (const hole of holes) {
      if (hole.start < from || hole.end > end) continue;
      text += this.file.source.slice(from, hole.start);
      from = hole.end;
    }
    return text + this.file.source.slice(from, end);
  }

  private place(offset: number): number {
    const line = this.file.lineAt(offset) - 1;
    return placeAt(line, offset - this.lineStarts[line]!);
  }
}

const short = (value: unknown): string => digest(value).slice(0, 12);

function isSplit(object: Node): boolean {
  const properties = children(object, 'properties');
  return properties.length <= MOST_KEYS && properties.every((each) => each.type !== 'Property' || keyOf(each) !== '__proto__');
}
