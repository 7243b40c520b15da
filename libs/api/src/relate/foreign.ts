// Generic types of the standard library and of installed packages, which differ only by their arguments.
import ts from 'typescript';
import { partsOf, type Named } from './kinds.ts';
import { allMarks, survey } from './survey.ts';
import { below, flipped, onward, type Context, type Flow, type Task, type Walker } from './task.ts';
import type { Writer } from '../witness/writer.ts';

/** For one type argument: how to get a value of it out of the container, and how to put one in. */
type Slot = [take: (container: string) => string, put: (value: string, writer: Writer) => string];

const first = (container: string): string => `[...${container}][0]`;

const CONTAINERS: [RegExp, Slot[]][] = [
  [/^(Readonly)?Set$/, [[first, (value) => `new Set([${value}])`]]],
  [/^Iterable$/, [[first, (value) => `[${value}]`]]],
  [
    /^(Readonly)?Map$/,
    [
      [(map) => first(`${map}.keys()`), (key, writer) => `new Map([[${key}, ${writer.anything}]])`],
      [(map) => first(`${map}.values()`), (value, writer) => `new Map([[${writer.anything}, ${value}]])`],
    ],
  ],
];

const isForeign = (context: Context, symbol: ts.Symbol | undefined): boolean => symbol?.declarations?.some((node) => context.isOwn(node)) === false;

/** Promises and collections are compared by what they hold. False for any other type. */
export function relateContainers(walker: Walker, task: Task, [before, now]: [Named, Named]): boolean {
  if (!isForeign(walker.context, before.symbol)) return false;
  if (/^Promise(Like)?$/.test(before.symbol.name) && before.args.length === 1) {
    const route = onward(task.route, (writer, expression, fill) => {
      if (task.flow === 'in') return `Promise.resolve(${fill('')})`;
      const value = writer.local('value');
      return `${expression}.then((${value}) => { ${fill(value)} });`;
    });
    walker.visit(below(task, before.args[0]!, now.args[0]!, { route }));
    return true;
  }
  const slots = CONTAINERS.find(([name, each]) => name.test(before.symbol.name) && each.length <= before.args.length)?.[1];
  for (const [index, [take, put]] of slots?.entries() ?? []) {
    const route = onward(task.route, (writer, expression, fill) => (task.flow === 'out' ? fill(take(expression)) : put(fill(''), writer)));
    const place = [...task.place, index + 1 < slots!.length ? 'a key' : 'an element'];
    walker.visit(below(task, before.args[index]!, now.args[index]!, { route, place }));
  }
  return slots !== undefined;
}

/**
 * The one direction in which the arguments that changed matter, as the compiler measures it. Some rarely used method
 * of a big type nearly always turns them the other way too, and that must not make a narrower result a break.
 */
export function boundOf(context: Context, task: Task, [before, now]: [Named, Named]): Flow | undefined {
  const { target } = task.before as ts.TypeReference & { target?: { variances?: number[] } };
  if (!isForeign(context, before.symbol) || target?.symbol !== before.symbol || (task.bound && task.bound !== task.flow)) return task.bound;
  // Relating two instances makes the checker measure the variances.
  context.before.isTypeAssignableTo(task.before, target);
  const changed = before.args.flatMap((type, index) =>
    allMarks(survey(context, type, now.args[index]!)).length > 0 ? [(target.variances?.[index] ?? 0) & 7] : [],
  );
  const [COVARIANT, CONTRAVARIANT] = [1, 2];
  if (changed.every((variance) => variance & COVARIANT)) return task.flow;
  return changed.every((variance) => variance === CONTRAVARIANT) ? flipped(task.flow) : undefined;
}

/** Once the walk is through a foreign type and at its argument, it goes on only in the direction that matters. */
export function withinBound(context: Context, task: Task): Task | undefined {
  if (!task.bound) return task;
  const isInside = partsOf(task.before).some((part) => part.flags & ts.TypeFlags.Object && (!part.symbol || isForeign(context, part.symbol)));
  if (isInside) return task;
  return task.flow === task.bound ? { ...task, bound: undefined } : undefined;
}
