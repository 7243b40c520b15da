// Starts the walk at each export that may have changed.
import ts from 'typescript';
import { isOnlyNamespace } from '../surface/exports.ts';
import { hasModifier, isInternal } from '../surface/visibility.ts';
import { propertyKey } from '../witness/printer.ts';
import { relateParameterLists } from './generics.ts';
import { is, partsOf, typeParametersOf } from './kinds.ts';
import { declaredKey, siteOf } from './named.ts';
import type { Context, Difference, Draft, Flow, Route, Task } from './task.ts';
import { Walk } from './walk.ts';

/** An export that both sides have, and that may have changed. */
export interface Root {
  name: string;
  before: ts.Symbol;
  now: ts.Symbol;
  isValue: boolean;
  isType: boolean;
}

const has = (symbol: ts.Symbol, flags: ts.SymbolFlags): boolean => (symbol.flags & flags) !== 0;

/** Values are walked first, because how they use each exported type decides the directions in which it is compared. */
export function relateRoots(context: Context, roots: Root[]): { differences: Difference[]; flowsOf: (root: Root) => Flow[] } {
  const isClass = (root: Root): boolean => root.isType && has(root.before, ts.SymbolFlags.Class);
  const isEnum = (root: Root): boolean => has(root.before, ts.SymbolFlags.Enum) && has(root.now, ts.SymbolFlags.Enum);
  const values = new Walk(context);
  for (const root of roots.filter(isClass)) visitType(values, root, 'out');
  for (const root of roots) {
    if (isEnum(root)) relateEnums(values, root);
    else if (root.isValue && !(isOnlyNamespace(root.before) && isOnlyNamespace(root.now))) values.visit(valueTask(context, root));
  }
  const differences = values.run();

  const settled = new Map<ts.Symbol, Flow[]>();
  for (const [symbol, met] of context.flows) {
    const flows = [...met].filter((flow) => flow !== 'partly');
    settled.set(symbol, flows.length > 0 ? flows : ['in']);
  }
  const flowsOf = (root: Root): Flow[] => (isClass(root) ? ['out'] : (settled.get(root.before) ?? ['out', 'in']));
  const types = new Walk(context, false, settled);
  const named = roots.filter((root) => root.isType && !isClass(root) && !isEnum(root));
  for (const root of named) for (const flow of flowsOf(root)) visitType(types, root, flow, !settled.has(root.before));
  const gained = new Set(
    named.filter((root) => !settled.has(root.before) && hasOnlyGained(types, root)).map((root) => root.name),
  );
  const softened = types
    .run()
    .map((each): Difference => (gained.has(each.site.name) && each.effect === 'break' ? { ...each, effect: 'doubt' } : each));
  return { differences: [...differences, ...softened], flowsOf };
}

function taskFor(context: Context, root: Root, before: ts.Type, now: ts.Type): Task {
  const [a, b] = [root.before.declarations?.[0], root.now.declarations?.[0]];
  const site = { ...siteOf(context, root.before, root.now), name: root.name };
  return { before, now, flow: 'out', site, from: root.name, place: [], opened: [], depth: 0, holders: a && b && [a, b] };
}

export function valueTask(context: Context, root: Root): Task {
  const task = taskFor(context, root, context.before.getTypeOfSymbol(root.before), context.now.getTypeOfSymbol(root.now));
  const [a, b] = [root.before.valueDeclaration, root.now.valueDeclaration];
  // A function's annotation is that of its result, which is read when the walk gets there.
  const holders: Task['holders'] = a && b && !ts.isFunctionLike(a) && !ts.isFunctionLike(b) ? [a, b] : undefined;
  // What is left of a module that loses its `export =` is one difference, however many members it had.
  const open = !has(root.now, ts.SymbolFlags.ValueModule) || !root.now.declarations?.some(ts.isSourceFile);
  const route: Route = (writer, fill) => fill(writer.exported(root.name));
  const exported =
    has(root.before, ts.SymbolFlags.Class) && root.isType
      ? { instance: route, subclass: subclassOf(context, root, 'static ') }
      : undefined;
  return { ...task, holders, site: { ...task.site, open }, route, exported };
}

/** The route to `this` in a method of a subclass, if consumers can write one. */
function subclassOf(context: Context, { before, name, isValue }: Root, modifier: '' | 'static '): Route | undefined {
  const constructors = context.before.getTypeOfSymbol(before).getConstructSignatures();
  const isSealed = constructors.some(({ declaration }) => hasModifier(declaration, ts.ModifierFlags.Private));
  if (!has(before, ts.SymbolFlags.Class) || !isValue || isSealed) return undefined;
  return (writer, fill) =>
    `abstract class ${writer.local('Derived')} extends ${writer.exportedType(name)} { ${modifier}witness() { ${fill('this')} } }`;
}

/** The routes to a value of a type that a consumer writes out. */
export const routeTo = (flow: Flow, type: Draft): Route =>
  flow === 'out'
    ? (writer, fill) => fill(writer.declare('received', type(writer)))
    : (writer, fill) => `const ${writer.local('made')}: ${type(writer)} = ${fill('')};`;

function visitType(walk: Walk, root: Root, flow: Flow, isGuessed = false): void {
  const { context } = walk;
  const { before, now, name } = root;
  const task: Task = {
    ...taskFor(context, root, context.before.getDeclaredTypeOfSymbol(before), context.now.getDeclaredTypeOfSymbol(now)),
    flow,
    route: routeTo(flow, (writer) => writer.exportedType(name)),
    opened: [before],
    isGuessed,
    exported: { instance: routeTo('out', (writer) => writer.exportedType(name)), subclass: subclassOf(context, root, '') },
  };
  for (const hasRoute of [true, false]) walk.first(declaredKey(before, now, flow, hasRoute));
  if (walk.first(`parameters ${name}`)) {
    const lists = [typeParametersOf(before, context.before), typeParametersOf(now, context.now)] as const;
    relateParameterLists(
      walk,
      task,
      ...lists,
      (writer, given) => `type ${writer.local('Used')} = ${writer.exported(name)}${given};`,
    );
  }
  walk.visit(task);
}

/** A union that nothing in the package takes or gives, and that only has more parts, is much like an enum that grew. */
function hasOnlyGained(walk: Walk, root: Root): boolean {
  const { context } = walk;
  const task = taskFor(
    context,
    root,
    context.before.getDeclaredTypeOfSymbol(root.before),
    context.now.getDeclaredTypeOfSymbol(root.now),
  );
  const [before, now] = [partsOf(task.before), partsOf(task.now)];
  const isKept = (part: ts.Type): boolean => now.some((other) => walk.fit({ ...task, before: part, now: other }) === 'same');
  const isOfLiterals = now.every((part) => is(part, ts.TypeFlags.Literal));
  return before.length > 1 && now.length > before.length && isOfLiterals && before.every(isKept);
}

function relateEnums(walk: Walk, root: Root): void {
  const { context } = walk;
  const task = taskFor(context, root, context.before.getAnyType(), context.now.getAnyType());
  const membersOf = (symbol: ts.Symbol): Map<string, ts.EnumMember> =>
    new Map(
      [...(symbol.exports?.values() ?? [])].flatMap((member) =>
        isInternal(member) ? [] : (member.declarations ?? []).filter(ts.isEnumMember).map((node) => [member.name, node] as const),
      ),
    );
  const [before, now] = [membersOf(root.before), membersOf(root.now)];
  for (const key of new Set([...before.keys(), ...now.keys()])) {
    const [old, member] = [before.get(key), now.get(key)];
    const at = { ...task, site: { ...task.site, name: `${root.name}.${key}`, node: member ?? task.site.node } };
    const [oldValue, value] = [old && context.before.getConstantValue(old), member && context.now.getConstantValue(member)];
    const path = propertyKey(key) === key ? `.${key}` : `[${propertyKey(key)}]`;
    if (!old) walk.note(at, 'compatible', 'it is new');
    else if (!member)
      walk.note(
        at,
        'break',
        'it is gone',
        [(writer) => `${writer.exported(root.name)}${path};`, (writer) => `type Used = ${writer.exported(root.name)}${path};`],
        { isGone: true },
      );
    else if (oldValue !== value) {
      const detail = `its value was ${JSON.stringify(oldValue)}, is ${JSON.stringify(value)}`;
      walk.note(at, 'break', detail, [
        (writer) =>
          `const ${writer.local('stored')}: \`\${${writer.exported(root.name)}${path}}\` = ${JSON.stringify(`${oldValue}`)};`,
      ]);
    }
  }
  if (has(root.now, ts.SymbolFlags.ConstEnum) && !has(root.before, ts.SymbolFlags.ConstEnum))
    walk.note(task, 'break', 'it is now a const enum, with no object', [
      (writer) => `Object.keys(${writer.exported(root.name)});`,
    ]);
}
