// Compares the ways to call a function or a constructor: overloads, parameters and results.
import ts from 'typescript';
import { hasModifier, isTagged } from '../surface/visibility.ts';
import { relateParameterLists } from './generics.ts';
import { is, shown } from './kinds.ts';
import { wasAndIs } from './leaves.ts';
import { relateConstness, relateShadowing } from './resolution.ts';
import { parametersOf, type Call } from './parameters.ts';
import { pairParameters } from './survey.ts';
import { below, ending, flipped, onward, RESULT, type Draft, type Fit, type Task, type Walker } from './task.ts';
import { relateTypeGuards } from './type-guards.ts';

/** With a `count`, only the calls that pass just so many arguments are meant. */
type Pair = [before: ts.Signature, now: ts.Signature, count?: number];

function signaturesOf(type: ts.Type, kind: ts.SignatureKind, checker: ts.TypeChecker): ts.Signature[] {
  const all = checker.getSignaturesOfType(type, kind);
  return all.filter(({ declaration }) => {
    if (hasModifier(declaration, ts.ModifierFlags.Private)) return false;
    // A tag on the only signature of a function is a tag on the function, which is dealt with there.
    return !declaration || !isTagged(declaration) || (all.length === 1 && !ts.isConstructorDeclaration(declaration));
  });
}

/** Whether `new` may be used outside a subclass. */
function isOpen(type: ts.Type, { declaration }: ts.Signature): boolean {
  const owner = type.symbol?.valueDeclaration;
  const isAbstract =
    owner && ts.isClassLike(owner)
      ? hasModifier(owner, ts.ModifierFlags.Abstract)
      : hasModifier(declaration, ts.ModifierFlags.Abstract) && ts.isConstructorTypeNode(declaration!);
  return !isAbstract && !hasModifier(declaration, ts.ModifierFlags.Protected);
}

/** Each way of calling that there was must still be there. */
export function relateSignatures(walker: Walker, outer: Task, kind: ts.SignatureKind): void {
  const { context } = walker;
  const [before, now] = [signaturesOf(outer.before, kind, context.before), signaturesOf(outer.now, kind, context.now)];
  if (before.length + now.length === 0) return;
  const constructs = kind === ts.SignatureKind.Construct;
  const name = constructs && outer.site.open ? `${outer.site.name}.constructor` : outer.site.name;
  const task = { ...outer, site: { ...outer.site, name, open: false }, exported: undefined };
  const out = task.flow === 'out';
  const how = (old: ts.Signature): Call => {
    if (!constructs) return 'call';
    return isOpen(task.before, old) ? 'new' : 'super';
  };
  const use = (old: ts.Signature): Draft | undefined =>
    ending(task.route, (writer, callee) => `${writer.call(callee, old, how(old))};`);

  if (before.length === 0 || now.length === 0) {
    const detail = `it can ${before.length > 0 ? 'no longer' : 'now'} be ${constructs ? 'constructed' : 'called'}`;
    const draft = out ? before[0] && use(before[0]) : ending(task.route, (writer) => writer.exactly(task.before));
    // A function still passes for an object that asks for nothing.
    const stillTaken = !out && now.length === 0 && context.now.getPropertiesOfType(task.now).length === 0;
    return walker.note(task, (out && before.length === 0) || stillTaken ? 'compatible' : 'break', detail, [draft]);
  }

  const pairs = before.flatMap((old, index) =>
    countsToTry(walker, old, out ? now : []).map((count): Pair => [
      old,
      now.length === 1 ? now[0]! : overloadFor(walker, task, before, index, now, count),
      count,
    ]),
  );
  const taken = new Set(pairs.map(([, match]) => match));
  for (const [old, match, count] of pairs) {
    const index = before.indexOf(old);
    const site = {
      ...task.site,
      node: match.declaration && context.isOwn(match.declaration) ? match.declaration : task.site.node,
    };
    const place = before.length > 1 ? [...task.place, `overload ${index + 1}`] : task.place;
    if (constructs && out && isOpen(task.before, old) && !isOpen(task.now, match))
      walker.note({ ...task, site }, 'break', 'it can now be constructed only by a subclass', [use(old)]);
    else if (constructs && out && !isOpen(task.before, old) && isOpen(task.now, match))
      walker.note({ ...task, site }, 'compatible', 'anyone can now construct it');
    relatePair(walker, { ...task, site, place }, [old, match, count], how(old));
    for (const ahead of out && !constructs ? now.slice(0, now.indexOf(match)) : [])
      if (!taken.has(ahead)) relateShadowing(walker, { ...task, site, place }, old, ahead);
  }
  if (taken.size < now.length) walker.note(task, 'compatible', `it has ${now.length - taken.size} more overloads`);
}

/** A signature with optional parameters may have been split into an overload for each number of arguments. */
function countsToTry({ context }: Walker, old: ts.Signature, now: ts.Signature[]): (number | undefined)[] {
  const { fewest, most } = parametersOf(old, context.before);
  const spans = now.map((each) => parametersOf(each, context.now));
  const covers = (from: number, to: number): boolean => spans.some((span) => span.fewest <= from && span.most >= to);
  if (most === Infinity || covers(fewest, most)) return [undefined];
  const counts = Array.from({ length: most - fewest + 1 }, (_, index) => fewest + index);
  return counts.every((count) => covers(count, count)) ? counts : [undefined];
}

function worstOf(fits: Fit[]): Fit {
  if (fits.includes('breaks')) return 'breaks';
  return fits.includes('fits') ? 'fits' : 'same';
}

/** How well a new signature takes the arguments of an old one. It only tries the pairing, and reports nothing. */
function fitOfInputs(walker: Walker, task: Task, pair: Pair): Fit {
  const { parameters } = walker.context;
  const fits: Fit[] = [];
  let ofInputs: Fit | undefined;
  const trial: Walker = {
    context: walker.context,
    isTrial: true,
    fit: (each) => walker.fit(each),
    first: () => true,
    meet: () => true,
    note: (_, effect) => fits.push(effect === 'compatible' ? 'fits' : 'breaks'),
    visit(each) {
      // The result is visited last, so all that came before it was about the inputs.
      if (each.place.at(-1) === RESULT) ofInputs = worstOf(fits);
      const isBroken = (ofInputs ?? worstOf(fits)) === 'breaks';
      if (!isBroken) fits.push(walker.fit(each));
    },
  };
  // A pairing that is only tried must not make a new type parameter look like an old one.
  const unpaired = (pair[1].typeParameters ?? []).filter(({ symbol }) => !parameters.has(symbol));
  relatePair(trial, task, pair, 'call');
  for (const { symbol } of unpaired) parameters.delete(symbol);
  return ofInputs ?? worstOf(fits);
}

/** The overload that a call written for an old one now resolves to, or failing that the one most like it. */
function overloadFor(
  walker: Walker,
  task: Task,
  before: ts.Signature[],
  index: number,
  now: ts.Signature[],
  count?: number,
): ts.Signature {
  const fitOf = (old: ts.Signature, candidate: ts.Signature): Fit =>
    fitOfInputs(walker, task, [old, candidate, old === before[index] ? count : undefined]);
  const fits = now.map((candidate) => fitOf(before[index]!, candidate));
  const wasAhead = (candidate: ts.Signature): boolean => before.slice(0, index).some((old) => fitOf(old, candidate) === 'same');
  const sameCount = now.length === before.length;
  // Where nothing was added, an overload that is still in its place is its own match.
  if (sameCount && fits[index] === 'same' && before.slice(0, index).every((old, at) => fitOf(old, now[at]!) === 'same'))
    return now[index]!;
  const arity = (signature: ts.Signature): number => signature.parameters.length;
  return (
    now.find((candidate, at) => fits[at] !== 'breaks' && !wasAhead(candidate)) ??
    now.find((_, at) => fits[at] !== 'breaks') ??
    now.find((candidate) => count !== undefined && arity(candidate) === count) ??
    (sameCount ? now[index] : now.find((candidate) => arity(candidate) === arity(before[index]!))) ??
    now.at(-1)!
  );
}

function relatePair(walker: Walker, outer: Task, pair: Pair, how: Call): void {
  const { context } = walker;
  const [before, now] = pair;
  const isProbeable = before.typeParameters && outer.route && outer.flow === 'out' && how === 'call';
  const task = isProbeable ? { ...outer, generic: { signature: before, callee: outer.route! } } : outer;
  const out = task.flow === 'out';
  const lists = [before.typeParameters ?? [], now.typeParameters ?? []] as const;
  const { route } = task;
  if (!out || how !== 'call' || task.bound) pairParameters(context, ...lists);
  else
    relateParameterLists(
      walker,
      task,
      ...lists,
      route && ((writer, given) => route(writer, (callee) => `${writer.call(callee, before, how, { typeArguments: given })};`)),
    );
  if (out && how === 'call') relateConstness(walker, task, before, now);
  relateInputs(walker, task, pair, how);
  relateTypeGuards(walker, task, before, now);
  const holders: Task['holders'] = before.declaration && now.declaration && [before.declaration, now.declaration];
  const result = onward(route, (writer, callee, fill) => (out ? fill(writer.call(callee, before, how)) : `() => (${fill('')})`));
  const changes = { route: how === 'super' ? undefined : result, holders, place: [...task.place, RESULT] };
  walker.visit(below(task, before.getReturnType(), now.getReturnType(), changes));
}

function argumentCount({ fewest, most }: { fewest: number; most: number }): string {
  if (fewest === most) return `${most}`;
  return most === Infinity ? `${fewest} or more` : `${fewest} to ${most}`;
}

function relateInputs(walker: Walker, task: Task, [oldSignature, newSignature, only]: Pair, how: Call): void {
  const { context } = walker;
  const out = task.flow === 'out';
  const [before, now] = [parametersOf(oldSignature, context.before), parametersOf(newSignature, context.now)];
  if (only !== undefined) before.fewest = before.most = only;
  const counts = `its arguments were ${argumentCount(before)}, and are ${argumentCount(now)}`;
  const calledWith = (count: number): Draft | undefined =>
    ending(task.route, (writer, callee) =>
      out ? `${writer.call(callee, oldSignature, how, { count })};` : writer.callback(count),
    );
  if (out && now.fewest > before.fewest) walker.note(task, 'break', counts, [calledWith(before.fewest)]);
  else if (now.most < before.most)
    walker.note(task, 'break', counts, [
      calledWith(now.most + 1),
      out ? undefined : ending(task.route, (writer) => writer.exactly(task.before)),
    ]);
  else if (argumentCount(before) !== argumentCount(now)) walker.note(task, 'compatible', counts);

  const count = Math.min(Math.max(before.list.length, now.list.length), before.most, now.most);
  for (let index = 0; index < count; index++) {
    const [old, parameter] = [before.list[index] ?? before.list.at(-1)!, now.list[index] ?? now.list.at(-1)!];
    const route = onward(task.route, (writer, callee, fill) =>
      out ? `${writer.call(callee, oldSignature, how, { at: [index, () => fill('')] })};` : writer.callback(index + 1, fill),
    );
    const holders: Task['holders'] = old.node && parameter.node && [old.node, parameter.node];
    const input = below(task, old.type, parameter.type, {
      flow: flipped(task.flow),
      route,
      holders,
      place: [...task.place, `parameter ${index + 1}`],
    });
    relateParameter(walker, task, input, oldSignature.declaration);
  }
  relateThis(walker, task, [oldSignature, newSignature], calledWith(before.fewest));
}

/** The compiler lets a method's parameters vary both ways, unless they are callbacks. `task` is that of the whole signature. */
function relateParameter(walker: Walker, task: Task, input: Task, declaration: ts.Signature['declaration']): void {
  const { context } = walker;
  const isCallback = context.before.getNonNullableType(input.before).getCallSignatures().length > 0;
  if (!declaration || isCallback) return walker.visit(input);
  const fitsEitherWay = (): boolean => [input, { ...input, flow: task.flow }].some((each) => walker.fit(each) !== 'breaks');

  // That keeps most implementations of a method compiling, and there may be none.
  const mayBeImplemented = task.flow !== 'out' && task.isGuessed && ts.isMethodSignature(declaration) && !walker.isTrial;
  if (mayBeImplemented && walker.fit(input) === 'breaks' && fitsEitherWay())
    return walker.note(input, 'doubt', () => wasAndIs(context, input));

  // It is also how `Map<K, V>` can follow its `V`.
  const isForeignMethod =
    !context.isOwn(declaration) && (ts.isMethodSignature(declaration) || ts.isMethodDeclaration(declaration));
  if (!isForeignMethod || !fitsEitherWay()) walker.visit(input);
}

function relateThis(walker: Walker, task: Task, [oldSignature, newSignature]: Pair, plainCall: Draft | undefined): void {
  const { context } = walker;
  const out = task.flow === 'out';
  const before = oldSignature.thisParameter && context.before.getTypeOfSymbol(oldSignature.thisParameter);
  const now = newSignature.thisParameter && context.now.getTypeOfSymbol(newSignature.thisParameter);
  const matters = (type: ts.Type): boolean => !is(type, ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Void);
  const route = onward(task.route, (writer, callee, fill) => {
    if (!out) return `function () { ${fill('this')} return ${writer.anything}; }`;
    const rest = Array<string>(parametersOf(oldSignature, context.before).fewest).fill(writer.anything);
    return `${callee}.call(${[fill(''), ...rest].join(', ')});`;
  });
  if (before && now)
    walker.visit(
      below(task, before, now, { flow: flipped(task.flow), route, holders: undefined, place: [...task.place, 'this'] }),
    );
  else if (out && now && matters(now))
    walker.note(task, 'break', () => `it now needs a this of ${shown(now, context.now)}`, [plainCall]);
  else if (!out && before && matters(before))
    walker.note(task, 'break', 'it is no longer given a this', [ending(route, (writer, self) => writer.keep(self, before))]);
}
