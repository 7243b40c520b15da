// Compares the exports of one entry point.
import { getOrInsert } from '@oguard/util';
import ts from 'typescript';
import { relateRoots, type Root } from '../relate/roots.ts';
import type { Context, Difference, Draft, Flow, Site } from '../relate/task.ts';
import { chainOf, deadEndOf, originOf, specifierOf } from '../surface/aliases.ts';
import type { Export, Surface } from '../surface/exports.ts';
import { ASSIGNED } from '../witness/writer.ts';

const MOST_TASKS = 400_000;
const MOST_INSTANCES = 40;

/** What does not depend on the entry point. */
export type Shared = Pick<Context, 'before' | 'now' | 'sameness' | 'isOwn' | 'infersNull'>;

export const contextFor = (shared: Shared, names: Context['names'], now?: Surface): Context => ({
  ...shared,
  names,
  successors: new Map(
    [...names].flatMap(([symbol, name]) => (now?.exports.has(name) ? [[symbol, now.exports.get(name)!.symbol]] : [])),
  ),
  parameters: new Map(),
  bindings: new Map(),
  flows: new Map(),
  knownFits: new Map(),
  left: { tasks: MOST_TASKS, instances: MOST_INSTANCES },
});

/** The shortest name of each export that both sides offer. */
export function keptNames(before: Surface, now: Surface): Map<ts.Symbol, string> {
  const names = new Map<ts.Symbol, string>(before.assigned && now.assigned ? [[before.assigned, ASSIGNED]] : []);
  const rank = ({ path }: Export): number => path.length + (path[0] === 'default' ? 0.5 : 0);
  for (const [name, item] of [...before.exports].toSorted(([, a], [, b]) => rank(a) - rank(b)))
    if (!item.internal && now.exports.get(name)?.internal === false) getOrInsert(names, item.symbol, () => name);
  return names;
}

export interface EntryDifferences {
  differences: Difference[];
  /** The exports that were compared by type, with the directions of each. */
  roots: (Root & { flows: Flow[] })[];
}

/** Two surfaces of one entry point. With `byNames`, only what is exported counts, and not its type. */
interface Sides {
  context: Context;
  before: Surface;
  now: Surface;
  byNames: boolean;
}

/** A difference in one export, before its place in the source is known. */
type Note = Pick<Difference, 'effect' | 'state' | 'isGone' | 'isUnresolved'> & { name: string; detail: string; drafts?: Draft[] };

const parentOf = ({ path }: Export): string => path.slice(0, -1).join('.');

/** The empty name stands for the module itself. */
const isOffered = (surface: Surface, name: string): boolean => name === '' || surface.exports.get(name)?.internal === false;

export function compareSurfaces(context: Context, before: Surface, now: Surface, byNames: boolean): EntryDifferences {
  const sides = { context, before, now, byNames };
  const assigned = assignedRoot(sides);
  const roots: Root[] = assigned ? [assigned] : [];
  const notes = assigned ? [] : lostCall(sides);

  for (const [name, old] of before.exports) {
    if (isJudgedElsewhere(sides, name, old)) continue;
    const item = now.exports.get(name);
    if (!item || item.internal || isLeftDangling(context, old, item)) notes.push(removal(name, old, item));
    else if (old.unresolved || item.unresolved) notes.push(...changedOrigin(context, name, old, item));
    else {
      notes.push(...changedKind(name, old, item, byNames));
      const isRepeat = roots.some(
        (root) => root.before === old.symbol && root.now === item.symbol && (root.isValue || !old.isValue),
      );
      if (!byNames && !isRepeat && !context.sameness.unchanged(old.symbol, item.symbol))
        roots.push(rootOf(sides, name, old, item));
    }
  }
  for (const [name, item] of now.exports)
    if (!item.internal && !isOffered(before, name) && isOffered(before, parentOf(item)))
      notes.push({ name, effect: 'compatible', detail: 'it is a new export', state: 'added' });

  const differences = notes.filter(({ name }) => !hasShorterName(sides, name)).map((note) => located(sides, note));
  const related = relateRoots(context, roots);
  return {
    differences: [...differences, ...related.differences],
    roots: roots.map((root) => ({ ...root, flows: related.flowsOf(root) })),
  };
}

/** What `export =` or `module.exports =` gave, if it can be compared by type. */
function assignedRoot({ before: { assigned }, now, byNames }: Sides): Root | undefined {
  if (!assigned || !now.module || byNames) return undefined;
  const isType = Boolean(now.assigned && assigned.flags & now.assigned.flags & ts.SymbolFlags.Type);
  return { name: ASSIGNED, before: assigned, now: now.assigned ?? now.module, isValue: true, isType };
}

function lostCall({ context, before, now }: Sides): Note[] {
  if (!before.assigned || !isCallable(context.before, before.assigned)) return [];
  if (now.assigned && isCallable(context.now, now.assigned)) return [];
  const drafts: Draft[] = [
    (writer) => `${writer.exported(ASSIGNED)}();`,
    (writer) => `new ${writer.exported(ASSIGNED)}();`,
    (writer) => `const run: Function = ${writer.exported(ASSIGNED)};`,
  ];
  return [{ name: ASSIGNED, effect: 'break', detail: 'the module can no longer be called', drafts, state: 'removed' }];
}

/** It was never promised, or what is said of its namespace covers it. */
function isJudgedElsewhere({ context, now }: Sides, name: string, old: Export): boolean {
  const parent = now.exports.get(parentOf(old));
  if (old.internal || !isOffered(now, parentOf(old)) || parent?.unresolved) return true;
  // A namespace may have become an object, or the reverse, and then their types are compared.
  const container = parent?.symbol ?? now.assigned;
  if (now.exports.has(name) || !old.isValue || !container) return false;
  return context.now.getTypeOfSymbol(container).getProperty(old.path.at(-1)!) !== undefined;
}

function usesOf(name: string): Record<'asValue' | 'asType' | 'asAlias', Draft> {
  return {
    asValue: (writer) => `${writer.exported(name)};`,
    asType: (writer) => `type ${writer.local('Used')} = ${writer.exportedType(name)};`,
    asAlias: (writer) => `export type { ${writer.exported(name)} };`,
  };
}

function removal(name: string, old: Export, item: Export | undefined): Note {
  const { asValue, asType, asAlias } = usesOf(name);
  const drafts = [...(old.isValue ? [asValue] : []), ...(old.isType ? [asType] : []), asAlias];
  const note = { name, effect: 'break', state: 'removed', drafts, isGone: false } as const;
  if (!item) return { ...note, detail: 'it is no longer exported' };
  if (item.internal) return { ...note, detail: 'it is now tagged as internal' };
  return { ...note, detail: 'what it re-exports is gone', isGone: true };
}

/** For an export from a module that cannot be found, only where it comes from can be compared. */
function changedOrigin(context: Context, name: string, old: Export, item: Export): Note[] {
  const from = old.unresolved && originOf(old.symbol, context.before);
  const to = item.unresolved && originOf(item.symbol, context.now);
  if (from === to) return [];
  return [{ name, effect: 'unknown', detail: `it changed, and ${to || from} cannot be found`, isUnresolved: true }];
}

/** Whether it is a value, a type or both. */
function changedKind(name: string, old: Export, item: Export, byNames: boolean): Note[] {
  const { asValue, asType } = usesOf(name);
  const lost = { name, effect: 'break', state: 'removed' } as const;
  if (old.isValue && !item.isValue) return [{ ...lost, detail: 'it is now only a type', drafts: [asValue] }];
  if (byNames || (old.isValue === item.isValue && old.isType === item.isType)) return [];
  if (old.isType && !item.isType) return [{ ...lost, detail: 'it is no longer a type', drafts: [asType] }];
  return [{ name, effect: 'compatible', detail: `it is now also a ${old.isValue ? 'type' : 'value'}` }];
}

function rootOf({ context, before, now }: Sides, name: string, old: Export, item: Export): Root {
  const shortest = context.names.get(old.symbol) ?? name;
  const meansTheSame = now.exports.get(shortest)?.symbol === item.symbol && before.exports.get(shortest)?.isValue === old.isValue;
  return {
    name: meansTheSame ? shortest : name,
    before: old.symbol,
    now: item.symbol,
    isValue: old.isValue && item.isValue,
    isType: old.isType && item.isType,
  };
}

/** Through a namespace, the same declaration is often offered again under a longer name. Only the short one is reported. */
function hasShorterName({ before, now }: Sides, name: string): boolean {
  const [old, item] = [before.exports.get(name), now.exports.get(name)];
  const isAtTop = ({ symbol, path }: Export): boolean =>
    symbol === (old ?? item)?.symbol && path.length === 1 && path[0] === name.split('.').at(-1);
  const [short] = [...(old ? before : now).exports].find(([, other]) => isAtTop(other)) ?? [];
  if (short === undefined || short === name) return false;
  return before.exports.has(short) === Boolean(old) && now.exports.has(short) === Boolean(item);
}

function located({ context, before, now }: Sides, { name, drafts = [], ...note }: Note): Difference {
  const [old, item] = [before.exports.get(name), now.exports.get(name)];
  const exportedAt = item?.member.declarations?.[0];
  const declaredAt = item?.symbol.declarations?.[0] ?? exportedAt;
  const node = declaredAt && context.isOwn(declaredAt) ? declaredAt : (exportedAt ?? now.module?.declarations?.[0]);
  const site: Site = { name, symbols: old && [old.symbol], node, open: false };
  return { ...note, site, from: name, drafts };
}

/** A path that is new and leads nowhere may be that of a generated file, so it shows nothing. */
function isLeftDangling(context: Context, before: Export, now: Export): boolean {
  const end = before.unresolved ? undefined : deadEndOf(now.member, context.now);
  return end !== undefined && chainOf(before.member, context.before).some((link) => specifierOf(link)?.text === end.text);
}

function isCallable(checker: ts.TypeChecker, symbol: ts.Symbol): boolean {
  const type = checker.getTypeOfSymbol(symbol);
  return type.getCallSignatures().length + type.getConstructSignatures().length > 0;
}
