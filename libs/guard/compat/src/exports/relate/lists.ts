import ts from 'typescript';
import { elementsOf } from './kinds.ts';
import { isInferred, noteCompatible, noteMismatch } from './leaves.ts';
import { below, onward, type Task, type Walker } from './task.ts';

interface List {
  readonly: boolean;
  fewest: number;
  most: number;
  /** The last stands for all the rest, unless `most` ends the list. */
  elements: readonly ts.Type[];
}

function listOf(type: ts.Type, checker: ts.TypeChecker): List | undefined {
  if (checker.isArrayType(type)) {
    const elements = checker.getTypeArguments(type as ts.TypeReference).slice(0, 1);
    return { readonly: type.symbol.name === 'ReadonlyArray', fewest: 0, most: Infinity, elements };
  }
  if (!checker.isTupleType(type)) return undefined;
  const { target } = type as ts.TupleTypeReference;
  const elements = elementsOf(type as ts.TupleTypeReference, checker);
  const most = target.combinedFlags & ts.ElementFlags.Variable ? Infinity : elements.length;
  return { readonly: target.readonly, fewest: target.minLength, most, elements };
}

/** Arrays and tuples, by length and by element. False unless both types are such. */
export function relateLists(walker: Walker, task: Task): boolean {
  const [before, now] = [listOf(task.before, walker.context.before), listOf(task.now, walker.context.now)];
  if (!before || !now) return false;
  const out = task.flow === 'out';
  const [source, target] = out ? [now, before] : [before, now];
  // A constant list may grow, like an enum.
  const mayGrow = out && target.readonly && task.site.open && isInferred(task);
  if ((source.readonly && !target.readonly) || source.fewest < target.fewest || (source.most > target.most && !mayGrow)) {
    noteMismatch(walker, task);
    return true;
  }
  if (source.readonly !== target.readonly || source.fewest !== target.fewest || source.most !== target.most)
    noteCompatible(walker, task);
  const count = Math.min(Math.max(before.elements.length, now.elements.length), before.most, now.most);
  for (let index = 0; index < count; index++) {
    const at = ({ elements }: List): ts.Type => elements[index] ?? elements.at(-1)!;
    const route = onward(task.route, (writer, expression, fill) => {
      if (out) return fill(`${expression}[${index}]`);
      const length = Math.max(before.fewest, index + 1);
      return `[${Array.from({ length }, (_, place) => (place === index ? fill('') : writer.anything)).join(', ')}]`;
    });
    walker.visit(
      below(task, at(before), at(now), {
        route,
        place: [...task.place, before.most === Infinity ? 'an element' : `element ${index}`],
      }),
    );
  }
  return true;
}
