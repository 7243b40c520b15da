// A schema as a flat list of alternatives, so that references and composition leave no trace in what is compared.
import { unique } from '@oguard/util';
import { isObject } from '../reading/json.ts';
import { follow, referenceIn, resolve, type Unresolved } from '../reading/references.ts';
import { Node } from '../reading/source.ts';
import { targetOf } from '../reading/variants.ts';
import { isInert } from './keywords.ts';

export type Dialect = 'openapi-3.0' | 'openapi-3.1' | 'json-schema';

export interface Alternative {
  /** Schemas whose own keywords all hold. Their references and composition are already spent. */
  atoms: Node[];
  /** The members of `anyOf` and `oneOf` that were taken. */
  branches: Node[];
  unresolved: Unresolved[];
  /** Unions that were too many to multiply out. */
  deferred: Node[];
  /** Set when it is the null that a `nullable` lets in. It is `moot` where the dialect says to ignore that keyword. */
  nullable?: { at: Node; moot: boolean };
}

export class TooComplex extends Error {}

const MOST_COMBINATIONS = 256;
const MOST_STEPS = 5_000_000;
const ANYTHING: Alternative = { atoms: [], branches: [], unresolved: [], deferred: [] };

export const keyOf = ({ atoms, unresolved, deferred }: Alternative): string =>
  [...atoms, ...deferred, ...unresolved.map(({ at }) => at)].map(({ id }) => id).join(',');

export function both(a: Alternative, b: Alternative): Alternative {
  return {
    atoms: unique([...a.atoms, ...b.atoms]),
    branches: unique([...a.branches, ...b.branches]),
    unresolved: unique([...a.unresolved, ...b.unresolved]),
    deferred: unique([...a.deferred, ...b.deferred]),
    nullable: a.nullable ?? b.nullable,
  };
}

const isBareReference = (node: Node): boolean => node.has('$ref') && node.keys.every((key) => key === '$ref' || isInert(key));

/** Skips references that add nothing, so that all uses of a schema share one comparison. */
export function settle(start: Node): Node {
  const seen = new Set<Node>();
  let node = start;
  while (!seen.has(node) && isBareReference(node)) {
    seen.add(node);
    node = targetOf(node) ?? node;
  }
  return node;
}

export class Shapes {
  private readonly known = new Map<Node, Alternative[]>();
  private readonly combined = new Map<string, Alternative[]>();
  private readonly open = new Set<Node>();
  private loops = 0;
  private steps = 0;

  constructor(readonly dialectOf: (node: Node) => Dialect) {}

  /** Counts work, so that no document can take for ever. */
  spend(steps = 1): void {
    if ((this.steps += steps) > MOST_STEPS) throw new TooComplex();
  }

  /** What satisfies all of the schemas. A place that holds nothing allows any value. */
  of(nodes: Node[]): Alternative[] {
    const key = nodes.map(({ id }) => id).join();
    const alternatives = this.combined.get(key) ?? this.combine(nodes.map((node) => [node, this.expand(node)]));
    this.combined.set(key, alternatives);
    return alternatives;
  }

  private expand(written: Node): Alternative[] {
    const node = settle(written);
    const known = this.known.get(node);
    if (known) return known;
    if (this.open.has(node)) {
      this.loops++;
      return [ANYTHING];
    }
    const loops = this.loops;
    this.open.add(node);
    const alternatives = Array.isArray(node.value) && /^(any|one)Of$/.test(node.key ?? '') ? this.union(node) : this.schema(node);
    this.open.delete(node);
    // What was cut short by a loop is right only for this way in.
    if (loops === this.loops || this.open.size === 0) this.known.set(node, alternatives);
    return alternatives;
  }

  private union(list: Node): Alternative[] {
    // A subtype that extends the union which lists it has already made the choice.
    if (list.children.some((branch) => this.open.has(settle(branch)) && settle(branch) !== list.parent)) {
      this.loops++;
      return [ANYTHING];
    }
    const all = list.children.flatMap((branch) =>
      settle(branch) === list.parent ? [] : this.expand(branch).map((one) => ({ ...one, branches: [branch, ...one.branches] })),
    );
    this.spend(all.length);
    return [...new Map(all.map((one) => [keyOf(one), one])).values()];
  }

  private schema(node: Node): Alternative[] {
    if (node.value === false) return [];
    const at = referenceIn(node);
    const dialect = this.dialectOf(node);
    const ignoresSiblings = at !== undefined && dialect === 'openapi-3.0';
    const marks = { readOnly: node.get('readOnly'), writeOnly: node.get('writeOnly') };
    const parts: [Node, Alternative[]][] = [[node, [{ ...ANYTHING, atoms: [ignoresSiblings ? node.standIn(marks) : node] }]]];
    if (at) {
      // A bare reference is left unsettled only when it leads nowhere, or back to itself.
      const target = isBareReference(node) ? follow(node) : resolve(at);
      parts.push(target instanceof Node ? [target, this.expand(target)] : [node, [{ ...ANYTHING, unresolved: [target] }]]);
    }
    if (!ignoresSiblings && isObject(node.value)) {
      const unions = ['anyOf', 'oneOf'].filter((key) => Array.isArray(node.get(key))).map((key) => node.at(key));
      for (const inner of [...node.at('allOf').children, ...unions]) parts.push([inner, this.expand(inner)]);
    }
    const alternatives = this.combine(parts);
    if (node.get('nullable') !== true) return alternatives;
    const nullable = { at: node.at('nullable'), moot: ignoresSiblings || dialect === 'openapi-3.1' };
    return [...alternatives, { ...ANYTHING, atoms: [nullable.at.standIn({ type: 'null' })], nullable }];
  }

  private combine(parts: [Node, Alternative[]][]): Alternative[] {
    if (parts.length === 1) return parts[0]![1];
    const unions = parts.filter(([, alternatives]) => alternatives.length > 1);
    const defers = unions.length > 1 && unions.reduce((count, [, { length }]) => count * length, 1) > MOST_COMBINATIONS;
    let result = [ANYTHING];
    for (const [node, alternatives] of parts) {
      const factor = defers && alternatives.length > 1 ? [{ ...ANYTHING, deferred: [node] }] : alternatives;
      result = result.flatMap((one) => factor.map((other) => both(one, other)));
      this.spend(result.length * (1 + ((result[0]?.atoms.length ?? 0) >> 3)));
    }
    return result;
  }
}
