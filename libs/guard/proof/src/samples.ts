// Compares two sets of measurements without assuming how they are distributed.

export type Side = number[];

/** Samples on each side, with the largest Mann-Whitney U that chance gives less than once in 200 times. */
export const ROUNDS = [
  { size: 3, critical: undefined },
  { size: 5, critical: 0 },
  { size: 11, critical: 21 },
] as const;

export const median = (values: Side): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

const isConstant = (values: Side): boolean => values.every((value) => value === values[0]);

export interface Difference {
  /** In percent of the baseline's median. Positive is better. */
  gain: number;
  /** The gain between the two samples that flatter the change most. */
  bestCase: number;
  /** False when it cannot be told from noise. */
  certain: boolean;
}

export function differenceOf(before: Side, after: Side, direction: 'lower' | 'higher', critical: number | undefined): Difference {
  const sign = direction === 'higher' ? 1 : -1;
  const percent = (change: number): number => (change === 0 ? 0 : (100 * change) / Math.abs(median(before)));
  const pairs = before.flatMap((old) => after.map((value) => sign * (value - old)));
  const against = pairs.reduce((sum, change) => sum + (change < 0 ? 1 : change === 0 ? 0.5 : 0), 0);
  return {
    gain: percent(sign * (median(after) - median(before))),
    bestCase: percent(Math.max(...pairs)),
    certain:
      (isConstant(before) && isConstant(after)) ||
      (critical !== undefined && Math.min(against, pairs.length - against) <= critical),
  };
}
