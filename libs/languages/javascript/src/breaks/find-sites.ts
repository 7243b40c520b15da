// Walks the changed lines of a file, and finds the blocks that can run and the sites that can be broken.
import type { SiteKind } from '@oguard/model';
import { child, children, dottedName, isNode, type Node, type Parsed } from '../syntax/parse.ts';
import { bare, isFunction } from '../syntax/scope.ts';
import { isErased } from '../syntax/views.ts';
import { asksIfTesting, isExport, isLogging, isMinor, isWiring, leadsToThrow } from './minor-code.ts';
import type { BlockPlace, FunctionPlace, ProbeList } from './probe-list.ts';

/** What an expression is to the node that holds it. An `arm` may not be evaluated when its holder is. */
type Role = 'value' | 'condition' | 'loop' | 'arm' | 'default';

const ROLES: Record<string, Record<string, Role>> = {
  ReturnStatement: { argument: 'value' },
  VariableDeclarator: { init: 'value' },
  AssignmentExpression: { right: 'value' },
  CallExpression: { arguments: 'value' },
  NewExpression: { arguments: 'value' },
  ArrayExpression: { elements: 'value' },
  SpreadElement: { argument: 'value' },
  TemplateLiteral: { expressions: 'value' },
  BinaryExpression: { left: 'value', right: 'value' },
  YieldExpression: { argument: 'value' },
  JSXExpressionContainer: { expression: 'value' },
  ForOfStatement: { right: 'value' },
  ForInStatement: { right: 'value' },
  SwitchStatement: { discriminant: 'value' },
  ExportDefaultDeclaration: { declaration: 'value' },
  IfStatement: { test: 'condition' },
  WhileStatement: { test: 'loop' },
  DoWhileStatement: { test: 'loop' },
  ForStatement: { test: 'loop' },
  ConditionalExpression: { test: 'condition', consequent: 'arm', alternate: 'arm' },
  LogicalExpression: { left: 'value', right: 'default' },
  AssignmentPattern: { right: 'default' },
  PropertyDefinition: { value: 'default' },
  AccessorProperty: { value: 'default' },
};

/** The fields that hold a list of statements. Any other statement stands alone. */
const LISTS = /^(Program|BlockStatement|StaticBlock|TSModuleBlock|SwitchCase)$/;
const LONE_FIELDS = new Set(['body', 'consequent', 'alternate']);
const REMOVABLE = /^(Expression|Throw|Break|Continue|Return)Statement$/;
/** Compilers read these from the text. */
const LEFT_ALONE = /^(Decorator|TaggedTemplateExpression|TSEnumDeclaration|ImportDeclaration|ImportExpression)$/;
const NOT_A_VALUE = /^(SpreadElement|JSXEmptyExpression|PrivateIdentifier|Class(Expression|Declaration)|TS\w+Declaration)$/;

interface Place {
  block: BlockPlace | undefined;
  owner: FunctionPlace | undefined;
  /** It is a part of an optional chain, which a call around it would cut in two. */
  inChain?: boolean;
}

const isStatement = ({ type }: Node): boolean => /(Statement|Declaration)$/.test(type);

export class SiteFinder {
  private readonly sited = new Set<Node>();

  constructor(
    private readonly parsed: Parsed,
    private readonly changed: ReadonlySet<number>,
    private readonly probes: ProbeList,
  ) {}

  find(): void {
    this.visitChildren(this.parsed.result.program as unknown as Node, { block: undefined, owner: undefined });
  }

  private visit(node: Node, parent: Node, place: Place): void {
    if (!this.holdsChange(node)) return;
    if (/^(TemplateLiteral|TaggedTemplateExpression)$/.test(node.type)) this.noteTemplate(node, place);
    if (isErased(node) || LEFT_ALONE.test(node.type) || node.directive) return;
    if (isFunction(node)) return this.visitFunction(node, parent, place);
    if (node.type === 'IfStatement' && this.textOf(child(node, 'test')!).includes('import.meta.vitest')) return;
    if (node.type === 'CallExpression' && (isWiring(node) || isLogging(node))) return;
    if (node.type === 'NewExpression' && isWiring(node)) return;
    if (node.type === 'CallExpression' && !place.inChain) this.visitChainedCall(node, place);
    if (/^JSX(Element|Fragment)$/.test(node.type) && /^JSX(Element|Fragment)$/.test(parent.type))
      this.site(node, 'element', place);
    if (node.type === 'JSXText' || node.type === 'JSXAttribute') this.noteMarkup(node, place);
    if (node.type === 'ObjectExpression') return this.visitObject(node, place);
    this.visitChildren(node, place);
  }

  private visitChildren(node: Node, place: Place): void {
    for (const [field, value] of Object.entries(node)) {
      const inChain = node.type === 'ChainExpression' || (place.inChain && /^(callee|object|expression)$/.test(field));
      const role = this.roleOf(node, field);
      for (const each of [value].flat().filter(isNode)) {
        if (LISTS.test(node.type) && isStatement(each)) this.visitStatement(each, node, 'listed', place);
        else if (LONE_FIELDS.has(field) && isStatement(each)) this.visitLone(each, node, place);
        else if (role) this.visitInRole(each, node, role, { ...place, inChain: false });
        else this.visit(each, node, { ...place, inChain });
      }
    }
  }

  private roleOf(node: Node, field: string): Role | undefined {
    // What CommonJS exports is not broken as a whole, though a value inside it is.
    if (
      isExport(node) &&
      /^(ObjectExpression|Identifier|MemberExpression|AssignmentExpression)$/.test(child(node, 'right')!.type)
    )
      return undefined;
    return ROLES[node.type]?.[field];
  }

  private visitLone(node: Node, parent: Node, place: Place): void {
    // Braces between a label and its loop would break `continue`.
    if (node.type === 'BlockStatement' || parent.type === 'LabeledStatement') this.visit(node, parent, place);
    else this.visitStatement(node, parent, 'lone', place);
  }

  private visitStatement(node: Node, parent: Node, form: 'listed' | 'lone', { owner }: Place): void {
    if (!this.holdsChange(node) || node.directive) return;
    const place = { owner, block: { node, form, owner, isMinor: isMinor(node) || leadsToThrow(node, parent) } };
    const value = bare(child(node, 'expression') ?? child(node, 'argument'));
    if (isExport(value)) return this.visitExport(value!, place);
    const isBrokenByValue = node.type === 'ReturnStatement' && value !== undefined && !isFunction(value);
    if (REMOVABLE.test(node.type) && !isBrokenByValue && !isWiring(value)) {
      if (isLogging(value) || child(value, 'callee')?.type === 'Super') this.noteLine(node.start, place);
      else this.site(node, 'statement', place);
    }
    // A call that is a whole statement is broken by removing it.
    if (value && node.type === 'ExpressionStatement' && this.isChanged(node.start)) this.sited.add(value);
    this.visit(node, parent, place);
  }

  /** Only a property with a value of its own is broken, and not one that passes a name on. */
  private visitExport(assignment: Node, place: Place): void {
    const value = child(assignment, 'right')!;
    if (value.type !== 'ObjectExpression') return this.visitChildren(assignment, place);
    for (const property of children(value, 'properties')) {
      const inner = child(property, 'value');
      if (inner) this.visit(inner, property, place);
    }
  }

  private visitInRole(node: Node, parent: Node, role: Role, place: Place): void {
    if (!this.holdsChange(node)) return;
    const value = bare(node)!;
    // A function that stood in a call would lose the name that it takes from its place.
    if (isFunction(value) || NOT_A_VALUE.test(value.type)) return this.visit(node, parent, place);
    const isArm = role === 'arm' || role === 'default';
    const inner: Place = isArm
      ? { ...place, block: { node, form: 'arm', owner: place.owner, isMinor: role === 'default' || isMinor(value) } }
      : place;
    if (isLogging(value)) this.noteLine(node.start, inner);
    else if (!isWiring(value)) this.site(node, isArm ? 'value' : role, inner);
    this.visit(node, parent, inner);
  }

  private visitObject(node: Node, place: Place): void {
    for (const property of children(node, 'properties')) {
      const value = child(property, 'value');
      if (!value) this.visit(property, node, place);
      else if (property.shorthand) this.site(value, 'value', place, `${dottedName(value)}: `);
      else this.visitInRole(value, property, 'value', { ...place, inChain: false });
    }
  }

  /** In a chain of calls over several lines, each line stands for the value that the chain has so far. */
  private visitChainedCall(node: Node, place: Place): void {
    const method = child(child(node, 'callee'), 'property');
    const { lineAt } = this.parsed;
    if (method && lineAt(method.start) > lineAt(node.start)) this.site(node, 'value', place, undefined, method.start);
  }

  private visitFunction(node: Node, parent: Node, { owner: outer }: Place): void {
    const body = child(node, 'body');
    if (!body) return;
    const name = nameOf(node, parent);
    const isCalledBack = name === undefined && outer !== undefined;
    // A constructor that skips `super` only crashes.
    const owner = { node, name, outer, mayBeEmptied: !isCalledBack && parent.kind !== 'constructor' };
    const place = { block: undefined, owner };
    for (const parameter of children(node, 'params')) this.visit(parameter, node, place);
    if (body.type === 'BlockStatement') this.visit(body, node, place);
    else this.visitInRole(body, node, 'arm', place);
  }

  private site(node: Node, kind: Exclude<SiteKind, 'body'>, { block }: Place, prefix?: string, anchor = node.start): void {
    if (!block || !this.isChanged(anchor)) return;
    const line = this.parsed.lineAt(anchor);
    if (this.sited.has(node) || asksIfTesting(this.lineAround(anchor))) return void this.probes.addLine(line, block);
    this.sited.add(node);
    this.probes.addSite(line, block, node, kind, prefix);
  }

  private lineAround(offset: number): string {
    const { source } = this.parsed;
    const end = source.indexOf('\n', offset);
    return source.slice(source.lastIndexOf('\n', offset) + 1, end < 0 ? undefined : end);
  }

  private noteMarkup(node: Node, place: Place): void {
    const firstWord = this.textOf(node).search(/\S/);
    if (firstWord >= 0) this.noteLine(node.start + firstWord, place);
  }

  /** A template is broken as a whole, for its first line. An edit further down still changes code that runs. */
  private noteTemplate(node: Node, place: Place): void {
    if (this.isChanged(node.start)) return;
    for (const { index } of this.textOf(node).matchAll(/\w.*/g)) this.noteLine(node.start + index, place);
  }

  private noteLine(offset: number, { block }: Place): void {
    if (block && this.isChanged(offset)) this.probes.addLine(this.parsed.lineAt(offset), block);
  }

  private isChanged(offset: number): boolean {
    return this.changed.has(this.parsed.lineAt(offset));
  }

  private holdsChange({ start, end }: Node): boolean {
    const last = this.parsed.lineAt(end);
    for (let line = this.parsed.lineAt(start); line <= last; line++) if (this.changed.has(line)) return true;
    return false;
  }

  private textOf({ start, end }: Node): string {
    return this.parsed.source.slice(start, end);
  }
}

/** Its own name, or that of the variable, property or method that it is the value of. */
function nameOf(node: Node, parent: Node): string | undefined {
  if (parent.type === 'ExportDefaultDeclaration' && !node.id) return 'default';
  const named = child(node, 'id') ?? child(parent, 'id') ?? child(parent, 'key') ?? child(parent, 'left');
  return parent.type === 'LogicalExpression' ? undefined : dottedName(named).split('.').at(-1) || undefined;
}
