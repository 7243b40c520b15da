import { referenceIn, resolve, type Resolution } from './references.ts';
import { Node } from './source.ts';
import { partAt, type Part } from './structure.ts';
import { variantsOf } from './variants.ts';

interface Pair {
  a: Node;
  b: Node;
  differs: boolean;
  users: Pair[];
}

/** Whether two places are written alike, and so is all that they refer to. Each pair is looked at once, cycles or not. */
export class Sameness {
  private readonly pairs = new Map<string, Pair>();

  constructor(private readonly ignoresProse = false) {}

  holds(a: Node, b: Node): boolean {
    const queue: Pair[] = [];
    const first = this.pairOf(a, b, queue);
    for (const pair of queue) {
      const needs: [Node, Node][] = [];
      if (!this.alike(pair.a, pair.b, 'object', needs)) spread(pair);
      else
        for (const [x, y] of needs) {
          const needed = this.pairOf(x, y, queue);
          needed.users.push(pair);
          if (needed.differs) spread(pair);
        }
    }
    return !first.differs;
  }

  private pairOf(a: Node, b: Node, queue: Pair[]): Pair {
    const key = a.id < b.id ? `${a.id} ${b.id}` : `${b.id} ${a.id}`;
    let pair = this.pairs.get(key);
    if (!pair) {
      this.pairs.set(key, (pair = { a, b, differs: false, users: [] }));
      queue.push(pair);
    }
    return pair;
  }

  private alike(a: Node, b: Node, part: Part, needs: [Node, Node][]): boolean {
    if (typeof a.value !== 'object' || a.value === null) return a.value === b.value;
    if (typeof b.value !== 'object' || b.value === null || Array.isArray(a.value) !== Array.isArray(b.value)) return false;
    const [keys, others] = [a, b].map((node) => node.keys.filter((key) => !this.ignoresProse || partAt(part, key) !== 'prose'));
    if (keys!.length !== others!.length) return false;
    for (const key of keys!) {
      const value = a.get(key);
      if (typeof value === 'object' ? !this.alike(a.at(key), b.at(key), partAt(part, key), needs) : value !== b.get(key))
        return false;
    }
    const meet = (x: Resolution, y: Resolution | undefined): boolean => {
      if (x instanceof Node && y instanceof Node) return needs.push([x, y]) > 0;
      return !(x instanceof Node) && !(y instanceof Node) && x.target === y?.target && x.problem === y.problem;
    };
    const at = referenceIn(a);
    if (at && !meet(resolve(at), resolve(referenceIn(b)!))) return false;
    if (!a.has('discriminator')) return true;
    const [mine, theirs] = [variantsOf(a), variantsOf(b)];
    return mine.size === theirs.size && [...mine].every(([tag, { target }]) => meet(target, theirs.get(tag)?.target));
  }
}

function spread(start: Pair): void {
  const stack = [start];
  for (let pair = stack.pop(); pair; pair = stack.pop()) {
    if (pair.differs) continue;
    pair.differs = true;
    for (const user of pair.users) stack.push(user);
  }
}
