// Compares named types: interfaces, classes and aliases.
import { unique } from '@oguard/util';
import ts from 'typescript';
import { computationOf } from './computations.ts';
import { boundOf, relateContainers } from './foreign.ts';
import { isClass, isInstanceOnly, namesOf, partsOf, typeParametersOf, type Named } from './kinds.ts';
import { allMarks, counterparts, pairParameters, survey, surveyArguments, type Marks } from './survey.ts';
import { below, idOf, onward, type Context, type Flow, type Site, type Task, type Walker } from './task.ts';

const MOST_NESTING = 2;

export function siteOf(context: Context, before: ts.Symbol, now: ts.Symbol): Site {
  const holder = before.name === '__class' ? ts.getNameOfDeclaration(before.valueDeclaration)?.getText() : undefined;
  return {
    name: context.names.get(before) ?? holder ?? before.name,
    symbols: [before, now],
    node: now.declarations?.[0],
    open: true,
  };
}

export const declaredKey = (before: ts.Symbol, now: ts.Symbol, flow: Flow, hasRoute: boolean): string =>
  `declared ${idOf(before)} ${idOf(now)} ${flow} ${hasRoute}`;

/** Compares a named type as declared, once, however many places use it. */
export function visitDeclared(walker: Walker, task: Task, before: ts.Symbol, now: ts.Symbol): void {
  const { context } = walker;
  const [a, b] = [context.before.getDeclaredTypeOfSymbol(before), context.now.getDeclaredTypeOfSymbol(now)];
  // Consumers get instances of a class from the package, even when they pass them back to it.
  const passedBack = task.flow === 'in' && isClass(a) && a.symbol === before && isInstanceOnly(before);
  const [flow, route] = passedBack ? (['out', undefined] as const) : [task.flow, task.route];
  if (walker.isTrial || !walker.meet(before, flow) || context.sameness.unchanged(before, now)) return;
  if (!walker.first(declaredKey(before, now, flow, route !== undefined))) return;
  pairParameters(context, typeParametersOf(before, context.before), typeParametersOf(now, context.now));
  const holders: Task['holders'] = [before.declarations![0]!, now.declarations![0]!];
  walker.visit(
    below(task, a, b, {
      flow,
      route,
      site: siteOf(context, before, now),
      place: [],
      holders,
      opened: [before],
      depth: 0,
      nesting: 0,
    }),
  );
}

/** Deals with instances of named types. False when their structure is still to be compared. */
export function relateNamed(walker: Walker, task: Task): boolean {
  const { context } = walker;
  const pair = counterparts(context, task.before, task.now, task.opened);
  if (!pair) return task.opened.length === 0 && isRepeated(walker, task);
  const [before, now] = pair;
  const marks = surveyArguments(context, pair);
  const alike = marks.different.length === 0;
  const changed = !context.sameness.unchanged(before.symbol, now.symbol);
  if (alike && marks.unnamed.length === 0 && (walker.isTrial || (!changed && marks.named.length === 0))) return true;
  if (changed && alike) visitDeclared(walker, task, before.symbol, now.symbol);
  if (before.args.length + now.args.length === 0 || !walker.meet(before.symbol, task.flow)) return true;
  if (context.before.isArrayType(task.before) && !task.before.aliasSymbol) return false;
  if (relateContainers(walker, task, pair)) return true;
  if (task.flow === 'in' && isInstanceOnly(before.symbol) && task.before.symbol === before.symbol)
    return relatePassedBack(walker, task, pair);

  const isFamily = (before.symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface)) !== 0;
  // An instance that was an argument of the last one is smaller than it, and so no step towards growing.
  const nesting = (task.nesting ?? 0) + Number(isFamily && !task.wrapped?.some((type) => partsOf(type).includes(task.before)));
  if (isFamily && relateByArguments(walker, { ...task, nesting }, pair, marks)) return true;

  // Instances with the same marks would show the same differences, and a generic type can make endless instances.
  const own = alike && marks.unnamed.length === 0;
  const places = before.args
    .map((type, index) => (now.args[index] ? Math.sign(allMarks(survey(context, type, now.args[index])).length) : 0))
    .join('');
  const key = `instance ${idOf(before.symbol)} ${task.flow} ${task.bound} ${!task.route} ${places} ${unique(allMarks(marks)).join()} ${alike ? '' : task.site.name}`;
  if (!walker.first(key) || (own && marks.named.length === 0 && computationOf(task.before, context.before))) return true;
  if (own && isFamily && !isWorthOpening(walker, task, before.symbol, marks)) return true;
  const place =
    own && changed ? { site: siteOf(context, before.symbol, now.symbol), place: [] } : { site: { ...task.site, open: false } };
  walker.visit({
    ...task,
    ...place,
    nesting: own ? 0 : nesting,
    wrapped: before.args,
    opened: [...task.opened, before.symbol],
    depth: own ? 0 : task.depth,
    bound: boundOf(context, task, pair),
  });
  return true;
}

/**
 * Methods that wrap their own type make instances without end. Where the arguments prove to be the same, or deep inside
 * other instances, the arguments are compared in place of the members. False when the members are still to be compared.
 */
function relateByArguments(walker: Walker, task: Task, [before, now]: [Named, Named], { different, unnamed }: Marks): boolean {
  if (different.length + unnamed.length === 0) return false;
  const changes = { route: undefined, holders: undefined, site: { ...task.site, open: false } };
  const args = before.args.slice(0, now.args.length).map((type, index) => below(task, type, now.args[index]!, changes));
  const isSame = before.args.length === now.args.length && args.every((each) => walker.fit(each) === 'same');
  if (isSame && walker.isTrial) return true;
  if (task.nesting! <= MOST_NESTING && (!isSame || walker.context.left.instances-- > 0)) return false;
  for (const each of args) walker.visit(each);
  return true;
}

/**
 * An instance whose arguments are the same named types as before only shows in which directions those are used.
 * Where generic types all lead to each other there is no end of such instances, so past the nearest ones, one is
 * opened only for an argument that was itself edited, or that nothing else leads to.
 */
function isWorthOpening(walker: Walker, task: Task, generic: ts.Symbol, { named }: Marks): boolean {
  const { context } = walker;

  const open = named.filter(([symbol]) => !(isInstanceOnly(symbol) && context.names.has(symbol)));
  if (open.length === 0) return false;
  if (context.left.instances-- > 0) return true;
  return open.some(([before, now]) => {
    if (context.sameness.rewritten(before, now)) return walker.first(`argument ${idOf(generic)} ${idOf(before)} ${task.flow}`);
    return !context.names.has(before) && !context.flows.has(before) && walker.first(`argument ${idOf(before)}`);
  });
}

/** Two types of different names are compared by structure, once for each site. */
function isRepeated(walker: Walker, task: Task): boolean {
  const [before] = namesOf(task.before, walker.context.before);
  const [now] = namesOf(task.now, walker.context.now);
  if (!before || !now) return false;
  const marks = unique(allMarks(surveyArguments(walker.context, [before, now])));
  return !walker.first(
    `renamed ${idOf(before.symbol)} ${idOf(now.symbol)} ${task.flow} ${!task.route} ${marks.join()} ${task.site.name}`,
  );
}

function relatePassedBack(walker: Walker, task: Task, [before, now]: [Named, Named]): true {
  const route = onward(task.route, (writer) => writer.exactly(task.before));
  for (const [index, type] of before.args.entries())
    if (now.args[index]) walker.visit(below(task, type, now.args[index], { route, site: { ...task.site, open: false } }));
  return true;
}

/** The class, interface or alias whose body declares a member. */
export function ownerOf(member: ts.Symbol | undefined, checker: ts.TypeChecker): ts.Symbol | undefined {
  const declaration = member?.declarations?.[0];
  let node = declaration && ts.isParameter(declaration) ? declaration.parent.parent : declaration?.parent;
  while (node && (ts.isTypeLiteralNode(node) || ts.isIntersectionTypeNode(node) || ts.isParenthesizedTypeNode(node)))
    node = node.parent;
  const isNamed = node && (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node));
  const name = isNamed ? ts.getNameOfDeclaration(node as ts.Declaration) : undefined;
  return name && checker.getSymbolAtLocation(name);
}
