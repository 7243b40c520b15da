// The strings to try in place of one that is a path into an object of the same input, such as `user.name` or `#/items/0`.
import type { Value } from '@oguard/model';
import { unique } from '@oguard/util';
import { isTagged } from '../values/parts.ts';

const MOST_PATHS = 12;

function entriesOf(value: Value | undefined): [key: string, value: Value][] {
  if (Array.isArray(value)) return value.map((item, index) => [String(index), item]);
  return isTagged(value, 'object') ? value.fields : [];
}

function leadsInto(value: Value, [key, ...rest]: string[]): boolean {
  return key === undefined || entriesOf(value).some(([name, inner]) => name === key && leadsInto(inner, rest));
}

function pathsToEnds(value: Value): string[][] {
  const entries = entriesOf(value);
  return entries.length === 0 ? [[]] : entries.flatMap(([key, inner]) => pathsToEnds(inner).map((rest) => [key, ...rest]));
}

/** The paths to that object's innermost values, and one step beyond each. */
export function pathsFor(text: string, values: Value[]): string[] {
  const separator = /[/.]/.exec(text)?.[0];
  if (!separator) return [];
  const start = /^[#$]?[/.]/.exec(text)?.[0] ?? '';
  const keys = text.slice(start.length).split(separator);
  const root = values.find((each) => isTagged(each, 'object') && leadsInto(each, keys));
  const ends = root === undefined ? [] : pathsToEnds(root).slice(0, MOST_PATHS);
  return unique(ends.flatMap((end) => [end, [...end, 'length'], [...end, 'a']]).map((path) => start + path.join(separator)));
}
