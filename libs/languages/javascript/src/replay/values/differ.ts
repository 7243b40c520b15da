// Whether two versions gave the same value, as far as a caller would care.
import type { ObjectValue, Value } from '@oguard/model';
import { unique } from '@oguard/util';
import { allIn, canBeWritten, INHERITED, isTagged, partAt } from './parts.ts';

type Keys = (string | number)[];

export interface Leniency {
  /** The classes whose instances may keep their state in another way. */
  reshaped: string[];
  /** Whether a field of such an instance is one that callers read. */
  isRead(this: void, field: string): boolean;
}

const RELATIVE_ERROR = 1e-11;
const ABSOLUTE_ERROR = 1e-9;
const LONGEST_WHOLE = 240;
/** What code gives when it gets what it never expected. */
const GARBAGE =
  /undefined|NaN|Infinity|null|\[object \w+\]|Invalid Date|Cannot (read|destructure|convert)|is not (a function|iterable)/g;

const asNumber = (value: Value): number | undefined =>
  typeof value === 'number' ? value : isTagged(value, 'built') && value.type === 'Number' ? Number(value.args[0]) : undefined;

/** Sums and products in another order differ in their last bits. Whole numbers do not. */
function isClose(a: number, b: number): boolean {
  if (a === b || Object.is(a, b)) return true;
  if ((Number.isSafeInteger(a) && Number.isSafeInteger(b)) || !Number.isFinite(a - b)) return false;
  return Math.abs(a - b) <= Math.max(ABSOLUTE_ERROR, RELATIVE_ERROR * Math.abs(a));
}

const withShortFloats = (text: string): string =>
  text.replace(/\d+\.\d{10,}/g, (digits) => String(Number(Number(digits).toPrecision(10))));

/** A long word keeps its meaning if only its inner letters change places, or one is doubled. */
const withoutTypos = (text: string): string =>
  text.replace(/\b([A-Za-z])([a-z]{4,})([a-z])\b/g, (_word, first: string, inner: string, last: string) =>
    [first, ...inner.replace(/(.)\1/g, '$1').split('').toSorted(), last].join(''),
  );

const isSameButForTypos = (before: string, now: string): boolean => withoutTypos(before) === withoutTypos(now);

/** The keys that lead to the first difference. Undefined if there is none. */
export function firstDifference(before: Value, now: Value, leniency: Leniency): Keys | undefined {
  const under = (keys: Keys): Keys | undefined => {
    for (const key of keys) {
      const rest = firstDifference(partAt(before, key), partAt(now, key), leniency);
      if (rest) return [key, ...rest];
    }
    return undefined;
  };
  if (before === now || isTagged(before, 'opaque') || isTagged(now, 'opaque')) return undefined;
  if (Array.isArray(before) && Array.isArray(now)) return under(['length', ...before.keys()]);
  if (isTagged(before, 'object') && isTagged(now, 'object'))
    return under([...keysToCompare(before, now, leniency), ...(before.isBare && !now.className ? [INHERITED] : [])]);
  return isSame(before, now, leniency) ? undefined : [];
}

function isSame(before: Value, now: Value, leniency: Leniency): boolean {
  const [a, b] = [asNumber(before), asNumber(now)];
  if (a !== undefined && b !== undefined) return isClose(a, b);
  if (typeof before === 'string' && typeof now === 'string') return withShortFloats(before) === withShortFloats(now);
  if (isTagged(before, 'thrown') && isTagged(now, 'thrown'))
    return before.name === now.name && (before.message === undefined || isSameButForTypos(before.message, now.message ?? ''));
  if (isTagged(before, 'built') && isTagged(now, 'built')) {
    const inOrder = ({ type, args }: typeof before): Value =>
      type === 'Map' || type === 'Set' ? (args[0] as Value[]).toSorted((x, y) => (keyOf(x) < keyOf(y) ? -1 : 1)) : args;
    return before.type === now.type && !firstDifference(inOrder(before), inOrder(now), leniency);
  }
  return (['undefined', 'function'] as const).some((tag) => isTagged(before, tag) && isTagged(now, tag));
}

const keyOf = (item: Value): string => JSON.stringify(item);

/** Of an object that has methods, only what both versions have is compared. The rest is its own business. */
function keysToCompare(before: ObjectValue, now: ObjectValue, { reshaped, isRead }: Leniency): string[] {
  const [old, today] = [before, now].map(({ fields }) => fields.map(([key]) => key)) as [string[], string[]];
  const isReshaped = [before, now].some(({ className, fields }) =>
    className
      ? reshaped.includes(className) || before.className !== now.className
      : fields.some(([, each]) => isTagged(each, 'function')),
  );
  if (isReshaped) return old.filter((key) => today.includes(key) && isRead(key));
  return unique([...old, ...today]).filter((key) => !before.lacks?.includes(key) && !now.lacks?.includes(key));
}

/** The largest part around a difference that a test can assert, and that is short enough to read. */
export function shownPart(before: Value, now: Value, keys: Keys): { keys: Keys; before: Value; now: Value } {
  const isFit = (value: Value): boolean => canBeWritten(value) && JSON.stringify(value).length <= 2 * LONGEST_WHOLE;
  const [key] = keys;
  if (key === undefined || (keys.at(-1) !== INHERITED && isFit(before) && isFit(now))) return { keys: [], before, now };
  const inner = shownPart(partAt(before, key), partAt(now, key), keys.slice(1));
  return { ...inner, keys: [key, ...inner.keys] };
}

/** The signs in a value that the code which gave it was out of its depth. */
export function garbageIn(value: Value): string[] {
  return allIn(value).flatMap((each) => {
    if (Array.isArray(each)) return each.some((item) => isTagged(item, 'undefined')) ? 'undefined' : [];
    return typeof each === 'string' ? (each.match(GARBAGE) ?? []) : [];
  });
}
