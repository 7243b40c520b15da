import ts from 'typescript';
import { hasModifier, visibilityOf } from '../surface/visibility.ts';
import { annotationOf } from './annotations.ts';
import { atomOf, descendsFrom, hasObjectFlag, isInstanceOnly, isOptional, keyOf, namesOf, partsOf, shown } from './kinds.ts';
import { ownerOf, siteOf } from './named.ts';
import { isSameName } from './survey.ts';
import { below, ending, onward, type Context, type Route, type Task, type Walker } from './task.ts';

const membersOf = (type: ts.Type, checker: ts.TypeChecker): Map<string, ts.Symbol> =>
  new Map(
    checker
      .getPropertiesOfType(type)
      .flatMap((member) => (member.flags & ts.SymbolFlags.Prototype ? [] : [[keyOf(member), member]])),
  );

const isAbstract = (member: ts.Symbol | undefined): boolean => hasModifier(member?.valueDeclaration, ts.ModifierFlags.Abstract);

function isReadonly(member: ts.Symbol): boolean {
  // Mapped types and `as const` keep this in the checker's own flags, where 8 is Readonly.
  if (member.flags & ts.SymbolFlags.Transient && ((member as { links?: { checkFlags?: number } }).links?.checkFlags ?? 0) & 8)
    return true;
  if (member.flags & ts.SymbolFlags.EnumMember) return true;
  if (member.flags & ts.SymbolFlags.Accessor) return !(member.flags & ts.SymbolFlags.SetAccessor);
  return hasModifier(member.valueDeclaration, ts.ModifierFlags.Readonly);
}

export function relateMembers(walker: Walker, task: Task): void {
  const { context } = walker;
  const [before, now] = [membersOf(task.before, context.before), membersOf(task.now, context.now)];
  const ownersIn = (members: Map<string, ts.Symbol>, checker: ts.TypeChecker): ts.Symbol[] =>
    [...new Set([...members.values()].map((member) => ownerOf(member, checker)))].filter((owner) => owner !== undefined);
  const [oldOwners, newOwners] = [ownersIn(before, context.before), ownersIn(now, context.now)];
  const owners = oldOwners.flatMap((old) =>
    newOwners.filter((owner) => isSameName(context, old, owner)).map((owner): Owners => [old, owner]),
  );
  const isMapped = hasObjectFlag(task.before, ts.ObjectFlags.Mapped);
  // An instance of a class comes from the package, with whatever is mixed into it. Consumers only pass it back.
  const isPassedBack =
    task.flow === 'in' && !isMapped && owners.some(([old]) => isInstanceOnly(old) && context.isOwn(old.declarations![0]!));
  const settled = owners.filter(
    ([old]) => isPassedBack || !walker.meet(old, task.flow === 'in' && isMapped ? 'partly' : task.flow),
  );

  for (const key of new Set([...before.keys(), ...now.keys()])) {
    const [old, member] = [before.get(key), now.get(key)];
    const owner = owners.find(([a, b]) => (old ? ownerOf(old, context.before) === a : ownerOf(member, context.now) === b));
    if ((owner && settled.includes(owner)) || (old && member && isUntouched(context, old, member))) continue;
    const at = locate(context, task, key, old, member, owner);
    const visibility = old && visibilityOf(old);
    const isOffered = visibility === 'public' || (visibility === 'protected' && task.exported?.subclass !== undefined);
    if (old && isOffered) relateMember(walker, at, old, member);
    else if (member && (!old || visibilityOf(member) === 'public' || isAbstract(member))) noteAdded(walker, at, member, old);
  }
}

type Owners = [before: ts.Symbol, now: ts.Symbol];

/** An instantiated member, or one of an object literal, may have changed though its text has not. */
function isUntouched(context: Context, before: ts.Symbol, now: ts.Symbol): boolean {
  const node = before.valueDeclaration;
  if (!node || (before.flags | now.flags) & ts.SymbolFlags.Transient || !(ts.isClassElement(node) || ts.isTypeElement(node)))
    return false;
  const isAssignedElsewhere = ts.isPropertyDeclaration(node) && !node.type && !node.initializer;
  return !isAssignedElsewhere && context.sameness.unchanged(before, now);
}

/** The task for an object, with the site and place of one of its members. */
function locate(
  context: Context,
  task: Task,
  key: string,
  before: ts.Symbol | undefined,
  now: ts.Symbol | undefined,
  owners: Owners | undefined,
): Task {
  const declared = now?.declarations?.find((node) => context.isOwn(node));
  // A member that is inherited or mapped is laid to the type that declares it, if the change was made there.
  if (owners?.[0].declarations?.some((node) => context.isOwn(node))) {
    const has = (owner: ts.Symbol, checker: ts.TypeChecker): boolean =>
      membersOf(checker.getDeclaredTypeOfSymbol(owner), checker).has(key);
    const isStatic = hasModifier((before ?? now)?.valueDeclaration, ts.ModifierFlags.Static);
    const wasMadeThere =
      before && now
        ? ownerOf(now, context.now) === owners[1] && context.sameness.rewritten(before, now)
        : !isStatic && has(owners[0], context.before) !== has(owners[1], context.now);
    const site = siteOf(context, ...owners);
    if (wasMadeThere) return { ...task, site: { ...site, name: `${site.name}.${key}`, node: declared ?? site.node }, place: [] };
  }
  // The members that went with a base are one difference.
  const declarer = ownerOf(before, context.before);
  const wentWithBase =
    !now && !owners && declarer && declarer !== task.site.symbols?.[0] && (task.opened.length > 0 || task.depth === 0);
  if (!task.site.open || wentWithBase) return { ...task, place: [...task.place, key] };
  return { ...task, site: { ...task.site, name: `${task.site.name}.${key}`, node: declared ?? task.site.node }, place: [] };
}

function noteAdded(walker: Walker, task: Task, member: ts.Symbol, hidden: ts.Symbol | undefined): void {
  const visibility = visibilityOf(member);
  if (isAbstract(member) && !isAbstract(hidden) && task.exported?.subclass) return noteAbstract(walker, task);
  if (visibility !== 'public') return;
  const isDemanded = task.flow === 'in' && !isOptional(member) && !(hidden && !isOptional(hidden));
  // Every object has `toString`, and every function a `name`.
  if (!isDemanded || (!hidden && walker.context.before.getPropertyOfType(task.before, member.name)))
    return walker.note(task, 'compatible', 'it is new');
  const detail = (): string =>
    `it is new and required, as ${shown(walker.context.now.getTypeOfSymbol(member), walker.context.now)}`;
  walker.note(task, 'break', detail, [ending(task.route, (writer) => writer.object(task.before, { without: member.name }))]);
}

function noteAbstract(walker: Walker, task: Task): void {
  const duties = walker.context.before.getPropertiesOfType(task.before).filter(isAbstract);
  walker.note(task, 'break', 'subclasses must now implement it', [(writer) => writer.subclass(task.from, duties)]);
}

function relateMember(walker: Walker, task: Task, before: ts.Symbol, now: ts.Symbol | undefined): void {
  const { context } = walker;
  const out = task.flow === 'out';
  const visibility = visibilityOf(before);
  const holder = visibility === 'protected' ? task.exported?.subclass : out ? task.route : task.exported?.instance;
  const read = onward(holder, (writer, expression, fill) => fill(writer.member(expression, before)));
  const write = onward(read, (_, expression, fill) => `${expression} = ${fill('')};`);
  const route: Route | undefined = out
    ? read
    : onward(task.route, (writer, _, fill) => writer.object(task.before, { with: [before, () => fill('')] }));
  const oldType = context.before.getTypeOfSymbol(before);

  if (!now || ![visibility, 'public'].includes(visibilityOf(now))) {
    const index = !now && context.now.getIndexInfoOfType(task.now, ts.IndexKind.String);
    if (index && !out) return walker.visit(below(task, oldType, index.type, { route, holders: undefined }));
    // A brand or a private key was never the consumer's to use, and a value with more than is asked for still passes.
    const isUnreachable =
      keyOf(before).startsWith('[') &&
      !(keyOf(before).slice(1, -1) in Symbol) &&
      ![...context.names.values()].includes(keyOf(before).slice(1, -1));
    const isSurplus = !out && before.declarations?.some((node) => !context.isOwn(node) || ts.isClassElement(node));
    if (
      isUnreachable ||
      isSurplus ||
      isWidenedInput(context, task) ||
      (!now && context.now.getPropertyOfType(task.now, before.name))
    )
      return walker.note(task, 'compatible', 'it is no longer declared');
    const drafts = [
      ending(read, (_, expression) => `${expression};`),
      out ? undefined : ending(route, (writer) => writer.sample(oldType)),
    ];
    return walker.note(task, 'break', now ? `it is now ${visibilityOf(now)}` : 'it is gone', drafts, { isGone: !now });
  }
  if (visibility !== visibilityOf(now)) walker.note(task, 'compatible', 'it is now public');
  if (isAbstract(now) && !isAbstract(before) && task.exported?.subclass) noteAbstract(walker, task);
  else if (isAbstract(before) && !isAbstract(now)) walker.note(task, 'compatible', 'it is no longer abstract');
  if (isReadonly(now) !== isReadonly(before)) {
    const effect = isReadonly(now) && (out || task.exported) ? 'break' : 'compatible';
    walker.note(task, effect, `it is ${isReadonly(now) ? 'now' : 'no longer'} read-only`, [
      ending(write, (writer) => writer.anything),
    ]);
  }
  if (!out && isOptional(before) && !isOptional(now))
    return walker.note(task, 'break', 'it is now required', [
      ending(task.route, (writer) => writer.object(task.before, { without: before.name })),
    ]);

  const [a, b] = [before.valueDeclaration ?? before.declarations?.[0], now.valueDeclaration ?? now.declarations?.[0]];
  // The member of an object literal has no annotation, so it is as inferred as the literal is.
  const holders: Task['holders'] = a && b ? [a, b] : task.holders;
  const newType = context.now.getTypeOfSymbol(now);
  walker.visit(below(task, oldType, newType, { route, holders }));
  if (!out || !task.exported?.subclass) return;
  relateChaining(walker, task, before, now);
  // Consumers also supply what they implement for an abstract class, and what they assign to an instance.
  if (isAbstract(before)) walker.visit(below(task, oldType, newType, { flow: 'in', route: write, holders }));
  else if (!isReadonly(before) && !isReadonly(now) && a && annotationOf(a) && !(before.flags & ts.SymbolFlags.Method)) {
    const [oldWritten, newWritten] = [writtenType(before, context.before), writtenType(now, context.now)];
    const isPlain = [...partsOf(oldWritten), ...partsOf(newWritten)].every((part) => atomOf(part) !== undefined);
    const isOwnChange = context.sameness.rewritten(before, now);
    if (isOwnChange && (isPlain || before.flags & ts.SymbolFlags.Accessor))
      walker.visit(
        below(task, oldWritten, newWritten, { flow: 'in', route: write, holders: undefined, place: ['what may be assigned'] }),
      );
  }
}

/** An input is now of a more general type that the baseline already had, which is not the same as losing an option. */
function isWidenedInput(context: Context, { flow, before, now }: Task): boolean {
  const [[old], [general]] = [namesOf(before, context.before), namesOf(now, context.now)];
  if (flow === 'out' || !old || !general || old.symbol.name === general.symbol.name) return false;
  if (descendsFrom(before, general.symbol.name)) return true;
  const isKept = ({ name }: ts.Symbol): boolean => [...context.names.keys()].some((symbol) => symbol.name === name);
  const members = now.getProperties();
  return (
    isKept(old.symbol) &&
    isKept(general.symbol) &&
    members.some((member) => !isOptional(member)) &&
    members.every(({ name }) => before.getProperty(name))
  );
}

/** In a class's own type `this` is the class, so only the annotations show that a chain no longer keeps the subclass. */
function relateChaining(walker: Walker, task: Task, before: ts.Symbol, now: ts.Symbol): void {
  const [old, result] = [before, now].map(
    (member) => member.valueDeclaration && annotationOf(member.valueDeclaration)?.getText(),
  );
  const [signature] = walker.context.before.getTypeOfSymbol(before).getCallSignatures();
  if (old !== 'this' || !result || /\b(this|any)\b/.test(result) || !signature) return;
  const draft = ending(
    task.exported?.subclass,
    (writer, self) => `const kept: this = ${writer.call(writer.member(self, before), signature, 'call')};`,
  );
  walker.note(task, 'break', 'its result is no longer this', [draft]);
}

function writtenType(member: ts.Symbol, checker: ts.TypeChecker): ts.Type {
  const parameter = member.declarations?.find(ts.isSetAccessor)?.parameters[0];
  return parameter ? checker.getTypeAtLocation(parameter) : checker.getTypeOfSymbol(member);
}
