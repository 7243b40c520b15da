// Generic types of the standard library and of installed packages, which differ only by their arguments.
import ts from 'typescript';
import { partsOf, type Named } from './kinds.ts';
import { allMarks, survey } from './survey.ts';
import { below, onward, type Context, type Flow, type Task, type Walker } from './task.ts';
import type { Writer } from '../witness/writer.ts';

/** For one type argument: how to use a value of it from the container, and how to make a container of one. */
interface Slot {
  place?: string;
  take(container: string, use: (value: string) => string, writer: Writer): string;
  put(value: string, writer: Writer): string;
}

const loop =
  (head: string, items: (container: string) => string = String): Slot['take'] =>
  (container, use, writer) => {
    const item = writer.local('item');
    const code = `${head} (const ${item} of ${items(container)}) { ${use(item)} }`;
    return head === 'for' ? code : `void (async () => { ${code} });`;
  };

const promised: Slot['take'] = (promise, use, writer) => {
  const value = writer.local('value');
  return `${promise}.then((${value}) => { ${use(value)} });`;
};

const place = 'an element';

const CONTAINERS: [RegExp, Slot[]][] = [
  [/^Promise(Like)?$/, [{ take: promised, put: (value) => `Promise.resolve(${value})` }]],
  [/^(Readonly)?Set$/, [{ place, take: loop('for'), put: (value) => `new Set([${value}])` }]],
  [/^(Iterable(Iterator)?|Generator)$/, [{ place, take: loop('for'), put: (value) => `(function* () { yield ${value}; })()` }]],
  [
    /^Async(Iterable(Iterator)?|Generator)$/,
    [{ place, take: loop('for await'), put: (value) => `(async function* () { yield ${value}; })()` }],
  ],
  [
    /^(Readonly)?Map$/,
    [
      {
        place: 'a key',
        take: loop('for', (map) => `${map}.keys()`),
        put: (key, writer) => `new Map([[${key}, ${writer.anything}]])`,
      },
      {
        place,
        take: loop('for', (map) => `${map}.values()`),
        put: (value, writer) => `new Map([[${writer.anything}, ${value}]])`,
      },
    ],
  ],
];

const isForeign = (context: Context, symbol: ts.Symbol | undefined): boolean =>
  symbol?.declarations?.some((node) => context.isOwn(node)) === false;

/** Promises and collections are compared by what they hold. False for any other type. */
export function relateContainers(walker: Walker, task: Task, [before, now]: [Named, Named]): boolean {
  const { context } = walker;
  const slots = CONTAINERS.find(([name, each]) => name.test(before.symbol.name) && each.length <= before.args.length)?.[1];
  if (!slots || !isForeign(context, before.symbol)) return false;
  // What a generator returns or is sent is left to its members.
  if (before.args.some((type, index) => !slots[index] && allMarks(survey(context, type, now.args[index]!)).length > 0))
    return false;
  for (const [index, slot] of slots.entries()) {
    const route = onward(task.route, (writer, expression, fill) =>
      task.flow === 'out' ? slot.take(expression, fill, writer) : slot.put(fill(''), writer),
    );
    walker.visit(
      below(task, before.args[index]!, now.args[index]!, { route, place: [...task.place, ...(slot.place ? [slot.place] : [])] }),
    );
  }
  return true;
}

/**
 * A foreign type that gives out values of its arguments counts as doing only that. Some rarely used method of a big
 * type nearly always takes them too, and that must not make a narrower result a break.
 */
export function boundOf(context: Context, task: Task, [before, now]: [Named, Named]): Flow | undefined {
  const declarations = (before.symbol.declarations ?? []).filter(
    (node) => ts.isClassLike(node) || ts.isInterfaceDeclaration(node),
  );
  if (!isForeign(context, before.symbol) || declarations.length === 0 || (task.bound && task.bound !== task.flow))
    return task.bound;
  const givesOut = (index: number): boolean =>
    declarations.some(({ typeParameters, members, heritageClauses = [] }) => {
      const results = [...members]
        .flatMap((member) => (member as { type?: ts.TypeNode }).type ?? [])
        .map((node) => (ts.isFunctionTypeNode(node) ? node.type : node));
      return [...results, ...heritageClauses].some((node) =>
        node
          .getText()
          .split(/\W+/)
          .includes(typeParameters?.[index]?.name.text ?? '?'),
      );
    });
  const isUnchanged = (type: ts.Type, index: number): boolean => allMarks(survey(context, type, now.args[index]!)).length === 0;
  const isCallable = task.before.getCallSignatures().length + task.before.getConstructSignatures().length > 0;
  return !isCallable && before.args.every((type, index) => isUnchanged(type, index) || givesOut(index)) ? task.flow : undefined;
}

/** Once the walk is through a foreign type and at its argument, it goes on only in the direction that matters. */
export function withinBound(context: Context, task: Task): Task | undefined {
  if (!task.bound) return task;
  const isInside = partsOf(task.before).some(
    (part) => part.flags & ts.TypeFlags.Object && (!part.symbol || isForeign(context, part.symbol)),
  );
  if (isInside) return task;
  return task.flow === task.bound ? { ...task, bound: undefined } : undefined;
}
