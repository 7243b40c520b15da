// The checker forgets an alias of a primitive, and a union with a missing part. The annotations still have both.
import { getOrInsert, listed, unique } from '@oguard/util';
import ts from 'typescript';
import { originOf, resolveAlias } from '../surface/aliases.ts';
import { withoutLayout } from '../surface/sameness.ts';
import { is, isMissing } from './kinds.ts';
import { siteOf, visitDeclared } from './named.ts';
import { counterparts, isSameName, surveyArguments } from './survey.ts';
import type { Task, Walker } from './task.ts';

export const annotationOf = (holder: ts.Node): ts.TypeNode | undefined => (holder as { type?: ts.TypeNode }).type;

export interface Mentions {
  /** Named types that stand for the whole, or for a part of a union or an element of a list. */
  direct: ts.Symbol[];
  all: ts.Symbol[];
  /** Those that cannot be found, with where they should come from. */
  missing: string[];
}

const known = new WeakMap<ts.TypeChecker, Map<ts.Node, Mentions>>();

/** The named types in an annotation, less those inside its members and signatures, which have annotations of their own. */
export function mentionsIn(annotation: ts.Node, checker: ts.TypeChecker): Mentions {
  const ofChecker = getOrInsert(known, checker, () => new Map());
  return getOrInsert(ofChecker, annotation, () => findMentions(annotation, checker));
}

function findMentions(annotation: ts.Node, checker: ts.TypeChecker): Mentions {
  const mentions: Mentions = { direct: [], all: [], missing: [] };
  const visit = (node: ts.Node, direct: boolean): void => {
    if (ts.isTypeLiteralNode(node) || ts.isFunctionLike(node)) return;
    const name = ts.isTypeReferenceNode(node)
      ? node.typeName
      : ts.isExpressionWithTypeArguments(node)
        ? node.expression
        : undefined;
    const found = name && checker.getSymbolAtLocation(name);
    const symbol = found && resolveAlias(found, checker);
    if (name && !symbol?.declarations?.length) {
      const head = checker.resolveName(name.getText().split('.')[0]!, name, ts.SymbolFlags.Alias, false);
      mentions.missing.push(head ? originOf(head, checker).replace(/^default\b/, name.getText()) : name.getText());
    } else if (symbol && symbol.flags & (ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Interface | ts.SymbolFlags.Class)) {
      mentions.all.push(symbol);
      if (direct) mentions.direct.push(symbol);
    }
    const passes =
      ts.isUnionTypeNode(node) ||
      ts.isArrayTypeNode(node) ||
      ts.isParenthesizedTypeNode(node) ||
      (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.ReadonlyKeyword) ||
      /^(Promise|(Readonly)?(Array|Set|Map)|Record|(Async)?Iterable)$/.test(symbol?.name ?? '');
    ts.forEachChild(node, (child) => visit(child, direct && passes));
  };
  visit(annotation, true);
  return mentions;
}

/** Lays a difference to the alias that caused it. Undefined when missing types leave nothing to compare. */
export function readAnnotations(walker: Walker, task: Task): Task | undefined {
  const { context } = walker;
  const [oldNode, newNode] = task.holders?.map(annotationOf) ?? [];
  if (!oldNode || !newNode || !context.isOwn(oldNode) || walker.isTrial) return task;
  const [before, now] = [mentionsIn(oldNode, context.before), mentionsIn(newNode, context.now)];
  const swapped = [...before.missing, ...now.missing].filter(
    (name) => before.missing.includes(name) !== now.missing.includes(name),
  );
  if (swapped.length > 0) {
    if (!acceptsAll(task))
      walker.note(task, 'unknown', `it changed, and ${listed(unique(swapped))} cannot be found`, [], { isUnresolved: true });
    return undefined;
  }
  const causes = causesBehind(walker, task, before, now, new Set());
  const isCause = causes.length === 1 && withoutLayout(oldNode.getText()) === withoutLayout(newNode.getText());
  return isCause ? { ...task, site: { ...siteOf(context, ...causes[0]!), open: false }, place: [] } : task;
}

function causesBehind(
  walker: Walker,
  task: Task,
  before: Mentions,
  now: Mentions,
  seen: Set<ts.Symbol>,
): [ts.Symbol, ts.Symbol][] {
  const { context } = walker;
  return before.direct.flatMap((old): [ts.Symbol, ts.Symbol][] => {
    const symbol = now.direct.find((each) => isSameName(context, old, each));
    if (!symbol || seen.has(old) || context.sameness.unchanged(old, symbol)) return [];
    seen.add(old);
    const [a, b] = [old, symbol].map((each) => each.declarations?.find(ts.isTypeAliasDeclaration));
    if (!a || !b) return [];
    walker.meet(old, task.flow);
    const inner = causesBehind(walker, task, mentionsIn(a.type, context.before), mentionsIn(b.type, context.now), seen);
    return context.sameness.rewritten(old, symbol) ? [[old, symbol]] : inner;
  });
}

/** An input that now takes anything is safe, whatever it took before. */
const acceptsAll = ({ flow, now }: Task): boolean =>
  flow === 'in' && is(now, ts.TypeFlags.Any | ts.TypeFlags.Unknown) && !isMissing(now);

/** A type that cannot be found matters only where its declaration changed. */
export function relateMissing(walker: Walker, task: Task): void {
  const { context } = walker;
  if (acceptsAll(task)) return walker.note(task, 'compatible', 'it now takes anything');
  const pair = counterparts(context, task.before, task.now);
  const [before, now] = task.holders?.map((holder) => annotationOf(holder) ?? holder) ?? [];
  const sameText = !before || !now || withoutLayout(before.getText()) === withoutLayout(now.getText());
  const same =
    isMissing(task.before) &&
    isMissing(task.now) &&
    (pair ? surveyArguments(context, pair).different.length === 0 || sameText : sameText && !task.before.aliasSymbol);
  if (!same) {
    const name = [task.now, task.before].find(isMissing)?.aliasSymbol?.name ?? (now && mentionsIn(now, context.now).missing[0]);
    const component = /^(\w+)_component_/.exec(name ?? '')?.[1];
    const why = component
      ? `the props of a .${component} component are not understood`
      : `${name ?? 'a type that it is built from'} cannot be found`;
    return walker.note(task, 'unknown', `it changed, and ${why}`, [], { isUnresolved: !component });
  }
  if (!before || !now) return;
  // The package's own types may be among the arguments of the missing one.
  const candidates = mentionsIn(now, context.now).all;
  for (const old of mentionsIn(before, context.before).all) {
    const symbol = candidates.find((each) => isSameName(context, old, each));
    if (symbol) visitDeclared(walker, { ...task, route: undefined }, old, symbol);
  }
}
