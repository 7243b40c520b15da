// Which files can have other errors in one version of the code than in another.
import type { Version } from './version.ts';

const PRIVATE_MEMBER = /\bprivate\s+(?:(?:static|readonly|override|abstract|async|accessor|get|set)\s+)*([\w$]+)/g;

export interface Sameness {
  /** Its syntax shows that only the bodies of functions with known types were edited. */
  isHidden(this: void, path: string): boolean;
  /** Its declarations are the same. */
  looksSame(this: void, path: string): boolean;
}

export function affectedSince(before: Version, now: Version, { isHidden, looksSame }: Sameness): Set<string> {
  const everything = new Set(now.sources.keys());
  const globals = now.globalFiles();
  if (globals.join('\n') !== before.globalFiles().join('\n')) return everything;

  const changed = [...everything].filter((path) => before.textOf(path) !== now.textOf(path));
  const visible = changed.flatMap((path) => {
    if (!before.sources.has(path)) return path;
    if (isHidden(path)) return [];
    return looksSame(path) ? usersOfPrivates(now, path, before.textOf(path)!) : path;
  });
  const reached = now.withImporters(visible);
  return globals.some((path) => reached.has(path)) ? everything : new Set([...changed, ...reached]);
}

/** Declarations leave out the type of a private member, which `object['member']` has all the same. */
function usersOfPrivates(now: Version, path: string, oldText: string): string[] {
  const names = Array.from(`${oldText}\n${now.textOf(path)}`.matchAll(PRIVATE_MEMBER), ([, name]) =>
    name!.replaceAll('$', '\\$'),
  );
  if (names.length === 0) return [];
  const access = new RegExp(`\\[\\s*['"\`](${names.join('|')})['"\`]\\s*\\]`);
  return [...now.withImporters([path])].filter((importer) => access.test(now.textOf(importer)!));
}
