import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { isLink } from '@oguard/git';
import type { Tree } from '@oguard/model';
import { pathWithin } from '@oguard/os';
import { isProse } from '@oguard/util';

/** The symbolic links that lead to something else in the repository. */
export function linksIn(dir: string, tree: Tree): [path: string, target: string][] {
  const links: [string, string][] = [];
  tree.files.forEach((blob, path) => {
    if (!isLink(blob) || isProse(path) || !existsSync(join(dir, path))) return;
    const target = pathWithin(dir, realpathSync(join(dir, path)));
    if (target !== undefined) links.push([path, target]);
  });
  return links;
}
