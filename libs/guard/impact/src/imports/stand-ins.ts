// Files that a runner may load in place of the one that an import names.
import { posix } from 'node:path';
import type { Tree } from '@oguard/model';
import { groupBy } from '@oguard/util';
import type { Link } from './modules.ts';
import { isRelative, stemOf } from './resolver.ts';

const MOCKS = '__mocks__/';

/** Finds a link's manual mocks, and its variants such as `button.ios.js` for the given platforms. Undefined if the tree has none. */
export function standInsIn({ files }: Tree, platforms: string[]): ((link: Link) => string[]) | undefined {
  const endings = platforms.map((platform) => `.${platform}`);
  const entries: { name: string; path: string }[] = [];
  for (const path of files.keys()) {
    const at = path.lastIndexOf(MOCKS);
    if (at >= 0) {
      const name = stemOf(path.slice(at + MOCKS.length));
      // Beside a module it stands for that. In any folder it may stand for a package.
      entries.push({ name: posix.join('/', path.slice(0, at), name), path }, { name: name.replace(/\/index$/, ''), path });
    }
    for (const ending of endings)
      if (stemOf(path).endsWith(ending)) entries.push({ name: `/${stemOf(path).slice(0, -ending.length)}`, path });
  }
  if (entries.length === 0) return undefined;
  const byName = groupBy(entries, ({ name }) => name);
  return ({ specifier, files: targets }) =>
    [...targets.map((path) => `/${stemOf(path)}`), ...(isRelative(specifier) ? [] : [specifier.replace(/^node:/, '')])].flatMap(
      (name) => byName.get(name)?.map(({ path }) => path) ?? [],
    );
}
