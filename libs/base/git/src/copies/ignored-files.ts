// Adds git's history and the ignored files to a copy. A plain copy lacks them, since they may hold the new code.
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { TreeId } from '@oguard/model';
import { ancestors, pathWithin, readText } from '@oguard/os';
import { anyNameIn, baseName, LANGUAGE_CACHES } from '@oguard/util';
import { commonDirOf } from '../repository/layout.ts';
import { git, tryGit } from '../run-git.ts';
import type { Trees } from '../trees/trees.ts';
import { isHandMade } from './change-start.ts';
import { repoint } from './checkout.ts';
import { ignoredAround, isCacheName, isSetting } from './copy.ts';

const ROOM = { bytes: 512 << 20, files: 50_000 };
const NO_INPUT = anyNameIn([
  'node_modules',
  'coverage',
  '.oguard',
  '.nx',
  '.turbo',
  '.yarn',
  '.pnpm-store',
  '.husky',
  '.idea',
  '.vscode',
  '.pnp.*',
  '*.log',
  '*.pyc',
  '*.tsbuildinfo',
  ...LANGUAGE_CACHES,
]);
/** A folder that holds one of these is left out: a tool's cache, or a Python environment, which works only where it was made. */
const MARKER_FILES = ['CACHEDIR.TAG', 'pyvenv.cfg'];

/** The ignored files and folders that a command could read, and that a plain copy may lack. */
export function ignoredFilesOf(trees: Trees): string[] {
  const paths: string[] = [];
  for (const entry of ignoredAround(trees).toSorted()) {
    // Git lists both a folder that holds only ignored files, and those files.
    if (paths.at(-1)?.endsWith('/') && entry.startsWith(paths.at(-1)!)) continue;
    paths.push(entry);
  }
  return paths
    .filter((entry) => !NO_INPUT.test(entry) && !(isHandMade(entry) && isSetting(trees.root, entry)))
    .map((entry) => entry.replace(/\/$/, ''))
    .filter((path) => !isCacheName(baseName(path)) && !MARKER_FILES.some((mark) => existsSync(join(trees.root, path, mark))));
}

/** Nothing is linked, so that no run in the copy can write to the user's files. The smallest come first, while there is room. */
export function addIgnoredFiles(
  trees: Trees,
  tree: TreeId,
  dir: string,
  staysOut: (path: string) => boolean = () => false,
): void {
  const left = { ...ROOM };
  const pieces = ignoredFilesOf(trees).flatMap((path) => measure(trees.root, path) ?? []);
  for (const { paths, bytes } of pieces.toSorted((a, b) => shareOf(a) - shareOf(b))) {
    if (bytes > left.bytes || paths.length > left.files) continue;
    left.bytes -= bytes;
    left.files -= paths.length;
    for (const path of paths) if (!staysOut(path)) bring(trees.root, dir, path);
  }
  lendHistory(trees, tree, dir);
}

interface Piece {
  paths: string[];
  bytes: number;
}

const shareOf = ({ paths, bytes }: Piece): number => Math.max(bytes / ROOM.bytes, paths.length / ROOM.files);

/** Undefined if it alone would not fit, or cannot be read. */
function measure(root: string, start: string): Piece | undefined {
  const piece = { paths: [start], bytes: 0 };
  try {
    for (const path of piece.paths) {
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      if (stats?.isFile()) piece.bytes += stats.size;
      // A nested `.git` may lead to the user's own repository.
      for (const name of stats?.isDirectory() ? readdirSync(join(root, path)) : [])
        if (name !== '.git') piece.paths.push(`${path}/${name}`);
      if (shareOf(piece) > 1) return undefined;
    }
    return piece;
  } catch {
    return undefined;
  }
}

function bring(root: string, dir: string, path: string): void {
  const [from, to] = [join(root, path), join(dir, path)];
  try {
    const nearest = ancestors(to).find((each) => lstatSync(each, { throwIfNoEntry: false }))!;
    // The tree may have a link where the working tree has a folder.
    if (nearest === to || pathWithin(dir, realpathSync(nearest)) === undefined) return;
    const stats = lstatSync(from);
    mkdirSync(stats.isDirectory() ? to : dirname(to), { recursive: true });
    if (stats.isSymbolicLink()) {
      symlinkSync(readlinkSync(from), to);
      repoint(root, dir, path);
    } else if (stats.isFile()) {
      copyFileSync(from, to, constants.COPYFILE_FICLONE);
      // An output that looks older than the copy's sources is built again.
      utimesSync(to, stats.atime, stats.mtime);
    }
  } catch (error) {
    // A file may have gone meanwhile, or be closed to us, or lie where this tree has a file for a folder.
    if (!/^(ENOENT|EACCES|ENOTDIR|EEXIST)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/** A repository of the copy's own, with today's refs and no remote. It borrows the objects, and its index holds the tree. */
function lendHistory(trees: Trees, tree: TreeId, dir: string): void {
  const { root, objects } = trees;
  const ask = (...args: string[]): string => tryGit(root, args).stdout.toString();
  const branch = ask('symbolic-ref', '--quiet', 'HEAD');
  const files = {
    HEAD: branch ? `ref: ${branch}` : ask('rev-parse', 'HEAD'),
    config: objects.configFor('worktree'),
    'packed-refs': ask('for-each-ref', '--format=%(objectname) %(refname)'),
    shallow: readText(join(commonDirOf(root), 'shallow')),
    'info/exclude': readText(join(commonDirOf(root), 'info', 'exclude')),
    'objects/info/alternates': objects.asAlternates(),
  };
  for (const folder of ['refs', 'info', 'objects/info']) mkdirSync(join(dir, '.git', folder), { recursive: true });
  for (const [name, text] of Object.entries(files)) if (text) writeFileSync(join(dir, '.git', name), text);
  git(dir, ['read-tree', trees.whole(tree)]);
  tryGit(dir, ['update-index', '-q', '--refresh']);
}
