// Finds what a piece of code refers to: names from the top of its file, other modules, and properties.
import { getOrInsert } from '@oguard/util';
import { child, children, type Node } from '../parse.ts';
import { isErased, isFunction, TYPE_FIELDS } from '../views.ts';
import {
  eachChild,
  fixedText,
  isRequire,
  keyOf,
  namesDeclaredBy,
  namesInPattern,
  plainPicks,
  splitChain,
  unwrapped,
  useOf,
} from './bindings.ts';
import type { Use } from './parts.ts';

/** What the readers of one file's parts share. */
export interface FileFacts {
  source: string;
  /** It is a test or a helper of tests. */
  isOfTests: boolean;
  /** The names that are declared at its top. */
  declared: ReadonlySet<string>;
  /** What JSX may be compiled to. */
  jsxNames: string[];
  noteLoad(specifier: string, offset: number): void;
  /** Code in it may use names that it does not spell, as `eval` and decorators do. */
  isUnreadable: boolean;
}

const LIKE_A_NAME = /^[\w$~]{1,60}$/;
const LIKE_AN_INDEX = /^([ijn]|\w*([iI]ndex|[iI]dx))$/;
const LISTS_PROPERTIES = /^(getOwnPropertyNames|getOwnPropertyDescriptors|ownKeys)$/;
/** Given an object and a key, these touch only that property. */
const SPIES = /^((vi|vitest|jest)\.spyOn|sinon\.(spy|stub)|(t\.)?mock\.method)$/;
const DEFINES = /^(Object|Reflect)\.defineProperty$/;

interface Found {
  late: Map<string, Use>;
  mentions: Set<string>;
}

export class References {
  readonly early = new Map<string, Use>();
  readonly late = new Map<string, Use>();
  readonly mentions = new Set<string>();
  /** By the name of the function that they are given to. */
  readonly callbacks = new Map<string, Found>();
  readonly bodies: Node[] = [];
  usesThis = false;
  loadsAnything = false;
  private computesMethod = false;
  /** Variables that hold a property with a computed name, and variables that are called. */
  private readonly lookedUp = new Set<string>();
  private readonly called = new Set<string>();
  private readonly scopes: string[][] = [];
  private depth = 0;
  /** Where finds go: to a callback while one is read. */
  private found: Found = this;

  /** `leftOut` are nodes that belong to other parts. `shadowed` are the variables of the functions around the code. */
  constructor(
    private readonly file: FileFacts,
    private readonly leftOut: ReadonlySet<Node>,
    shadowed: string[] = [],
  ) {
    this.scopes.push(shadowed);
  }

  get callsAnyMethod(): boolean {
    return this.computesMethod || [...this.lookedUp].some((name) => this.called.has(name));
  }

  read(node: Node | undefined): void {
    if (!node || this.leftOut.has(node)) return;
    switch (node.type) {
      case 'Identifier':
        if ((node.decorators as Node[] | undefined)?.length || node.name === 'eval') this.file.isUnreadable = true;
        return this.note({ path: [node.name as string] });
      case 'Literal':
        return;
      case 'ArrayExpression':
        this.readTexts(children(node, 'elements'));
        return this.readBelow(node);
      case 'MemberExpression':
        return this.readMember(node);
      case 'CallExpression':
      case 'NewExpression':
        return this.readCall(node);
      case 'ExpressionStatement':
        // `defineProperty` gives its object back, so only a statement is sure to drop it.
        if (!this.readTouch(child(node, 'expression')!, DEFINES)) this.readBelow(node);
        return;
      case 'ImportExpression':
        return this.readLoad(node, child(node, 'source'), []);
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return this.readFunction(node);
      case 'BlockStatement':
        return this.inScopeOf(children(node, 'body'), node);
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
        return this.inScopeOf([child(node, 'init') ?? child(node, 'left') ?? []].flat(), node);
      case 'VariableDeclarator':
        return this.readVariable(node);
      case 'AssignmentExpression':
        return this.readAssignment(node);
      case 'ObjectPattern':
        return this.readPattern(node);
      case 'BinaryExpression':
      case 'SwitchCase':
        // A property that is only compared is not called.
        return eachChild(node, (inner) => (inner.type === 'MemberExpression' ? this.readMember(inner, false) : this.read(inner)));
      case 'JSXOpeningElement':
      case 'JSXOpeningFragment':
        return this.readElement(node);
      case 'TSEnumMember':
        return this.read(child(node, 'initializer'));
      case 'ThisExpression':
        this.usesThis = true;
        return;
      case 'Decorator':
      case 'WithStatement':
        this.file.isUnreadable = true;
        return;
      default:
        if (!((node.type.startsWith('TS') || node.declare) && isErased(node))) this.readBelow(node);
    }
  }

  private readBelow(node: Node): void {
    eachChild(node, (inner, field) => {
      if (!TYPE_FIELDS.has(field) && field !== 'label' && (field !== 'key' || node.computed)) this.read(inner);
    });
  }

  private note(use: Use): void {
    if (use.from === undefined && !this.isFromTop(use.path[0]!)) return;
    (this.depth === 0 ? this.early : this.found.late).set(`${use.from} ${use.path.join(' ')}`, use);
  }

  private isFromTop(name: string): boolean {
    return this.file.declared.has(name) && !this.scopes.some((scope) => scope.includes(name));
  }

  /** A string may be handed to something that calls the method of that name. */
  private readTexts(nodes: Node[]): void {
    for (const text of nodes.map((node) => fixedText(unwrapped(node)) ?? ''))
      if (LIKE_A_NAME.test(text)) this.found.mentions.add(text);
  }

  private readMember(node: Node, mayBeCalled = true): void {
    const { root, keys } = splitChain(node);
    for (const key of mayBeCalled ? keys : keys.slice(0, -1)) this.found.mentions.add(key);
    if (root === node) {
      const key = unwrapped(child(node, 'property'))!;
      const isBuilt = key.type === 'TemplateLiteral' || (key.operator === '+' && /['"`]/.test(this.textOf(key)));
      if (mayBeCalled && (isBuilt || (unwrapped(child(node, 'object'))!.type === 'ThisExpression' && isLookup(node))))
        this.computesMethod = true;
      this.readBelow(node);
    } else if (isRequire(root)) this.readLoad(root!, children(root, 'arguments')[0], keys);
    else if (awaitedImport(root)) this.readLoad(awaitedImport(root)!, child(awaitedImport(root), 'source'), keys);
    else if (root!.type === 'Identifier') this.note(useOf(node)!);
    else this.read(root);
  }

  private readCall(node: Node): void {
    const [first] = children(node, 'arguments');
    if (isRequire(node)) return this.readLoad(node, first, []);
    if (this.readTouch(node, SPIES)) return;
    this.readTexts(children(node, 'arguments'));
    const isReflected = useOf(child(node, 'callee'))?.path.join('.') === 'Reflect.apply' && first !== undefined;
    const { root, keys } = splitChain(isReflected ? first : child(node, 'callee'));
    const last = keys.at(-1) ?? '';
    if (keys.length === 0 || (keys.length === 1 && /^(call|apply|bind)$/.test(last))) {
      if (root!.type === 'Identifier') this.called.add(root!.name as string);
      if (node.type === 'CallExpression' && mayBeLookup(root)) this.computesMethod = true;
    }
    const listsMethods = LISTS_PROPERTIES.test(last) && first !== undefined && /proto/i.test(this.textOf(first));
    if (listsMethods || (root!.name === 'Function' && keys.length === 0)) this.computesMethod = true;
    if (!this.readCallback(node)) this.readBelow(node);
  }

  /** Takes a call such as `vi.spyOn(lib, 'add')` as a use of `lib.add`. False for any other expression. */
  private readTouch(call: Node, callees: RegExp): boolean {
    if (call.type !== 'CallExpression') return false;
    const [object, name, ...rest] = children(call, 'arguments');
    const key = fixedText(name);
    const whole = key === undefined ? undefined : useOf(object);
    if (!whole || whole.from !== undefined || !callees.test(useOf(child(call, 'callee'))?.path.join('.') ?? '')) return false;
    const path = [...whole.path, key!];
    for (const each of path.slice(1)) this.found.mentions.add(each);
    this.note({ path });
    for (const each of [child(call, 'callee'), ...rest]) this.read(each);
    return true;
  }

  /** A test of types may hand its code to a helper that never calls it. False for a call of any other form. */
  private readCallback(call: Node): boolean {
    const [callee, given] = [child(call, 'callee')!, children(call, 'arguments')];
    if (!this.file.isOfTests || this.found !== this || given.length !== 1 || !isFunction(given[0]!)) return false;
    if (callee.type !== 'Identifier' || !this.isFromTop(callee.name as string)) return false;
    this.read(callee);
    this.found = getOrInsert(this.callbacks, callee.name as string, () => ({ late: new Map(), mentions: new Set() }));
    this.read(given[0]);
    this.found = this;
    return true;
  }

  private readLoad(node: Node, source: Node | undefined, path: string[]): void {
    const from = fixedText(source);
    if (from === undefined) {
      this.loadsAnything = true;
      return this.read(source);
    }
    this.file.noteLoad(from, node.start);
    this.note({ from, path });
  }

  private readFunction(node: Node): void {
    if (this.depth === 0) this.bodies.push(node.body as Node);
    this.depth++;
    this.scopes.push(children(node, 'params').flatMap(namesInPattern));
    eachChild(node, (inner, field) => {
      if (field === 'params' || field === 'body') this.read(inner);
    });
    this.scopes.pop();
    this.depth--;
  }

  /** Outside every function, a `var` in a block belongs to the top of the file. */
  private inScopeOf(statements: Node[], node: Node): void {
    this.scopes.push(statements.filter(({ kind }) => kind !== 'var' || this.depth > 0).flatMap(namesDeclaredBy));
    this.readBelow(node);
    this.scopes.pop();
  }

  private readVariable(node: Node): void {
    const [id, value] = [child(node, 'id')!, child(node, 'init')];
    if (mayBeLookup(value)) this.lookedUp.add(id.name as string);
    const [picks, whole] = [plainPicks(id), useOf(value)];
    const loaded = awaitedImport(value);
    if (loaded && picks?.length) {
      for (const [, key] of picks) {
        this.found.mentions.add(key);
        this.readLoad(loaded, child(loaded, 'source'), [key]);
      }
      return;
    }
    if (!picks || !whole) return this.readBelow(node);
    const { root, keys } = splitChain(value);
    if (whole.from !== undefined) this.file.noteLoad(whole.from, root!.start);
    for (const key of keys) this.found.mentions.add(key);
    for (const [, key] of picks) {
      this.found.mentions.add(key);
      this.note({ ...whole, path: [...whole.path, key] });
    }
  }

  private readAssignment(node: Node): void {
    const [target, value] = [unwrapped(child(node, 'left'))!, child(node, 'right')];
    if (target.type === 'Identifier' && mayBeLookup(value)) this.lookedUp.add(target.name as string);
    if (target.type !== 'MemberExpression' || node.operator !== '=') return this.readBelow(node);
    // `this.save = this.save.bind(this)` calls nothing, and passes the method on under its own name.
    if (this.textOf(value!) === `this.${keyOf(target)}.bind(this)` && child(target, 'object')!.type === 'ThisExpression') return;
    this.readMember(target, false);
    this.read(value);
  }

  private readPattern(node: Node): void {
    for (const property of children(node, 'properties').filter(({ type }) => type === 'Property')) {
      const key = keyOf(property);
      if (key !== undefined) this.found.mentions.add(key);
      else for (const name of namesInPattern(property)) this.lookedUp.add(name);
    }
    this.readBelow(node);
  }

  private readElement(node: Node): void {
    const name = child(node, 'name');
    const path = name ? this.textOf(name).split('.') : [];
    if (path.length > 1 || /^[^a-z]/.test(path[0] ?? '')) this.note({ path });
    for (const key of path.slice(1)) this.found.mentions.add(key);
    for (const each of this.file.jsxNames) this.note({ path: [each] });
    for (const attribute of children(node, 'attributes')) this.read(attribute);
  }

  private textOf({ start, end }: Node): string {
    return this.file.source.slice(start, end);
  }
}

/** For `await import(path)`, the import. */
function awaitedImport(written: Node | undefined): Node | undefined {
  const node = unwrapped(written);
  const awaited = node?.type === 'AwaitExpression' ? child(node, 'argument') : undefined;
  return awaited?.type === 'ImportExpression' ? awaited : undefined;
}

/** `a[key]`, where the key may be a method's name. */
function isLookup(node: Node): boolean {
  if (node.type !== 'MemberExpression' || keyOf(node) !== undefined) return false;
  const key = unwrapped(child(node, 'property'))!;
  if (key.type === 'Identifier') return !LIKE_AN_INDEX.test(key.name as string);
  return key.type !== 'UpdateExpression' && key.operator !== '-' && useOf(key)?.path[0] !== 'Symbol';
}

export function mayBeLookup(written: Node | undefined): boolean {
  const node = unwrapped(written);
  if (node?.type === 'LogicalExpression') return mayBeLookup(child(node, 'left')) || mayBeLookup(child(node, 'right'));
  if (node?.type === 'ConditionalExpression')
    return mayBeLookup(child(node, 'consequent')) || mayBeLookup(child(node, 'alternate'));
  if (node?.type !== 'CallExpression') return node !== undefined && isLookup(node);
  const { root, keys } = splitChain(child(node, 'callee'));
  return keys.join('.') === 'bind' ? mayBeLookup(root) : root!.name === 'Reflect' && keys[0] === 'get';
}
