// Puts each submodule's files where its pointer is, so that the rest of the guard sees one plain tree.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { TreeId } from '@oguard/model';
import { decodeName } from '../run-git.ts';
import type { Objects } from './objects.ts';

interface Entry {
  /** The mode, the type and the id. */
  head: string;
  name: string;
}

function entriesOf(objects: Objects, flags: string[], tree: string): Entry[] {
  const listing = objects.run(['ls-tree', '-z', ...flags, tree], { encoding: 'latin1' });
  return Array.from(listing.matchAll(/([^\t]*)\t([^\0]*)\0/g), ([, head, name]) => ({ head: head!, name: name! }));
}

const idOf = ({ head }: Entry): string => head.split(' ')[2]!;

function isUninitialised(dir: string): boolean {
  try {
    return readdirSync(dir).length === 0;
  } catch {
    return false;
  }
}

/** `checkedOut` has trees to use instead of the commits. A pointer stays if its submodule is not initialised, or its commit is not here. */
export function withSubmodules(objects: Objects, tree: TreeId, checkedOut?: ReadonlyMap<string, TreeId>, folder = ''): TreeId {
  const pointers = entriesOf(objects, ['-r', '-d'], tree).filter(({ head }) => head.startsWith('160000'));
  const contents = new Map<string, string>();
  for (const pointer of pointers) {
    const path = folder + decodeName(pointer.name);
    if (isUninitialised(join(objects.root, path))) continue;
    const inner = checkedOut?.get(path) ?? treeOf(objects, idOf(pointer));
    if (inner) contents.set(pointer.name, withSubmodules(objects, inner, checkedOut, `${path}/`));
  }
  return graft(objects, tree, contents) as TreeId;
}

function treeOf(objects: Objects, commit: string): TreeId | undefined {
  const { ok, stdout } = objects.attempt(['rev-parse', '--quiet', '--verify', `${commit}^{tree}`]);
  return ok ? (stdout.toString().trim() as TreeId) : undefined;
}

/** Rewrites only the folders that lead to a submodule. */
function graft(objects: Objects, tree: string, contents: ReadonlyMap<string, string>): string {
  if (contents.size === 0) return tree;
  const lines = entriesOf(objects, [], tree).map((entry) => {
    const { head, name } = entry;
    const below = [...contents].flatMap(([path, id]) =>
      path.startsWith(`${name}/`) ? [[path.slice(name.length + 1), id] as const] : [],
    );
    const id = contents.get(name) ?? (below.length > 0 ? graft(objects, idOf(entry), new Map(below)) : undefined);
    return `${id === undefined ? head : `040000 tree ${id}`}\t${name}\0`;
  });
  return objects.run(['mktree', '-z', '--missing'], { input: lines.join(''), encoding: 'latin1' }).trim();
}
