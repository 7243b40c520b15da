// Whether two outcomes differ in a way that is worth a finding.
import type { Difference, Value } from '@oguard/model';
import { firstDifference, garbageIn, shownPart, type Leniency } from '../values/differ.ts';
import { isTagged } from '../values/parts.ts';
import type { Observation, Outcome } from './play.ts';

export const isCrash = (value: Value): boolean => isTagged(value, 'thrown') && value.isAccident;

export const garbageOf = ({ observed }: Outcome): string[] => observed.flatMap(({ value }) => garbageIn(value));

export const observedAt = ({ observed }: Outcome, { what, step, index }: Omit<Observation, 'value'>): Value | undefined =>
  observed.find((each) => each.what === what && each.step === step && each.index === index)?.value;

/** `map` passes an index that a loop does not, so a listener is compared only on the arguments that it gets from both. */
export function withCommonArguments(before: Value, now: Value): [Value, Value] {
  const fewest = Math.min(...[before, now].flatMap((calls) => (calls as Value[][]).map(({ length }) => length)));
  const cut = (calls: Value): Value => (calls as Value[][]).map((args) => args.slice(0, fewest));
  return [cut(before), cut(now)];
}

/** It looks no further than the step in which the old version crashed. */
export function differenceOf(before: Outcome, now: Outcome, leniency: Leniency): Difference | undefined {
  for (const { value, ...place } of before.observed) {
    const other = observedAt(now, place);
    if (isCrash(value) || other === undefined) return undefined;
    const [old, today] = place.what === 'listener' ? withCommonArguments(value, other) : [value, other];
    const keys = firstDifference(old, today, leniency);
    if (keys) return { ...place, ...shownPart(old, today, keys) };
  }
  return undefined;
}

export const isNewlyAccepted = ({ before, now }: Difference): boolean => isTagged(before, 'thrown') && !isTagged(now, 'thrown');

/** What a private helper does to its caller's own values, or which kind of nothing it gives, need not show outside. */
export function mayStayInside({ what, before, now }: Difference): boolean {
  const isNothing = (value: Value): boolean => value === null || value === false || isTagged(value, 'undefined');
  return what !== 'result' || (isNothing(before) && isNothing(now)) || (isTagged(before, 'object') && isTagged(now, 'object'));
}
