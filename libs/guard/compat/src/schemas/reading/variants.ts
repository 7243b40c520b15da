import { isObject } from './json.ts';
import { referenceIn, resolve, type Resolution } from './references.ts';
import { Node } from './source.ts';

export interface Variant {
  at: Node;
  target: Resolution;
  /** Named in `mapping`, rather than known by its schema's name. */
  isMapped: boolean;
}

export const branchesOf = (schema: Node): Node[] => [...schema.at('oneOf').children, ...schema.at('anyOf').children];

/** The schemas that an OpenAPI discriminator selects, by tag. A subtype may be reached in no other way. */
export function variantsOf(schema: Node): Map<string, Variant> {
  const variants = new Map<string, Variant>();
  if (!isObject(schema.get('discriminator')) || !schema.at('discriminator').at('propertyName').text) return variants;
  const named = schema.source.root.at('components').at('schemas');
  for (const at of schema.at('discriminator').at('mapping').children) {
    const byName = named.at(at.text ?? '');
    variants.set(at.key!, { at, target: byName.exists ? byName : resolve(at), isMapped: true });
  }
  const mapped = new Set([...variants.values()].map(({ target }) => target));
  const branches = branchesOf(schema);
  const implied =
    branches.length > 0
      ? branches.map((at) => ({ at, target: targetOf(at) }))
      : named.children
          .filter((other) => other.at('allOf').children.some((member) => targetOf(member) === schema))
          .map((at) => ({ at, target: at }));
  for (const { at, target } of implied)
    if (target?.key !== undefined && !mapped.has(target) && !variants.has(target.key))
      variants.set(target.key, { at, target, isMapped: false });
  return variants;
}

export function targetOf(node: Node): Node | undefined {
  const at = referenceIn(node);
  const target = at && resolve(at);
  return target instanceof Node ? target : undefined;
}
