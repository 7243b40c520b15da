// The order in which variations are tried, since there may be more than there is room or time for.
import type { Tiers } from './numbers.ts';
import type { Variation } from './vary.ts';
import { randomFrom } from './world.ts';

function shuffled<T>(items: T[]): T[] {
  const random = randomFrom(20_240_229);
  return items
    .map((item) => ({ item, rank: random() }))
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** These tell a test for truth from a test for absence, as `||` from `??`. They are few, so none is left to chance. */
const isFalsy = ({ value }: Variation): boolean => value === 0 || value === '' || value === false;

/** Of the first `most`, both tiers get a share. */
export function queueOf<Seed>(tiers: (Tiers<Variation> & { seed: Seed })[], most: number): [Seed, Variation][] {
  const inTier = (tier: 'first' | 'rest'): [Seed, Variation][] =>
    shuffled(tiers.flatMap((each) => each[tier].map((variation): [Seed, Variation] => [each.seed, variation])));
  const first = inTier('first').toSorted(([, a], [, b]) => Number(isFalsy(b)) - Number(isFalsy(a)));
  return [...first.splice(0, most * 0.6), ...inTier('rest').slice(0, most), ...first];
}
