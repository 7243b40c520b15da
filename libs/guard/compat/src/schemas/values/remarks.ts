// What a schema says beside which values are valid, and what in it cannot be read.
import { unique } from '@oguard/util';
import { canonical, isObject } from '../reading/json.ts';
import { Node } from '../reading/source.ts';
import { branchesOf, variantsOf } from '../reading/variants.ts';
import { keywordsOf, placeFor, typeNames } from './facets.ts';
import { isUnderstood, TYPE_NAMES } from './keywords.ts';
import { removedOrAdded, type Sides } from './loss.ts';
import type { Alternative } from './shape.ts';

/** True when the two sides rest on different references that lead nowhere, so that nothing more can be said. */
export function findBlindSpots({ from, to, fromAt, toAt, out }: Sides): boolean {
  const [had, has] = [from, to].map((side) => side.flatMap(({ unresolved }) => unresolved));
  const odd = [...had!, ...has!].filter(({ target }) => ![had!, has!].every((side) => side.some((one) => one.target === target)));
  const first = odd.find(({ at }) => at.isNew) ?? odd[0];
  if (!first) return false;
  const says = `the reference ${first.at.text} cannot be followed, so what it stood for cannot be compared`;
  const [fromPlace, toPlace] = [fromAt, toAt].map((place) => (first.at.isNew === place.isNew ? first.at : place));
  out.losses.push({
    kind: 'unknown',
    says: [says, says],
    from: fromPlace!,
    to: toPlace!,
    unresolved: first.at.isNew ? first : undefined,
  });
  return true;
}

const isSchema = (value: unknown): boolean => isObject(value) || typeof value === 'boolean';

/** A known keyword whose value has the wrong form would otherwise be read as absent. */
function isMalformed(keyword: Node): boolean {
  const { key = '', value } = keyword;
  if (key === 'type') return typeNames(keyword).some((name) => !TYPE_NAMES.has(name));
  if (/^(required|enum|allOf|anyOf|oneOf|prefixItems)$/.test(key)) return !Array.isArray(value);
  if (/^(m(in|ax)(imum|Length|Items|Properties|Contains)|multipleOf)$/.test(key)) return typeof value !== 'number';
  if (/^(properties|patternProperties)$/.test(key)) return value !== null && (!isObject(value) || typeof value.$ref === 'string');
  return /^(additionalProperties|not|if|then|else)$/.test(key) && !isSchema(value);
}

const strangeIn = (side: Alternative[]): Node[] =>
  unique(side.flatMap(({ atoms }) => atoms)).flatMap((atom) => {
    if (isObject(atom.value))
      return atom.children.filter((keyword) => !isUnderstood(keyword.key ?? 'type') || (keyword.key && isMalformed(keyword)));
    return atom.exists && atom.value !== null && !isSchema(atom.value) ? [atom] : [];
  });

export function compareRemarks({ inquirer, from, to, fromAt, toAt, out }: Sides): void {
  const [had, has] = [strangeIn(from), strangeIn(to)];
  for (const keyword of had) {
    if (has.some((other) => other.key === keyword.key && inquirer.same(keyword, other))) continue;
    const says = `\`${keyword.key}\` changed, and is not understood`;
    const other = has.find(({ key }) => key === keyword.key) ?? (to[0] ? placeFor(to[0], keyword.key ?? '', keyword) : toAt);
    out.losses.push({ kind: 'unknown', says: [says, says], from: keyword, to: other });
  }
  for (const key of ['default', 'deprecated']) {
    // A keyword inside one branch of a union says nothing of the whole.
    const [own, other] = [from, to].map((side) => {
      const all = side.filter(({ nullable }) => !nullable).map((one) => keywordsOf(one, key)[0]);
      return all.every((one) => one === all[0]) && !(key === 'deprecated' && all[0]?.value === false) ? all[0] : undefined;
    });
    if (!own || !to[0] || canonical(own.value) === canonical(other?.value)) continue;
    const kind = key === 'default' && !fromAt.isNew ? 'default' : 'remark';
    out.losses.push({ kind, says: key, from: own, to: other ?? placeFor(to[0], key, own) });
  }
}

export function compareDiscriminators({ inquirer, fromAt, toAt, out }: Sides): void {
  const [had, has] = [fromAt, toAt].map((schema) => schema.at('discriminator').at('propertyName')) as [Node, Node];
  if (!has.exists) return;
  if (had.value !== has.value) {
    out.losses.push({ kind: had.exists ? 'refused' : 'remark', says: 'discriminator', from: had, to: has });
    return;
  }
  const isUnion = branchesOf(fromAt).length > 0;
  const lostBranch = out.losses.some(({ kind }) => kind === 'refused');
  const others = variantsOf(toAt);
  for (const [tag, own] of variantsOf(fromAt)) {
    const other = others.get(tag);
    if (!other) {
      const says = removedOrAdded(`the discriminator value \`${tag}\``);
      const place = has.parent!.at('mapping').at(tag);
      if (!lostBranch) out.losses.push({ kind: 'refused', says, from: own.at, to: place, doubtful: !own.isMapped });
    } else if (own.target instanceof Node && other.target instanceof Node && (!isUnion || own.target.key !== other.target.key))
      out.links.push({ to: inquirer.schemas([own.target], [other.target]) });
  }
}
