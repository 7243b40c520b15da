import ts from 'typescript';
import { computationOf } from './computations.ts';
import { constraintOf, is, namesOf, primitiveOf, shown } from './kinds.ts';
import { isNew, isOfFunction, noteCompatible, noteMismatch, sourceAndTarget } from './leaves.ts';
import { arePaired, pairParameters, survey } from './survey.ts';
import { below, idOf, type Route, type Task, type Walker } from './task.ts';
import type { Writer } from '../witness/writer.ts';

/** Writes a use of something generic with the given type arguments. */
export type Instantiate = (writer: Writer, typeArguments: string) => string;

/** Compares two lists of type parameters, as a consumer that writes out its arguments meets them. */
export function relateParameterLists(
  walker: Walker,
  task: Task,
  before: readonly ts.TypeParameter[],
  now: readonly ts.TypeParameter[],
  instantiate: Instantiate | undefined,
): void {
  const { context } = walker;
  pairParameters(context, before, now);
  const site = { ...task.site, open: false };
  const required = (list: readonly ts.TypeParameter[]): number => list.findLastIndex((parameter) => !parameter.getDefault()) + 1;
  const given = (count: number): ((writer: Writer) => string) | undefined =>
    instantiate && ((writer) => instantiate(writer, writer.typeArguments(before, count)));
  const counts = `its type parameters were ${required(before)} to ${before.length}, and are ${required(now)} to ${now.length}`;
  // Nobody passes type arguments to a function that took none, and callers of any function may leave them out.
  const isInferred = task.exported === undefined;
  const fewest = isInferred ? Math.max(required(before), 1) : required(before);
  if (now.length < before.length) walker.note(task, 'break', counts, [given(before.length)]);
  else if (required(now) > fewest && (before.length > 0 || !isInferred)) walker.note(task, 'break', counts, [given(fewest)]);
  else if (now.length > before.length || required(now) !== required(before)) walker.note(task, 'compatible', counts);

  for (const [index, old] of before.slice(0, now.length).entries()) {
    const place = [...task.place, `type parameter ${index + 1}`];
    const route: Route | undefined =
      instantiate &&
      ((writer, fill) => {
        const argument = writer.typeOfValue(fill(''));
        return instantiate(writer, writer.typeArguments(before, Math.max(index + 1, required(before)), [index, argument]));
      });
    const [a, b] = [constraintOf(old, context.before), constraintOf(now[index]!, context.now)];
    const limits = [a ?? context.before.getUnknownType(), b ?? context.now.getUnknownType()] as const;
    if (a ?? b) walker.visit(below(task, ...limits, { flow: 'in', site, place, route, holders: undefined }));
    const [oldDefault, newDefault] = [old.getDefault(), now[index]!.getDefault()];
    if (!oldDefault || !newDefault) continue;
    const defaults = below(task, oldDefault, newDefault, { flow: 'out', site, place, route: undefined, holders: undefined });
    if (survey(context, oldDefault, newDefault).different.length > 0 && walker.fit(defaults) !== 'same') {
      const detail = (): string => `its default was ${shown(oldDefault, context.before)}, is ${shown(newDefault, context.now)}`;
      walker.note(defaults, 'doubt', detail, [], { computed: true });
    }
  }
}

/** One type is a type parameter that the other does not correspond to. */
export function relateParameter(walker: Walker, task: Task): boolean {
  const { context } = walker;
  const { now } = task;
  if (isNew(walker, now)) {
    // A caller's argument decides a new parameter of a function. Anywhere else, its default does.
    const ofFunction = isOfFunction(now);
    const limit = constraintOf(now, context.now) ?? context.now.getUnknownType();
    if (task.flow === 'in' && ofFunction) context.bindings.set(now.symbol, task.before);
    else if (context.bindings.get(now.symbol) === task.before) return true;
    walker.visit(below(task, task.before, task.flow === 'in' && ofFunction ? limit : (now.getDefault() ?? limit)));
    return true;
  }
  const [source, target] = sourceAndTarget(task);
  if (!source.isTypeParameter() || target.isUnion() || is(target, ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return false;
  const [wrapped] = /^(Partial|Readonly)$/.test(target.aliasSymbol?.name ?? '') ? (target.aliasTypeArguments ?? []) : [];
  if (wrapped && (task.flow === 'out' ? arePaired(context, wrapped, source) : arePaired(context, source, wrapped))) {
    noteCompatible(walker, task);
    return true;
  }
  const limit = constraintOf(source, task.flow === 'out' ? context.now : context.before);
  if (!limit || target.isTypeParameter()) noteMismatch(walker, task, [], true);
  else {
    noteCompatible(walker, task);
    walker.visit(task.flow === 'out' ? below(task, target, limit) : below(task, limit, target));
  }
  return true;
}

/** Conditional, mapped and other types that wait for their arguments: they must be computed alike, from like parts. */
export function relateComputed(walker: Walker, task: Task): boolean {
  const { context } = walker;
  const [before, now] = [computationOf(task.before, context.before), computationOf(task.now, context.now)];
  const [source, target] = sourceAndTarget(task);
  if (!before && !now && !target.isTypeParameter()) return relateGenericIntersections(walker, task);
  if (before && now) pairParameters(context, before.parameters, now.parameters);
  if (
    !before ||
    before.form !== now?.form ||
    before.operands.length !== now.operands.length ||
    before.given.length !== now.given.length
  ) {
    if (!walker.first(`unlike ${idOf(task.before)} ${idOf(task.now)} ${task.flow} ${task.site.name}`)) return true;
    if ([source, target].some((type) => is(type, ts.TypeFlags.TemplateLiteral)) && primitiveOf(source) && primitiveOf(target))
      return false;
    const limit = (task.flow === 'out' ? context.now : context.before).getBaseConstraintOfType(source);
    const loosened = limit && limit !== source && (task.flow === 'out' ? below(task, target, limit) : below(task, limit, target));
    const pieces = source.isIntersection()
      ? source.types.map((piece) => (task.flow === 'out' ? below(task, target, piece) : below(task, piece, target)))
      : [];
    if ([...pieces, ...(loosened ? [loosened] : [])].some((each) => walker.fit(each) !== 'breaks')) noteCompatible(walker, task);
    else noteMismatch(walker, task, [], true);
    return true;
  }
  if (!walker.first(`computed ${idOf(task.before)} ${idOf(task.now)} ${task.flow} ${!task.route}`)) return true;
  const site = { ...task.site, open: false };
  const operands = before.operands.map((type, index) => below(task, type, now.operands[index]!, { site, route: undefined }));
  const given = before.given.map((type, index) => below(task, type, now.given[index]!, { site, route: undefined }));
  // A hole for a string takes whatever a template can hold.
  const isOpenHole = (each: Task): boolean =>
    is(target, ts.TypeFlags.TemplateLiteral) && is(sourceAndTarget(each)[1], ts.TypeFlags.String);
  const all = before.results.map((type, index) => below(task, type, now.results[index]!, { site }));
  const results = all.filter((each) => !isOpenHole(each));
  if (all.some((each) => isOpenHole(each) && walker.fit(each) !== 'same')) noteCompatible(walker, task);
  // No consumer code is known to reach one result, so a result that differs is a difference of the whole.
  if (
    [...operands, ...given].some((each) => walker.fit(each) !== 'same') ||
    results.some((each) => walker.fit(each) === 'breaks')
  ) {
    noteMismatch(walker, task, [], true);
    return true;
  }
  // What passed a test must still pass it. An exported type is judged by how the package takes and gives it.
  const tested = before.form.startsWith('conditional') ? operands[1] : undefined;
  const [name] = tested ? namesOf(tested.before, context.before) : [];
  if (tested && name?.args.length === 0 && !context.names.has(name.symbol) && !walker.isTrial)
    walker.visit({ ...tested, flow: 'in' });
  for (const each of given) walker.visit(each);
  for (const result of results)
    walker.visit({ ...result, route: before.form.startsWith('conditional') ? task.route : undefined });
  return true;
}

/** The members of `T & Base` say nothing of `T`, so such pieces are matched first. */
function relateGenericIntersections(walker: Walker, task: Task): boolean {
  const { context } = walker;
  const generic = (type: ts.Type, checker: ts.TypeChecker): ts.Type[] =>
    (type.isIntersection() ? type.types : []).filter((piece) => piece.isTypeParameter() || computationOf(piece, checker));
  const [before, now] = [generic(task.before, context.before), generic(task.now, context.now)];
  const [sources, targets] = task.flow === 'out' ? [now, before] : [before, now];
  for (const target of targets) {
    const pairs = sources.map((source) => (task.flow === 'out' ? below(task, target, source) : below(task, source, target)));
    const match = pairs.find((pair) => walker.fit(pair) === 'same') ?? pairs.find((pair) => walker.fit(pair) === 'fits');
    if (match) walker.visit(match);
    else if (!(task.flow === 'in' && isNew(walker, target))) noteMismatch(walker, task, [], true);
  }
  return false;
}
