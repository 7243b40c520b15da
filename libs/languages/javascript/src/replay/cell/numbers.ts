// The numbers and the times to try in place of one. A number's name and the tests' values say which of them make sense.
import type { Hints, Trait } from '@oguard/model';
import { unique } from '@oguard/util';
import { randomFrom } from './world.ts';

/** `first` are the likeliest to tell two versions apart. */
export interface Tiers<T> {
  first: T[];
  rest: T[];
}

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** These are whole, and not negative. */
const COUNTS =
  setOf(`n i k count index idx length len size page pages limit offset times attempt attempts retries depth level width
  digits decimals places precision capacity quantity qty stock port status code id year month day weekday hour minute
  radix base parts people items chars indent position pos rank bytes concurrency step`);
/** These are not negative. */
const MEASURES =
  setOf(`ms millis milliseconds sec secs seconds min mins minutes hours days weeks months years duration delay timeout ttl
  interval age weight height radius distance kg km grams percent pct rate max timestamp`);
const WHOLE = setOf(`cents pence ms millis milliseconds timestamp max`);
/** These may count from 1. */
const ORDINALS = setOf('attempt page rank level position');
const LARGEST: Record<string, number> = { month: 11, day: 28, weekday: 6, hour: 23, minute: 59, radix: 16, base: 16 };
const DAY = 86_400_000;

const WHOLE_NUMBERS = [
  2, 3, 4, 5, 7, 9, 10, 11, 12, 13, 15, 21, 25, 50, 59, 60, 61, 99, 100, 101, 111, 255, 256, 999, 1000, 1001, 12_345, 1_234_567,
];
const FRACTIONS = [
  0.1, 0.25, 0.4, 0.6, 0.99, 0.05, 0.125, 0.29, 0.001, 0.005, 1.005, 1.25, 1.45, 2.675, 9.995, 19.99, 99.5, 1234.567,
];

/** `count` for `retryCount`, and `items` for `max_items`. */
export const lastWordOf = (name: string): string => (name.match(/[A-Z]?[a-z]+|[A-Z]+/g)?.at(-1) ?? '').toLowerCase();

const tidy = (number: number): number => (Number.isInteger(number) ? number : Number(number.toPrecision(12)));

/** `nearby` are the other numbers and the lengths in the same input. */
export function numbersFor(value: number, nearby: number[], { numbers: literals, traits }: Hints): Tiers<number> {
  const random = randomFrom(1 + (Math.abs(Math.round(value * 1009)) % 1_000_003));
  const scale = Math.max(20, 3 * Math.abs(value));
  const drawn = Array.from({ length: 8 }, () => random() * scale);
  const around = (number: number): number[] => [number, number - 1, number + 1];
  const positive = [
    ...WHOLE_NUMBERS,
    ...FRACTIONS,
    ...drawn.flatMap((each) => [Math.round(each), Math.round(each * 100) / 100]),
    ...[2, 10, 0.5].map((factor) => value * factor),
    ...(traits.includes('bits') && traits.includes('rounds') ? [2 ** 31, 2 ** 32 + 1] : []),
  ];
  const derived = literals.slice(0, 12).flatMap((literal) => [
    ...[-0.5, -0.01, 0.01, 0.5].map((step) => literal + step),
    ...[0.5, 1.5, 2].map((factor) => literal * factor),
    ...literals.slice(0, 4).flatMap((other) => [literal * other, literal * other - 1]),
    // A limit may be on a sum or a product.
    ...nearby.slice(0, 4).flatMap((other) => [literal - other, literal / other]),
  ]);
  return {
    first: unique(
      [0, 1, -1, ...literals.flatMap(around), ...nearby.flatMap(around), 0.5, 1.5, 2.5, -0.5, -1.5, -2.5, -value].map(tidy),
    ),
    rest: unique([
      ...[...positive, ...positive.map((each) => -each), value + 0.5, ...derived].filter(Number.isFinite).map(tidy),
      ...(traits.includes('not-a-number') ? [Number.NaN, Infinity] : []),
    ]),
  };
}

/** Whether a caller might pass this number, where the tests pass those that are `seen`. */
export function isPlausible(number: number, name: string, seen: number[], { traits, optional }: Hints): boolean {
  if (!Number.isFinite(number)) return true;
  const word = lastWordOf(name);
  const isCount = COUNTS.has(word);
  const mayBeNegative =
    seen.some((each) => each < 0) ||
    traits.includes('signs') ||
    (!isCount && (!MEASURES.has(word) || traits.includes('rounds-otherwise')));
  const callsForFractions: Trait[] = MEASURES.has(word) ? ['rounds-elsewhere'] : ['rounds', 'divides'];
  const mayBeFraction =
    !seen.every(Number.isInteger) ||
    traits.includes('integers') ||
    (!isCount && !WHOLE.has(word) && callsForFractions.some((trait) => traits.includes(trait)));
  const isInCalendar =
    !Object.hasOwn(LARGEST, word) || (number <= Math.max(LARGEST[word]!, ...seen) && number >= Math.min(1, ...seen));
  if (number === 0 && ORDINALS.has(word) && !seen.includes(0) && !traits.includes('signs') && !optional.includes(name))
    return false;
  return (number >= 0 || mayBeNegative) && (Number.isInteger(number) || mayBeFraction) && isInCalendar;
}

export function timesFor(time: number, nearby: number[]): number[] {
  const year = new Date(time).getUTCFullYear();
  const steps = [1, 1000, 60_000, DAY / 24, DAY / 2, DAY, 1.5 * DAY, 2 * DAY, 3 * DAY, 7 * DAY, 30 * DAY, 365 * DAY];
  return unique([
    ...nearby.flatMap((each) => [each, each - 1, each + 1]),
    ...steps.flatMap((step) => [time + step, time - step]),
    time - (time % DAY),
    Date.UTC(year, 0, 1),
    Date.UTC(year, 0, 31),
    Date.UTC(year, 9, 10),
    Date.UTC(year, 11, 31, 23, 59, 59, 999),
    Date.UTC(2024, 1, 29),
  ]);
}
