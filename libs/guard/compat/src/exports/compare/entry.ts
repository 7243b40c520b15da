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

/** Compares two surfaces of one entry point. With `byNames`, only what is exported counts, and not its type. */
export function compareSurfaces(context: Context, before: Surface, now: Surface, byNames: boolean): EntryDifferences {
  const differences: Difference[] = [];
  const roots: Root[] = [];
  const file = now.module?.declarations?.[0];
  const note = (
    name: string,
    effect: Difference['effect'],
    detail: string,
    drafts: Draft[] = [],
    marks: Pick<Difference, 'state' | 'isGone' | 'isUnresolved'> = {},
  ): void => {
    const [old, item] = [before.exports.get(name), now.exports.get(name)];
    const exportedAt = item?.member.declarations?.[0];
    const node = item?.symbol.declarations?.[0] ?? exportedAt;
    // Through a namespace, the same declaration is often offered again under a longer name.
    const twin = [...(old ? before : now).exports].find(
      ([, other]) =>
        other.symbol === (old ?? item)?.symbol && other.path.length === 1 && other.path[0] === name.split('.').at(-1),
    );
    if (twin && twin[0] !== name && before.exports.has(twin[0]) === Boolean(old) && now.exports.has(twin[0]) === Boolean(item))
      return;
    const site: Site = {
      name,
      symbols: old && [old.symbol],
      node: node && context.isOwn(node) ? node : (exportedAt ?? file),
      open: false,
    };
    differences.push({ effect, site, from: name, detail, drafts, ...marks });
  };
  const parentOf = ({ path }: Export): string => path.slice(0, -1).join('.');
  const isOffered = (surface: Surface, name: string): boolean => name === '' || surface.exports.get(name)?.internal === false;

  if (before.assigned && now.module && !byNames) {
    const { assigned } = before;
    const isType = Boolean(now.assigned && assigned.flags & now.assigned.flags & ts.SymbolFlags.Type);
    roots.push({ name: ASSIGNED, before: assigned, now: now.assigned ?? now.module, isValue: true, isType });
  } else if (
    before.assigned &&
    isCallable(context.before, before.assigned) &&
    !(now.assigned && isCallable(context.now, now.assigned))
  ) {
    const use =
      (prefix: string, count: number): Draft =>
      (writer) =>
        `${prefix}${writer.exported(ASSIGNED)}(${Array<string>(count).fill(writer.anything).join(', ')});`;
    note(
      ASSIGNED,
      'break',
      'the module can no longer be called',
      [use('', 0), use('new ', 0), (writer) => `const run: Function = ${writer.exported(ASSIGNED)};`],
      { state: 'removed' },
    );
  }

  for (const [name, old] of before.exports) {
    const item = now.exports.get(name);
    const parent = now.exports.get(parentOf(old));
    if (old.internal || !isOffered(now, parentOf(old)) || parent?.unresolved) continue;
    const asValue: Draft = (writer) => `${writer.exported(name)};`;
    const asType: Draft = (writer) => `type ${writer.local('Used')} = ${writer.exportedType(name)};`;
    const asAlias: Draft = (writer) => `export type { ${writer.exported(name)} };`;
    // A namespace may have become an object, or the reverse, and then their types are compared.
    const container = parent?.symbol ?? now.assigned;
    if (!item && old.isValue && container && context.now.getTypeOfSymbol(container).getProperty(old.path.at(-1)!)) continue;
    if (!item || item.internal || isLeftDangling(context, old, item)) {
      const drafts = [...(old.isValue ? [asValue] : []), ...(old.isType ? [asType] : []), asAlias];
      note(
        name,
        'break',
        !item ? 'it is no longer exported' : item.internal ? 'it is now tagged as internal' : 'what it re-exports is gone',
        drafts,
        { state: 'removed', isGone: item !== undefined && !item.internal },
      );
    } else if (old.unresolved || item.unresolved) {
      const [from, to] = [
        old.unresolved && originOf(old.symbol, context.before),
        item.unresolved && originOf(item.symbol, context.now),
      ];
      if (from !== to) note(name, 'unknown', `it changed, and ${to || from} cannot be found`, [], { isUnresolved: true });
    } else {
      if (old.isValue && !item.isValue) note(name, 'break', 'it is now only a type', [asValue], { state: 'removed' });
      else if (old.isType && !item.isType && !byNames)
        note(name, 'break', 'it is no longer a type', [asType], { state: 'removed' });
      else if (!byNames && (old.isValue !== item.isValue || old.isType !== item.isType))
        note(name, 'compatible', `it is now also a ${old.isValue ? 'type' : 'value'}`);
      const isRepeat = roots.some(
        (root) => root.before === old.symbol && root.now === item.symbol && (root.isValue || !old.isValue),
      );
      if (byNames || isRepeat || context.sameness.unchanged(old.symbol, item.symbol)) continue;
      const shortest = context.names.get(old.symbol) ?? name;
      const isValue = old.isValue && item.isValue;
      const isShortest =
        now.exports.get(shortest)?.symbol === item.symbol && before.exports.get(shortest)?.isValue === old.isValue;
      roots.push({
        name: isShortest ? shortest : name,
        before: old.symbol,
        now: item.symbol,
        isValue,
        isType: old.isType && item.isType,
      });
    }
  }
  for (const [name, item] of now.exports)
    if (!item.internal && !isOffered(before, name) && isOffered(before, parentOf(item)))
      note(name, 'compatible', 'it is a new export', [], { state: 'added' });

  const related = relateRoots(context, roots);
  return {
    differences: [...differences, ...related.differences],
    roots: roots.map((root) => ({ ...root, flows: related.flowsOf(root) })),
  };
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
