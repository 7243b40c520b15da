// The variables of a file through which one test may hand something to a later one.
import type { PartLink } from '@oguard/model';
import { child, children, dottedName, parseFile, walk, type Node } from '../syntax/parse.ts';
import { bare, isFunction } from '../syntax/scope.ts';
import { placeFinder } from './spans.ts';

/** Each is given by places in the file. No list of places stands for every test. */
export interface SharedVariable {
  kind: Exclude<PartLink['kind'], 'timer'>;
  /** Undefined for an import or a global. */
  declared: number | undefined;
  writes: number[] | undefined;
  reads: number[] | undefined;
}

interface Variable {
  /** The function that declares it, or the program. */
  owner: Node;
  declared?: number;
  /** What it is declared with. */
  value?: Node | undefined;
  isParameter?: boolean;
  /** From other functions than its owner. */
  uses: { at: number; within: Node }[];
  /** One that `givesNothing` only counts, or takes something out. */
  writes: { at: number; within: Node; value: Node | undefined; isWhole: boolean; givesNothing: boolean }[];
  hasMethodCalled?: boolean;
  /** It is given to a function of the repository's own code, which may put something into it. */
  mayBeFilled?: boolean;
  /** A hook sets it anew for each test. */
  isReset?: boolean;
}

type Scope = { node: Node; variables: Map<string, Variable>; outer?: Scope };

const MUTATORS = /^(set|add|push|unshift|splice|delete|clear|pop|shift)$/;
const MEMOISERS = /memoi[sz]e|(^|\.)(mem|memo(One)?|once|lazy|cached?)$/i;
const HOOKS_OF_EACH = /(^|\.)(before|after)Each$/;

function rootOf(written: Node | undefined): Node | undefined {
  const node = bare(written);
  return node?.type === 'MemberExpression' ? rootOf(child(node, 'object')) : node;
}

function scopeOf(node: Node, outer?: Scope): Scope {
  const variables = new Map<string, Variable>();
  const declare = (pattern: unknown, more: Partial<Variable>): void =>
    walk(pattern, (inner) => {
      if (inner.type === 'Identifier') variables.set(dottedName(inner), { owner: node, uses: [], writes: [], ...more });
      return !isFunction(inner) && !inner.type.startsWith('TSType');
    });
  declare(node.params, { isParameter: true, declared: node.start });
  walk(node.body, (inner) => {
    const id = child(inner, 'id');
    if (inner.type === 'VariableDeclarator') {
      const value = bare(child(inner, 'init'));
      const isNamedImport = id?.type === 'ObjectPattern' && isOwnModule(children(value, 'arguments')[0]);
      declare(id, { declared: inner.start, value: isNamedImport ? id : value });
    } else if (/^(Function|Class)Declaration$/.test(inner.type)) declare(id, { value: inner });
    else if (inner.type === 'ImportDeclaration' && isOwnModule(child(inner, 'source')))
      for (const each of children(inner, 'specifiers')) declare(each.local, { value: each });
    return !isFunction(inner);
  });
  return { node, variables, outer };
}

const isOwnModule = (specifier: Node | undefined): boolean => /^(\.|[@~#]\/)/.test(dottedName(specifier));

/** Names are told apart by function, and not by block, which can only find more. */
class Survey {
  readonly variables = new Set<Variable>();
  /** The calls that wrap a function so that it runs once. */
  readonly memoisings: { at: number; wrapped: Node | undefined }[] = [];
  private readonly hooks = new Set<Node | undefined>();
  private readonly top: Scope;

  constructor(program: Node) {
    this.visit(program.body, (this.top = scopeOf(program)));
  }

  private visit(root: unknown, scope: Scope): void {
    const names = new Set<unknown>();
    walk(root, (node) => {
      if (isFunction(node)) this.visit(node.body, scopeOf(node, scope));
      else if (node.type === 'Identifier' && !names.has(node))
        this.outer(node, scope)?.uses.push({ at: node.start, within: scope.node });
      else if (node.type === 'AssignmentExpression') this.write(child(node, 'left'), child(node, 'right'), scope);
      else if (node.type === 'UpdateExpression') this.write(child(node, 'argument'), undefined, scope);
      else if (node.type === 'CallExpression') this.call(node, scope);
      if (!node.computed && !node.shorthand) names.add(node.property ?? node.key);
      return !isFunction(node);
    });
  }

  private call(node: Node, scope: Scope): void {
    const [callee, given] = [bare(child(node, 'callee')), children(node, 'arguments')];
    const [name, first] = [dottedName(callee), bare(given[0])];
    if (HOOKS_OF_EACH.test(name)) this.hooks.add(first);
    if (MEMOISERS.test(name) && name !== 'React.memo' && (isFunction(first) || first?.type === 'Identifier'))
      this.memoisings.push({ at: node.start, wrapped: isFunction(first) ? first : this.find(first!, scope).value });
    if (name === 'Object.assign') this.write(first, given[1], scope, false);
    if (this.isImported(rootOf(callee), scope))
      for (const handed of given.flatMap((each) => this.outer(rootOf(each), scope) ?? []))
        handed.mayBeFilled ||= isContainer(handed.value) || this.isImported(rootOf(child(handed.value, 'callee')), scope);
    if (callee?.type !== 'MemberExpression') return;
    const receiver = this.outer(rootOf(callee), scope);
    if (receiver) receiver.hasMethodCalled = true;
    if (MUTATORS.test(dottedName(child(callee, 'property')))) this.write(callee, given.at(-1), scope);
  }

  private write(target: Node | undefined, given: Node | undefined, scope: Scope, mayBeWhole = true): void {
    const root = rootOf(target);
    const isPattern = /^(Object|Array)Pattern$/.test(root?.type ?? '');
    const value = bare(given);
    const isParameter = value?.type === 'Identifier' && scope.variables.get(dottedName(value))?.isParameter;
    const givesNothing = given === undefined;
    walk(root, (node) => {
      const variable = this.outer(node, scope);
      const isWhole = mayBeWhole && root === bare(target);
      variable?.writes.push({
        at: node.start,
        within: scope.node,
        value: isParameter ? undefined : value,
        isWhole,
        givesNothing,
      });
      if (variable && this.hooks.has(scope.node) && (isWhole || !isComputed(value))) variable.isReset = true;
      return isPattern;
    });
  }

  private isImported(node: Node | undefined, scope: Scope): boolean {
    const value = node?.type === 'Identifier' ? this.find(node, scope).value : undefined;
    const isRequired = dottedName(value) === 'require()' && isOwnModule(children(value, 'arguments')[0]);
    return isRequired || /^(Import\w*Specifier|ObjectPattern)$/.test(value?.type ?? '');
  }

  /** The variable that a name means, unless the present function declares it. */
  private outer(node: Node | undefined, scope: Scope): Variable | undefined {
    const variable = node?.type === 'Identifier' ? this.find(node, scope) : undefined;
    if (!variable || variable.owner === scope.node) return undefined;
    this.variables.add(variable);
    return variable;
  }

  private find(node: Node, scope: Scope): Variable {
    const name = dottedName(node);
    for (let at: Scope | undefined = scope; at; at = at.outer) if (at.variables.has(name)) return at.variables.get(name)!;
    this.top.variables.set(name, { owner: this.top.node, uses: [], writes: [] });
    return this.top.variables.get(name)!;
  }
}

/** It may be the result of a function, and is no mere constant. */
function isComputed(value: Node | undefined): boolean {
  if (!value || value.type === 'Literal' || isFunction(value) || dottedName(value) === 'undefined') return false;
  const parts = (value.elements ?? value.properties) as unknown[] | undefined;
  return parts?.length !== 0;
}

/** A computed value is kept in place of the variable's old one, or in a table that the same function looks it up in. */
const isMemo = ({ uses }: Variable, { within, value, isWhole }: Variable['writes'][number]): boolean =>
  isComputed(value) && (isWhole || uses.filter((use) => use.within === within).length > 1 || value!.type === 'CallExpression');

/** An object or an array that waits to be filled: it is empty, or holds an empty one or a zero. Other literals are taken for input. */
function isContainer(written: Node | undefined): boolean {
  const node = bare(written);
  if (node?.type === 'ArrayExpression') return children(node, 'elements').length === 0;
  if (node?.type !== 'ObjectExpression') return false;
  const values = children(node, 'properties').map((each) => child(each, 'value'));
  return values.length === 0 || values.some((each) => each?.value === 0 || isContainer(each));
}

/** Tests can change it through its methods or through the code that they give it to, where no write shows. */
function isSharedObject({ value, hasMethodCalled, mayBeFilled }: Variable): boolean {
  if (value?.type === 'NewExpression' || mayBeFilled) return true;
  const isModule = dottedName(value) === 'require()';
  const mayBeInstance = /^(CallExpression|ObjectExpression|ImportSpecifier|ObjectPattern)$/.test(value?.type ?? '');
  return hasMethodCalled === true && mayBeInstance && !isModule;
}

/** With `onlyOfModule`, those that a function declares are left out. */
export function sharedVariablesIn(path: string, text: string, isOfTests: boolean, onlyOfModule = false): SharedVariable[] {
  const { variables, memoisings } = new Survey(parseFile(path, text).result.program as unknown as Node);
  const placeOf = placeFinder(text);
  const places = (list: { at: number }[]): number[] => list.map(({ at }) => placeOf(at));

  const written = [...variables].flatMap((variable): SharedVariable[] => {
    if (variable.isReset || (onlyOfModule && variable.owner.type !== 'Program')) return [];
    const declared = variable.declared === undefined ? undefined : placeOf(variable.declared);
    const firm = variable.writes.filter((write) => (isOfTests ? !write.givesNothing : isMemo(variable, write)));
    const loose = isOfTests && isSharedObject(variable) ? variable.uses : variable.writes.filter((each) => !firm.includes(each));
    const link = (kind: SharedVariable['kind'], writes: { at: number }[]): SharedVariable[] =>
      writes.length === 0 ? [] : [{ kind, declared, writes: places(writes), reads: places(variable.uses) }];
    return [...link(isOfTests ? 'variable' : 'memo', firm), ...link('object', loose)];
  });
  // The wrapper may be a package's, so nothing shows who calls it later.
  const wrapped = memoisings.map(({ at, wrapped: own }): SharedVariable => {
    const body = isFunction(own) ? child(own, 'body') : undefined;
    const first = body?.type === 'BlockStatement' ? children(body, 'body')[0] : body;
    return { kind: first ? 'memo' : 'object', declared: placeOf(at), writes: first && [placeOf(first.start)], reads: undefined };
  });
  return [...written, ...wrapped];
}
