import { listed } from '@oguard/util';
import ts from 'typescript';
import { withoutLayout } from '../surface/sameness.ts';
import { visibilityOf } from '../surface/visibility.ts';
import { mentionsIn } from './annotations.ts';
import { atomOf, descendsFrom, hasObjectFlag, isClass, shown } from './kinds.ts';
import { noteCompatible, noteMismatch } from './leaves.ts';
import { relateMembers } from './members.ts';
import { relateSignatures } from './signatures.ts';
import { allMarks, isSameName, survey } from './survey.ts';
import { below, ending, idOf, onward, type Task, type Walker } from './task.ts';

/** Two object types, by their members, signatures and index signatures. */
export function relateObjects(walker: Walker, given: Task): void {
  const { context } = walker;
  const { before, now } = given;
  if (given.opened.length === 0 && allMarks(survey(context, before, now)).length === 0) return;
  // Under a named type every member is a site, and a recursive type would make ever longer names.
  const isUnnamed = (type: ts.Type): boolean =>
    !type.aliasSymbol && !hasObjectFlag(type, ts.ObjectFlags.ClassOrInterface | ts.ObjectFlags.Reference);
  const open =
    given.site.open && (given.opened.length > 0 || given.depth === 0 || (isUnnamed(before) && isUnnamed(now) && given.depth < 6));
  const task = { ...given, site: { ...given.site, open } };
  const way = `${task.flow} ${!task.route} ${task.exported !== undefined} ${task.site.name}`;
  if (
    !walker.first(`objects ${idOf(before)} ${idOf(now)} ${way}`) ||
    hasChangedMissingBase(walker, task) ||
    relateUnlike(walker, task)
  )
    return;
  relateMembers(walker, task);
  relateBases(walker, task);
  relateSignatures(walker, task, ts.SignatureKind.Call);
  relateSignatures(walker, task, ts.SignatureKind.Construct);
  relateIndexes(walker, task);
}

/** Members that come from a base that cannot be found are invisible, so no difference in them can be trusted. */
function hasChangedMissingBase(walker: Walker, task: Task): boolean {
  const { context } = walker;
  const missingBases = (type: ts.Type, checker: ts.TypeChecker): Map<string, string> => {
    const nodes = (type.symbol?.declarations ?? []).filter((node) => ts.isClassLike(node) || ts.isInterfaceDeclaration(node));
    const clauses = nodes.filter((node) => context.isOwn(node)).flatMap((node) => node.heritageClauses ?? []);
    const bases = clauses.filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword).flatMap((clause) => [...clause.types]);
    const named = bases.filter((base) => !ts.isCallExpression(base.expression));
    return new Map(
      named.flatMap((base) => mentionsIn(base, checker).missing.map((name) => [name + withoutLayout(base.getText()), name])),
    );
  };
  const [before, now] = [missingBases(task.before, context.before), missingBases(task.now, context.now)];
  const swapped = [...before, ...now].filter(([key]) => before.has(key) !== now.has(key)).map(([, name]) => name);
  if (swapped.length > 0)
    walker.note(task, 'unknown', `what it extends changed, and ${listed([...new Set(swapped)])} cannot be found`, [], {
      isUnresolved: true,
    });
  return swapped.length > 0;
}

/** A class or an installed type that gave way to another is one difference, and not one for each member. */
function relateUnlike(walker: Walker, task: Task): boolean {
  const { context } = walker;
  const { before, now } = task;
  const isForeign = (type: ts.Type): boolean =>
    hasObjectFlag(type, ts.ObjectFlags.ClassOrInterface | ts.ObjectFlags.Reference) &&
    !type.symbol?.declarations?.some((node) => context.isOwn(node));
  if (task.exported || (before.symbol && now.symbol && isSameName(context, before.symbol, now.symbol))) return false;
  const [source, target] = task.flow === 'out' ? [now, before] : [before, now];
  const isNominal = hasHiddenMembers(target);
  if (isNominal && descendsFrom(source, target.symbol.name)) noteCompatible(walker, task);
  else if (
    isNominal &&
    (task.flow === 'in' ? isKept(walker, before) || !isClass(before) : isKept(walker, before) && isKept(walker, now))
  )
    noteMismatch(walker, task);
  else if (walker.isTrial || !(isForeign(before) || isForeign(now) || (task.flow === 'in' && isClass(before)))) return false;
  else {
    const fit = walker.fit(task);
    // Where they fit, the package's own types may still have changed further in.
    if (fit !== 'breaks') return false;
    noteMismatch(walker, task);
    return isForeign(before) && isForeign(now);
  }
  return true;
}

const hasHiddenMembers = (type: ts.Type): boolean =>
  isClass(type) && type.getProperties().some((member) => ['private', 'protected'].includes(visibilityOf(member)));

/** Only a descendant passes for a class with private members, so leaving such a base shows in no public member. */
function relateBases(walker: Walker, task: Task): void {
  if (!task.exported || task.flow !== 'out') return;
  const bases = new Set(task.before.getBaseTypes());
  for (const base of bases) {
    for (const next of ((base as ts.TypeReference).target ?? base).getBaseTypes() ?? []) bases.add(next);
    const successor = walker.context.successors.get(base.symbol);
    if (successor && hasHiddenMembers(base) && !descendsFrom(task.now, successor.name))
      walker.note(task, 'break', `it no longer extends ${base.symbol.name}`, [
        ending(task.route, (writer, value) => writer.keep(value, base)),
      ]);
  }
}

/** Whether consumers know a class by a name that it had in the baseline too. Otherwise it may just have been renamed. */
const isKept = ({ context }: Walker, type: ts.Type): boolean =>
  [...context.names.keys()].some(({ name }) => name === type.symbol?.name);

function relateIndexes(walker: Walker, task: Task): void {
  const { context } = walker;
  const out = task.flow === 'out';
  const keyOf = (info: ts.IndexInfo, checker: ts.TypeChecker): string => atomOf(info.keyType) ?? shown(info.keyType, checker);
  const before = new Map(context.before.getIndexInfosOfType(task.before).map((info) => [keyOf(info, context.before), info]));
  const now = new Map(context.now.getIndexInfosOfType(task.now).map((info) => [keyOf(info, context.now), info]));
  const site = { ...task.site, open: false };
  for (const [kind, old] of before) {
    const info = now.get(kind) ?? (kind === 'symbol' ? undefined : now.get('string'));
    const key =
      kind === 'number'
        ? '0'
        : kind === 'symbol'
          ? 'Symbol.iterator'
          : JSON.stringify(kind === 'string' ? 'anyKey' : kind.replace(/\$\{.*?\}/g, '0').slice(1, -1));
    const route = onward(task.route, (writer, expression, fill) =>
      out ? fill(`${expression}[${key}]`) : writer.object(task.before, { extra: `[${key}]: ${fill('')}` }),
    );
    const indexed = { ...task, site, place: [...task.place, `[${kind}]`] };
    const touch = ending(route, (writer, expression) => (out ? `${expression};` : writer.anything));
    // Lists and strings are indexed by number, which says nothing where something else is taken in their place.
    if (!info && (out || kind !== 'number'))
      walker.note(indexed, 'break', 'the index signature is gone', [touch], { isGone: true });
    if (!info) continue;
    if (out && info.isReadonly && !old.isReadonly)
      walker.note(indexed, 'break', 'it is now read-only', [
        ending(route, (writer, expression) => `${expression} = ${writer.anything};`),
      ]);
    const holders: Task['holders'] = old.declaration && info.declaration ? [old.declaration, info.declaration] : task.holders;
    walker.visit(below(indexed, old.type, info.type, { route, holders }));
  }
  for (const kind of now.keys())
    if (!before.has(kind)) walker.note({ ...task, site }, 'compatible', `it has a new index signature for ${kind}`);
}
