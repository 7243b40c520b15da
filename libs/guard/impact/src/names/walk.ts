// Follows names from a test's own code, nearest first, until they meet a change.
import { getOrInsert } from '@oguard/util';
import type { Declaration } from './declarations.ts';
import type { NameGraph } from './graph.ts';

export interface Goal {
  isChanged(declaration: Declaration): boolean;
  /** Whether a method may be called although no code that the test reaches names it. */
  isCalledUnseen(method: Declaration): boolean;
}

export interface Walked {
  /** From the test's own code to the change. Undefined if no name leads there. */
  chain: Declaration[] | undefined;
  /** All that was reached, each with what led to it. Complete only where there is no chain. */
  reached: ReadonlyMap<Declaration, Declaration | undefined>;
}

/** All code in the `roots` can run. A method can once its owner can, and some code that can run mentions its name. */
export function walkNames(graph: NameGraph, roots: string[], goal: Goal): Walked {
  const reached = new Map<Declaration, Declaration | undefined>();
  const queue: Declaration[] = [];
  const mentioned = new Set<string>();
  const waiting = new Map<string, Declaration[]>();
  let callsAnyMethod = false;
  const reach = (declarations: Iterable<Declaration>, from?: Declaration): void => {
    for (const each of declarations) {
      if (reached.has(each)) continue;
      reached.set(each, from);
      queue.push(each);
    }
  };
  const chainTo = (last: Declaration): Declaration[] => {
    const chain = [last];
    for (let from = reached.get(last); from; from = reached.get(from)) chain.unshift(from);
    return chain;
  };

  const visit = (declaration: Declaration): void => {
    const { part, methods } = declaration;
    reach(graph.targetsOf(declaration), declaration);
    const handed = graph.callbacksOf(declaration).flatMap(({ mentions }) => mentions);
    for (const name of handed.length > 0 ? [...part.mentions, ...handed] : part.mentions) {
      if (mentioned.has(name)) continue;
      mentioned.add(name);
      reach(waiting.get(name) ?? [], declaration);
    }
    if (part.callsAnyMethod && !callsAnyMethod) {
      callsAnyMethod = true;
      reach([...waiting.values()].flat(), declaration);
    }
    for (const method of methods) {
      const { name } = method.part.method!;
      if (callsAnyMethod || mentioned.has(name) || goal.isCalledUnseen(method)) reach([method], declaration);
      else getOrInsert(waiting, name, () => []).push(method);
    }
  };

  const files = roots.map((path) => graph.file(path));
  // What runs on import comes last, since a chain of the test's own names says more.
  const stages = [
    files.flatMap(({ declarations }) => declarations.filter(({ part }) => !part.alias)),
    files.map(({ loading }) => loading),
  ];
  // Whatever a root exports, its runner may use.
  stages.push(roots.flatMap((path) => graph.allExportsOf(path)));
  let next = 0;
  for (const stage of stages) {
    reach(stage);
    for (; next < queue.length; next++) {
      const declaration = queue[next]!;
      if (goal.isChanged(declaration) || declaration.part.loadsAnything) return { chain: chainTo(declaration), reached };
      const called = graph.isLoading(declaration) && graph.calledOnLoading(declaration.path).find((each) => goal.isChanged(each));
      if (called) return { chain: [...chainTo(declaration), called], reached };
      visit(declaration);
    }
  }
  return { chain: undefined, reached };
}
