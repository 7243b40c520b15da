// Finds, for an alternative of one schema, the alternative of the other that takes its values.
import { canonical } from '../reading/json.ts';
import { listsOf, namesOf, requiredOf, schemasFor, typesOf, type Type } from './facets.ts';
import { literalsOf } from './literals.ts';
import { removedOrAdded, type Inquiry, type Sides } from './loss.ts';
import { areDisjoint, compete, likeness, mayShare, mayTake, unionOf } from './overlap.ts';
import { settle, type Alternative } from './shape.ts';

export function match(sides: Sides, one: Alternative, type: Type, candidates: Alternative[]): void {
  const { inquirer, from, out } = sides;
  const { shapes } = inquirer;
  const peers = from.filter((other) => typesOf(other).includes(type) && listsOf(other).length === 0);
  const ask = (other: Alternative): Inquiry => inquirer.alternatives(one, other, type);
  if (candidates.length === 1 && peers.length === 1) {
    out.links.push({ to: ask(candidates[0]!) });
    return;
  }
  const ranked = (target: Alternative, all: Alternative[]): Alternative[] =>
    all
      .map((other) => ({ other, score: likeness(shapes, target, other) }))
      .toSorted((a, b) => b.score - a.score)
      .map(({ other }) => other);
  const [best, ...rest] = ranked(one, candidates) as [Alternative, ...Alternative[]];
  const isCounterpart = (peer: Alternative, other: Alternative): boolean =>
    likeness(shapes, peer, other) >= likeness(shapes, ranked(other, peers)[0]!, other);
  const isPaired = isCounterpart(one, best);
  const taker = inquirer.holds(ask(best), !isPaired)
    ? best
    : rest.find((other) => mayTake(shapes, other, one, type) && inquirer.holds(ask(other), true));
  if (taker) {
    // An API's client reads a value as the member that it was written for, though a vaguer member lets it through.
    const isVaguer = isPaired && taker !== best && namesOf(one).some((name) => !namesOf(taker).includes(name));
    const isMasked = isVaguer && shapes.dialectOf(sides.toAt) !== 'json-schema';
    // A link stays even where nothing is lost: inside a cycle, the answer rests on questions that are still open.
    out.links.push({ doubtful: isMasked, to: ask(isMasked ? best : taker) });
    findAmbiguity(sides, one, type, taker, peers, candidates);
    return;
  }
  if (type === 'object' && splitByTag(sides, one, candidates)) return;
  // Its values may have been shared out among several new alternatives.
  const isFresh = (other: Alternative): boolean => ranked(ranked(other, peers)[0]!, candidates)[0] !== other;
  const doubtful = rest.some((other) => mayTake(shapes, other, one, type) && isFresh(other));
  const branch = one.branches.findLast((taken) => peers.some((peer) => !peer.branches.includes(taken)));
  if (isPaired || !branch) out.links.push({ doubtful, to: ask(best) });
  else {
    const name = settle(branch) === branch ? undefined : (settle(branch).key ?? settle(branch).source.path);
    const says = removedOrAdded(name === undefined ? 'an alternative' : `the alternative \`${name}\``);
    const list = best.branches.find(({ parent }) => parent!.pointer === branch.parent!.pointer)?.parent ?? unionOf(sides.to);
    const shown: [string, string] = [canonical(settle(branch).value), 'absent'];
    out.losses.push({ kind: 'refused', says, from: branch, to: list ?? sides.toAt, shown, doubtful });
  }
}

/** A value that satisfies two members of a `oneOf` is refused. Of the baseline's, that is asked only if it became an `anyOf`. */
function findAmbiguity(
  sides: Sides,
  one: Alternative,
  type: Type,
  taker: Alternative,
  peers: Alternative[],
  candidates: Alternative[],
): void {
  const { inquirer, fromAt, toAt, out } = sides;
  if (!toAt.isNew && one.branches[0]?.parent!.key !== 'anyOf') return;
  const rivalsOf = (own: Alternative, all: Alternative[]): Alternative[] =>
    all.filter((other) => compete(own, other) && mayShare(inquirer.shapes, other, one, type));
  const rivals = rivalsOf(taker, candidates);
  if (rivals.length === 0) return;
  const earlier = rivalsOf(one, peers);
  const hasGrown = (rival: Alternative): boolean =>
    !earlier.some((old) => inquirer.holds(inquirer.alternatives(rival, old, type), false));
  if (rivals.length <= earlier.length && !rivals.some(hasGrown)) return;
  const certain =
    earlier.length > 0 ? undefined : rivals.find((other) => inquirer.holds(inquirer.alternatives(one, other, type), true));
  const list = (certain ?? rivals[0]!).branches.find(({ parent }) => parent!.key === 'oneOf')!.parent!;
  const says = 'a value may now match two members of `oneOf`, which refuses it';
  out.losses.push({
    kind: 'refused',
    says: [says, 'a value may now match two members of the union, which `oneOf` refused'],
    from: unionOf(peers) ?? fromAt,
    to: list,
    doubtful: !certain,
    cause: list,
  });
}

/** An object whose tag has several values may face a union with a member for each. */
function splitByTag({ inquirer, toAt, out }: Sides, one: Alternative, candidates: Alternative[]): boolean {
  const { shapes } = inquirer;
  for (const name of requiredOf(one).keys()) {
    const tags = shapes.of(schemasFor(one, name)).map((tag) => literalsOf(shapes, tag));
    if (!tags.every((values) => values !== undefined) || tags.flat().length < 2) continue;
    const parts = tags.flat().map((tag) => {
      const part = { ...one, atoms: [...one.atoms, tag.standIn({ properties: { [name]: { enum: [tag.value] } } })] };
      return { part, takers: candidates.filter((other) => !areDisjoint(shapes, part, other, 'object')) };
    });
    if (parts.some(({ takers }) => takers.length > 1) || new Set(parts.flatMap(({ takers }) => takers)).size < 2) continue;
    for (const { part, takers } of parts) {
      const [taker] = takers;
      const tag = part.atoms.at(-1)!.parent!;
      if (taker) out.links.push({ to: inquirer.alternatives(part, taker, 'object') });
      else {
        const says = removedOrAdded(`the value ${canonical(tag.value)} of \`${name}\``);
        out.losses.push({
          kind: 'refused',
          says,
          from: tag,
          to: unionOf(candidates) ?? toAt,
          shown: [canonical(tag.value), 'absent'],
        });
      }
    }
    return true;
  }
  return false;
}
