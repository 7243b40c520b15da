// Writes a tree into a folder as the working tree would hold it, so that a run there differs by the change alone.
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { TreeId } from '@oguard/model';
import { isReadable, pathWithin, statsOf } from '@oguard/os';
import { folderOf, unique } from '@oguard/util';
import { commonDirOf, worktreeAround } from '../repository/layout.ts';
import { HUGE_FILE, isFiltered, isLink, isPointer, LFS_POINTER } from '../trees/blobs.ts';
import { LARGEST_FILE } from '../trees/objects.ts';
import type { Trees } from '../trees/trees.ts';

/** File times lag behind the clock, by whole seconds on some disks. */
const lagOf = (time: number): number => (time % 1000 === 0 ? 2000 : 20);

export function checkOut(trees: Trees, tree: TreeId, dir: string): void {
  const { root } = trees;
  const started = Date.now();
  const [now, { files }] = [trees.list(trees.worktree()).files, trees.list(tree)];
  const paths = [...files.keys()].filter((path) => !trees.seen.absent.has(path));
  for (const folder of unique(paths.map(folderOf))) mkdirSync(join(dir, folder), { recursive: true });

  // Git would give an unchanged file the line endings, mode and filtered content that its settings say, not those that it has.
  const isCopied = (path: string): boolean => {
    try {
      if (files.get(path) !== now.get(path) || isLink(now.get(path)) || isPointer(now.get(path))) return false;
      // Opening a pipe would block for ever.
      if (!lstatSync(join(root, path)).isFile()) return false;
      copyFileSync(join(root, path), join(dir, path), constants.COPYFILE_FICLONE);
      const { ctimeMs } = lstatSync(join(root, path));
      return ctimeMs < started - lagOf(ctimeMs);
    } catch {
      return false;
    }
  };
  const rest = paths.filter((path) => !isCopied(path));
  trees.objects.withIndex((env) => {
    trees.objects.run(['read-tree', trees.whole(tree)], { env });
    const input = rest
      .filter((path) => !path.includes('\uFFFD'))
      .map((path) => `${path}\0`)
      .join('');
    trees.objects.inWorktree(root, ['checkout-index', '--force', `--prefix=${dir}/`, '-z', '--stdin'], { env, input });
  });
  for (const path of rest) {
    const stats = lstatSync(join(dir, path), { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) repoint(root, dir, path);
    else if (stats?.isFile() && stats.size <= LARGEST_FILE) mend(trees, dir, path, files.get(path)!, now.get(path));
  }
}

/** A link must not lead from the copy back to the new code, nor lose what it led to outside. */
export function repoint(root: string, dir: string, path: string): void {
  const written = readlinkSync(join(dir, path));
  const target = resolve(root, dirname(path), written);
  const inner = pathWithin(root, target);
  if (inner !== undefined && !isAbsolute(written) && resolve(dir, dirname(path), written) === join(dir, inner)) return;
  rmSync(join(dir, path));
  symlinkSync(inner === undefined ? target : join(dir, inner), join(dir, path));
}

/** Mends a file that git wrote. `current` is the working tree's blob of it. */
function mend(trees: Trees, dir: string, path: string, blob: string, current: string | undefined): void {
  const [file, original] = [join(dir, path), join(trees.root, path)];
  const text = readFileSync(file, 'latin1');
  const oid = LFS_POINTER.exec(text)?.[1];
  if (text.startsWith(HUGE_FILE)) rmSync(file);
  else if (oid) {
    const stored = [commonDirOf(worktreeAround(original) ?? trees.root), trees.objects.stateDir]
      .map((folder) => join(folder, 'lfs', 'objects', oid.slice(0, 2), oid.slice(2, 4), oid))
      .find((each) => existsSync(each));
    if (stored) copyFileSync(stored, file, constants.COPYFILE_FICLONE);
  } else if (current !== undefined && !isFiltered(current) && !text.includes('\0')) {
    const stats = statsOf(original);
    if (!stats?.isFile() || stats.size > LARGEST_FILE || !isReadable(original)) return;
    const wantsCrlf = readFileSync(original).includes('\r\n');
    // Line endings that git does not store are no part of the change, so the old version gets today's.
    if (text.includes('\r\n') !== wantsCrlf && !trees.readBlobs([current, blob]).some((each) => each.includes('\r\n')))
      writeFileSync(file, text.replace(/\r?\n/g, wantsCrlf ? '\r\n' : '\n'), 'latin1');
  }
}
