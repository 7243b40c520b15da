// Tells code that only makes a value from code that may do more. What is not known to be harmless acts.
import { child, children, walk, type Node } from '../parse.ts';
import { isErased, isFunction, TYPE_FIELDS } from '../views.ts';
import { eachChild, isRequire, namesDeclaredBy, namesInPattern, splitChain, unwrapped, useOf } from './bindings.ts';
import type { NamedCall, Conduct } from './parts.ts';

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** Built in, and harmless to call, as are their functions. */
const QUIET_GLOBALS = words(`Array BigInt Boolean Date Error Intl JSON Map Math Number RangeError RegExp Set String Symbol
  TypeError TextDecoder TextEncoder URL URLSearchParams WeakMap WeakSet Float32Array Float64Array Int32Array Uint8Array
  Uint16Array Uint32Array encodeURIComponent isFinite isNaN parseFloat parseInt`);
const QUIET_ON_OBJECT = words('create entries fromEntries getOwnPropertyNames getPrototypeOf hasOwn is keys values');
/** These change their first argument. */
const WRITING_ON_OBJECT = words('assign defineProperty freeze seal');
/** Methods of strings, arrays and functions. */
const QUIET_METHODS = words(`at bind charAt charCodeAt concat endsWith flat includes indexOf join padEnd padStart repeat slice
  split startsWith substring toLowerCase toString toUpperCase trim`);
/** With the position of the function that each calls. */
const CALLBACKS = new Map([
  ...[...words('every filter find flatMap forEach map reduce some sort toSorted')].map((name) => [name, 0] as const),
  ...[...words('from replace replaceAll')].map((name) => [name, 1] as const),
]);
const WRITING_METHODS = words('add push reverse set sort unshift');
/** Reading one throws in some environments only. */
const BROWSER_GLOBALS = words('window document navigator location localStorage sessionStorage self');
const OTHER_BUILT_INS = words('Object undefined NaN Infinity');

export interface Surroundings {
  /** The names that are declared at the top of the file. */
  declared: ReadonlySet<string>;
  /** Where a call or a function starts that a comment declares free of side effects. */
  vouched: ReadonlySet<number>;
}

/** The conduct of evaluating some nodes. */
export function conductOf(nodes: Node[], around: Surroundings): Conduct & { needsHost: boolean } {
  const judge = new Judge(around, false);
  for (const node of nodes) judge.run(node);
  return { ...judge.conduct, needsHost: judge.needsHost };
}

/** The conduct of calling a function. A constructor may write to `this`. */
export function conductOfCalling(fn: Node, around: Surroundings, isConstructor = false): Conduct {
  const judge = new Judge(around, isConstructor);
  judge.enter(fn);
  return judge.conduct;
}

class Judge {
  readonly conduct: Conduct = { calls: [] };
  needsHost = false;
  /** The variables of the functions that were entered, and whether each only ever holds an object that they made. */
  private readonly locals = new Map<string, boolean>();

  constructor(
    private readonly around: Surroundings,
    private readonly ownsThis: boolean,
  ) {}

  enter(fn: Node): void {
    const declare = (name: string, isFresh: boolean): void => {
      this.locals.set(name, isFresh && (this.locals.get(name) ?? true));
    };
    walk(fn, (node) => {
      if (node.type === 'VariableDeclaration')
        for (const each of children(node, 'declarations'))
          for (const name of namesInPattern(child(each, 'id')))
            declare(name, node.kind === 'const' && child(each, 'id')!.type === 'Identifier' && isMade(child(each, 'init')));
      else if (node !== fn) for (const name of namesDeclaredBy(node)) declare(name, false);
      if (node !== fn) return !isFunction(node);
      for (const name of children(fn, 'params').flatMap(namesInPattern)) declare(name, false);
      return true;
    });
    for (const node of [...children(fn, 'params'), fn.body as Node]) this.run(node);
  }

  run(node: Node): void {
    if (isFunction(node) || isErased(node)) return;
    if (node.type === 'CallExpression' || node.type === 'NewExpression') return this.runCall(node);
    if (this.acts(node)) this.conduct.acts = true;
    this.needsHost ||= this.isOfHost(node);
    eachChild(node, (inner, field) => {
      const isName = field === 'id' ? inner.type === 'Identifier' : (field === 'key' || field === 'property') && !node.computed;
      if (!TYPE_FIELDS.has(field) && !isName) this.run(inner);
    });
  }

  private isOfHost(node: Node): boolean {
    if (node.type !== 'Identifier') return node.type.startsWith('JSX');
    const name = node.name as string;
    return this.isGlobal(name) && !QUIET_GLOBALS.has(name) && !OTHER_BUILT_INS.has(name);
  }

  private acts(node: Node): boolean {
    if (node.type === 'Identifier') return BROWSER_GLOBALS.has(node.name as string) && this.isGlobal(node.name as string);
    if (node.type === 'AssignmentExpression') return !this.mayWrite(child(node, 'left'));
    if (node.type === 'UpdateExpression' || node.operator === 'delete') return !this.mayWrite(child(node, 'argument'));
    if (node.type === 'ForInStatement' || node.type === 'ForOfStatement')
      return child(node, 'left')!.type !== 'VariableDeclaration';
    if (node.type === 'TaggedTemplateExpression') return useOf(child(node, 'tag'))?.path.join('.') !== 'String.raw';
    return /^(AwaitExpression|YieldExpression|ImportExpression|StaticBlock)$/.test(node.type);
  }

  private runCall(node: Node): void {
    const callee = unwrapped(child(node, 'callee'))!;
    const args = children(node, 'arguments');
    for (const each of [callee, ...args]) this.run(each);
    if (this.around.vouched.has(node.start)) {
      const named = this.named(callee);
      if (named) this.conduct.calls.push({ ...named, isPure: true });
    } else if (!this.isBuiltIn(node, callee, args)) this.call(callee);
  }

  /** Whether it is a harmless call of something built in. What that calls back is judged too. */
  private isBuiltIn(node: Node, callee: Node, args: Node[]): boolean {
    if (callee.type === 'Super') return this.ownsThis;
    if (isRequire(node)) return useOf(node) !== undefined;
    const { root, keys } = splitChain(callee);
    const name = root!.type === 'Identifier' && this.isGlobal(root!.name as string) ? (root!.name as string) : '';
    const method = keys.at(-1) ?? '';
    if (name === 'Object')
      return keys.length === 1 && (QUIET_ON_OBJECT.has(method) || (WRITING_ON_OBJECT.has(method) && this.isOwn(args[0])));
    const callback = CALLBACKS.get(method);
    if (args.some((each, index) => index !== callback && isFunction(unwrapped(each)!))) return false;
    const isQuiet = WRITING_METHODS.has(method)
      ? this.isOwn(child(callee, 'object'))
      : (QUIET_GLOBALS.has(name) && keys.length <= 1) ||
        QUIET_METHODS.has(method) ||
        (callback !== undefined && method !== 'from');
    const called = unwrapped(args[callback ?? -1]);
    const isText = callback === 1 && called?.type.endsWith('Literal');
    if (isQuiet && called && !isText && !QUIET_GLOBALS.has(called.name as string)) this.call(called);
    return isQuiet;
  }

  private call(callee: Node): void {
    if (isFunction(callee)) return this.enter(callee);
    const named = this.named(callee);
    if (named) this.conduct.calls.push(named);
    else this.conduct.acts = true;
  }

  private named(callee: Node): NamedCall | undefined {
    const use = useOf(callee);
    const name = use?.path[0] ?? '';
    return use?.from !== undefined || (this.around.declared.has(name) && !this.locals.has(name)) ? use : undefined;
  }

  private mayWrite(written: Node | undefined): boolean {
    const target = unwrapped(written)!;
    return target.type === 'MemberExpression' ? this.isOwn(child(target, 'object')) : this.isLocal(target);
  }

  /** An object that nothing else has seen yet. */
  private isOwn(written: Node | undefined): boolean {
    const node = unwrapped(written);
    if (node?.type === 'ThisExpression') return this.ownsThis;
    return node !== undefined && (isMade(node) || (this.isLocal(node) && this.locals.get(node.name as string)!));
  }

  /** Blocks are not told apart, so a name that the file has too may be the file's. */
  private isLocal({ type, name }: Node): boolean {
    return type === 'Identifier' && this.locals.has(name as string) && !this.around.declared.has(name as string);
  }

  private isGlobal(name: string): boolean {
    return !this.locals.has(name) && !this.around.declared.has(name);
  }
}

function isMade(written: Node | undefined): boolean {
  const node = unwrapped(written);
  if (!node) return false;
  const callee = useOf(child(node, 'callee'))?.path.join('.') ?? '';
  if (node.type === 'NewExpression') return QUIET_GLOBALS.has(callee);
  return node.type === 'ObjectExpression' || node.type === 'ArrayExpression' || isFunction(node) || callee === 'Object.create';
}
