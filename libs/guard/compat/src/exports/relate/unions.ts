import ts from 'typescript';
import { atomOf, enumOf, is, isNullish, isOptional, literalOf, namesOf, partsOf, primitiveOf } from './kinds.ts';
import { isInferred, noteCompatible, noteMismatch } from './leaves.ts';
import { survey } from './survey.ts';
import { below, onward, type Context, type Route, type Task, type Walker } from './task.ts';

/** Each part that may be supplied must fit some part that is taken. False when there is only one of each. */
export function relateUnions(walker: Walker, task: Task): boolean {
  const { context } = walker;
  const [oldParts, newParts] = withoutSharedEnums(context, partsOf(task.before), partsOf(task.now));
  if (oldParts[0] === task.before && newParts[0] === task.now) return false;
  const out = task.flow === 'out';
  const ignoresNull = out && !context.infersNull && isInferred(task);
  const [sources, targets] = (out ? [newParts, oldParts] : [oldParts, newParts]).map((parts) =>
    parts.filter((part) => !ignoresNull || !is(part, ts.TypeFlags.Null | ts.TypeFlags.Undefined)),
  ) as [ts.Type[], ts.Type[]];
  const several = oldParts.filter((part) => !isNullish(part)).length > 1;
  const pair = (source: ts.Type, target: ts.Type): Task => {
    const [before, now] = out ? [target, source] : [source, target];
    const route = out ? narrowed(context, task, before) : task.route;
    return below(task, before, now, { route, site: several ? { ...task.site, open: false } : task.site });
  };

  const atoms = new Map(targets.map((target) => [atomOf(target), target]));
  const unused = new Set(targets);
  const rest = sources.filter((source) => {
    const twin = atomOf(source)
      ? atoms.get(atomOf(source))
      : [...unused].find((target) => !atomOf(target) && isTwin(walker, pair(source, target)));
    if (twin && !atomOf(twin)) walker.visit(pair(source, twin));
    return !twin || !unused.delete(twin);
  });

  const refused: ts.Type[] = [];
  let widened = false;
  const objects = [...unused].filter(isStructured);
  const restObjects = rest.filter(isStructured);
  for (const source of rest) {
    const kin = isStructured(source)
      ? (objects.find((target) => areKin(context, pair(source, target))) ??
        (objects.length === 1 && (out || restObjects.length === 1) ? objects[0] : undefined))
      : undefined;
    // Two literals that differ never fit, and a union may have thousands.
    const others = targets.filter(
      (target) => !literalOf(target) || (enumOf(source) && literalOf(source) === literalOf(target)) || !atomOf(source),
    );
    const match = [...(kin ? [kin] : []), ...others].find((target) => walker.fit(pair(source, target)) !== 'breaks') ?? kin;
    if (!match) refused.push(source);
    else if (!isStructured(source) || !isStructured(match)) widened = true;
    else {
      unused.delete(match);
      walker.visit(pair(source, match));
    }
  }
  const isConstant = out && task.site.open && isInferred(task) && oldParts.every((part) => literalOf(part));
  const isGrownConstant =
    isConstant && refused.every((part) => literalOf(part) && primitiveOf(part) === primitiveOf(oldParts[0]!));
  if (refused.length > 0 && !isGrownConstant)
    noteMismatch(
      walker,
      task,
      refused,
      [...sources, ...targets].some((part) => is(part, ts.TypeFlags.Instantiable)),
    );
  else if (widened || unused.size + refused.length > 0) noteCompatible(walker, task);
  return true;
}

const isStructured = (type: ts.Type): boolean => atomOf(type) === undefined && !type.isTypeParameter();

function isTwin(walker: Walker, task: Task): boolean {
  const { different, unnamed } = survey(walker.context, task.before, task.now);
  return different.length === 0 && (unnamed.length === 0 || walker.fit(task) === 'same');
}

/** An enum that is there whole on both sides is compared as an export, where a new member is no break. */
function withoutSharedEnums(context: Context, before: readonly ts.Type[], now: readonly ts.Type[]): [ts.Type[], ts.Type[]] {
  const nameOf = (type: ts.Type): string | undefined => {
    const name = enumOf(type)?.name;
    if (!name) return undefined;
    // An enum that was renamed, and is still exported as it was, goes by its old name.
    const isNow = !before.some((part) => enumOf(part) === name.parent);
    const old = isNow ? [...context.successors].find(([, symbol]) => symbol.valueDeclaration === name.parent)?.[0] : undefined;
    return old?.name ?? name.text;
  };
  const wholeIn = (parts: readonly ts.Type[], checker: ts.TypeChecker): Set<string> => {
    const bases = new Set(parts.filter((part) => enumOf(part)).map((part) => checker.getBaseTypeOfLiteralType(part)));
    const whole = [...bases].filter((base) =>
      partsOf(base).every((member) => parts.some((part) => part.symbol === member.symbol)),
    );
    return new Set(whole.map((base) => nameOf(base) ?? ''));
  };
  const [a, b] = [wholeIn(before, context.before), wholeIn(now, context.now)];
  const isKept = (part: ts.Type): boolean => {
    const name = nameOf(part);
    return name === undefined || !a.has(name) || !b.has(name);
  };
  return [before.filter(isKept), now.filter(isKept)];
}

/** The members of an object type that have one possible value. */
function tagsOf(type: ts.Type, checker: ts.TypeChecker): Map<string, ts.Type> {
  const members = checker.getPropertiesOfType(type).filter(({ flags }) => flags & ts.SymbolFlags.Property);
  return new Map(
    members.map((member) => [member.name, checker.getTypeOfSymbol(member)] as const).filter(([, value]) => literalOf(value)),
  );
}

/** Whether two parts are one thing before and after a change: they share a name or a tag. */
function areKin(context: Context, { before, now }: Task): boolean {
  const [name] = namesOf(before, context.before);
  if (name && name.symbol.name === namesOf(now, context.now)[0]?.symbol.name) return true;
  if (before.getCallSignatures().length > 0 && now.getCallSignatures().length > 0) return true;
  const tags = tagsOf(now, context.now);
  const shared = [...tagsOf(before, context.before)].filter(([key]) => tags.has(key));
  return shared.length > 0 && shared.every(([key, value]) => literalOf(value) === literalOf(tags.get(key)!));
}

/** A route on to one part of a union that the package supplies. */
function narrowed(context: Context, task: Task, part: ts.Type): Route | undefined {
  const checker = context.before;
  return onward(task.route, (writer, expression, fill) => {
    const others = partsOf(task.before).filter((other) => other !== part && !isNullish(other));
    if (others.length === 0) return fill(task.before === part ? expression : `${expression}!`);
    const value = writer.local('value');
    const members = checker.getPropertiesOfType(part).filter((member) => !isOptional(member));
    const tag = [...tagsOf(part, checker)].find(([key]) => others.every((other) => primitiveOf(other) ?? other.getProperty(key)));
    const own = members.find(({ name }) => others.every((other) => primitiveOf(other) ?? !other.getProperty(name)));
    const isObject = others.some((other) => primitiveOf(other)) ? `typeof ${value} === "object"` : undefined;
    let tests = [
      isObject,
      tag ? `${writer.member(value, tag[0])} === ${writer.exactly(tag[1])}` : own && `"${own.name}" in ${value}`,
    ];
    if (others.every((other) => primitiveOf(other))) tests = [isObject];
    if (part.getCallSignatures().length > 0) tests = [`typeof ${value} === "function"`];
    if (checker.isArrayLikeType(part)) tests = [`Array.isArray(${value})`];
    const certain = partsOf(task.before).some(isNullish) ? '!' : '';
    return `const ${value} = ${expression}${certain};\nif (${tests.filter(Boolean).join(' && ') || value}) { ${fill(value)} }`;
  });
}
