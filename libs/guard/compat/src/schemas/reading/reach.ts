import { follow, referenceIn, resolve, type Resolution, type Unresolved } from './references.ts';
import { Node, type Source } from './source.ts';
import { partsIn, type Part } from './structure.ts';
import { variantsOf } from './variants.ts';
import { memoize } from '@oguard/util';

export interface Reach {
  /** The files that a document is made of, its own included. */
  sources: Set<Source>;
  unresolved: Unresolved[];
}

export const reachOf = memoize((source: Source): Reach => {
  const sources = new Set([source]);
  const unresolved = new Map<Node, Unresolved>();
  const queue = new Map<Node, Part>([[source.root, 'object']]);
  const arrive = (target: Resolution, part: Part): void => {
    if (target.source) sources.add(target.source);
    if (!(target instanceof Node)) unresolved.set(target.at, target);
    else if (!queue.has(target)) queue.set(target, part);
  };
  for (const [node, part] of queue) {
    const at = referenceIn(node);
    if (at) arrive(resolve(at), part);
    if (at && node.keys.length === 1 && isShortLoop(node)) arrive(follow(node), part);
    if (part === 'object' && node.has('discriminator')) for (const { target } of variantsOf(node).values()) arrive(target, part);
    for (const [inner, innerPart] of partsIn(node, part)) arrive(inner, innerPart);
  }
  return { sources, unresolved: [...unresolved.values()] };
});

/** Following every chain to its end would take the square of its length. */
function isShortLoop(start: Node): boolean {
  let node: Resolution = start;
  for (let step = 0; step < 16; step++) {
    const at: Node | undefined = node instanceof Node ? referenceIn(node) : undefined;
    if (!at) return false;
    node = resolve(at);
    if (node === start) return true;
  }
  return false;
}
