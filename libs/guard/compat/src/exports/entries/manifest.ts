import { unique } from '@oguard/util';

export type Json = Record<string, unknown>;

export const isObject = (value: unknown): value is Json => typeof value === 'object' && value !== null && !Array.isArray(value);

export const stringsIn = (value: unknown): string[] => [value].flat().filter((each) => typeof each === 'string');

/** What `*` stands for when a text fits a pattern. */
export function starIn(pattern: string, text: string): string | undefined {
  const [head = '', tail = ''] = pattern.split('*');
  const fits = pattern.includes('*') && text.length > head.length + tail.length && text.startsWith(head) && text.endsWith(tail);
  return fits ? text.slice(head.length, text.length - tail.length) : undefined;
}

/** A package's subpaths as `exports` would state them, whichever fields the manifest uses. */
export function subpathsOf(manifest: Json): Json {
  const { exports } = manifest;
  if (isObject(exports) && Object.keys(exports).some((key) => key.startsWith('.'))) return exports;
  if (exports !== undefined && exports !== null) return { '.': exports };
  const [types] = stringsIn([manifest.types, manifest.typings]);
  const fields = { types, source: manifest.source, import: manifest.module, default: manifest.main ?? manifest.module };
  const stated = Object.entries(fields).filter(([, target]) => typeof target === 'string' && target !== '');
  const versions = isObject(manifest.typesVersions) ? manifest.typesVersions['*'] : undefined;
  // A bare `*` there redirects the root's types rather than offering a subpath.
  const typed = Object.entries(isObject(versions) ? versions : {}).filter(([key]) => !/^[*.]|\.d\.ts$/.test(key));
  return {
    ...(stated.length > 0 ? { '.': Object.fromEntries(stated) } : {}),
    ...Object.fromEntries(typed.map(([key, targets]) => [`./${key}`, { types: targets }])),
  };
}

/** The key that decides a subpath: an exact one, or the pattern with the longest head. */
export function decidingKey(subpaths: Json, subpath: string): string | undefined {
  if (subpath in subpaths) return subpath;
  return Object.keys(subpaths)
    .filter((key) => starIn(key, subpath) !== undefined)
    .toSorted((a, b) => b.indexOf('*') - a.indexOf('*') || b.length - a.length)[0];
}

export function conditionsIn(value: unknown): string[] {
  if (Array.isArray(value)) return unique(value.flatMap(conditionsIn));
  return isObject(value) ? unique([...Object.keys(value), ...Object.values(value).flatMap(conditionsIn)]) : [];
}

/** Null when the conditions lead to an exclusion, and undefined when they lead nowhere. */
export function targetUnder(value: unknown, conditions: string[]): string | null | undefined {
  if (typeof value === 'string' || value === null) return value;
  const branches: unknown[] = isObject(value)
    ? Object.keys(value)
        .filter((key) => key === 'default' || conditions.includes(key))
        .map((key) => value[key])
    : Array.isArray(value)
      ? value
      : [];
  return branches.map((branch) => targetUnder(branch, conditions)).find((target) => target !== undefined);
}

export function binsOf(manifest: Json): [name: string, target: string][] {
  const { bin, name } = manifest;
  if (typeof bin === 'string' && typeof name === 'string') return [[name.replace(/^@.*\//, ''), bin]];
  return Object.entries(isObject(bin) ? bin : {}).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
}

/** Below 1.0, the minor version is the major one. A range that starts with no number, such as `workspace:*`, is left out. */
export function majorsOf({ dependencies }: Json): Record<string, string> {
  return Object.fromEntries(
    Object.entries(isObject(dependencies) ? dependencies : {}).flatMap(([name, range]) => {
      const majors = Array.from(String(range).matchAll(/(?:^|\|\|)[\s^~>=v]*(0\.\d+|\d+)/g), (match) => match[1]!);
      return majors.length > 0 ? [[name, majors.join(' or ')]] : [];
    }),
  );
}
