import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
  type Dirent,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { baseName, isCode, unique, type Tree, type TreeId } from '@oguard/model';
import { checkOut } from './checkout.ts';
import { pathWithin, readJson } from './files.ts';
import { ignoredIn } from './git.ts';
import { worktreeAround } from './layout.ts';
import type { Trees } from './trees.ts';

// Tools write to these, and what they hold describes the working tree.
const CACHES = /^\.(cache|tmp|vite|vite-temp|vitest|vue-global-types)$|\.tsbuildinfo$/;

const LARGEST_SETTING = 1 << 20;

export function makeTemporaryDir(prefix = `oguard-process-${process.pid}-`): string {
  return realpathSync(mkdtempSync(join(tmpdir(), prefix)));
}

export function removeDir(dir: string): void {
  rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}

/** Writes a tree into a folder, with the ignored settings, such as `.env`, that its commands would have found. */
export function copyTree(trees: Trees, tree: TreeId, dir: string): void {
  mkdirSync(dir, { recursive: true });
  checkOut(trees, tree, dir);
  // The tree may be from before a submodule was added.
  const hasOwner = (path: string): boolean =>
    [...trees.seen.trees.keys()].every((folder) => !path.startsWith(`${folder}/`) || existsSync(join(dir, folder)));
  copyIgnored(
    trees.root,
    dir,
    ignoredAround(trees).filter((path) => isSetting(trees.root, path) && hasOwner(path)),
  );
}

/** Of the worktree and its submodules. Folders end in a slash. */
export const ignoredAround = (trees: Trees): string[] =>
  [...trees.seen.trees.keys()].flatMap((folder) => ignoredIn(trees.root, folder || '.'));

/** Ignored code and whole ignored folders are likely to be made from the working tree's source. */
export function isSetting(root: string, path: string): boolean {
  if (isCode(path) || /\/$|\.(map|log)$|(^|\/)\.(oguard|pnp)/.test(path) || CACHES.test(baseName(path))) return false;
  // A link may dangle or loop.
  const stats = existsSync(join(root, path)) ? statSync(join(root, path), { throwIfNoEntry: false }) : undefined;
  return stats !== undefined && stats.isFile() && stats.size <= LARGEST_SETTING;
}

export function copyIgnored(root: string, dir: string, paths: string[]): void {
  for (const path of paths) {
    // A file of a nested repository needs the files that it imports in turn.
    const owner = pathWithin(root, worktreeAround(join(root, path)) ?? root);
    if (owner !== undefined && !existsSync(join(dir, owner)))
      cpSync(join(root, owner), join(dir, owner), {
        recursive: true,
        verbatimSymlinks: true,
        filter: (each) => !/^\.(git|oguard)$/.test(basename(each)),
      });
    if (existsSync(join(root, path)) && !existsSync(join(dir, path)))
      cpSync(join(root, path), join(dir, path), { recursive: true, dereference: true });
  }
}

function packageFolders(tree: Tree): string[] {
  return unique([
    '.',
    ...[...tree.files.keys()].filter((path) => /^(package|project)\.json$/.test(baseName(path))).map((path) => dirname(path)),
  ]);
}

function entriesOf(folder: string): Dirent[] {
  return existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
}

function manifestOf(folder: string): { name?: string; dependencies?: object; peerDependencies?: object } {
  return readJson(join(folder, 'package.json')) ?? {};
}

/**
 * Lends the installed packages to a copy. Linking `node_modules` whole would lead its workspace links
 * back to the working tree, and the "before" run would then use the new code.
 */
export function lendPackages(trees: Trees, tree: TreeId, dir: string): void {
  const { root } = trees;
  const folders = packageFolders(trees.list(tree));
  const workspace = new Map(folders.map((folder) => [manifestOf(join(dir, folder)).name, folder]));
  const linked = new Set<string>();
  const lent: string[] = [];

  const isOwn = (target: string | undefined): target is string =>
    target !== undefined && !target.split('/').includes('node_modules');
  const walk = (folder: string): void => {
    mkdirSync(join(dir, folder), { recursive: true });
    for (const entry of entriesOf(join(root, folder))) {
      const path = `${folder}/${entry.name}`;
      if (CACHES.test(entry.name) || existsSync(join(dir, path))) continue;
      if (entry.isSymbolicLink()) {
        const absolute = resolve(root, folder, readlinkSync(join(root, path)));
        const target = pathWithin(root, absolute);
        const name = path.slice(path.lastIndexOf('node_modules/') + 'node_modules/'.length);
        if (isOwn(target)) linked.add(name);
        // The package may have lived in another folder in this tree.
        symlinkSync(
          target === undefined ? absolute : join(dir, isOwn(target) ? (workspace.get(name) ?? target) : target),
          join(dir, path),
          'junction',
        );
      } else if (
        entry.isDirectory() &&
        /^(@.*|\.bin|\.pnpm|\.bun|node_modules)$/.test(entry.name) &&
        !/\/\.(pnpm|bun)\/@[^/]+$/.test(path)
      ) {
        walk(path);
      } else if (entry.isFile()) {
        // pnpm's shims name the folders that they search.
        const text = readFileSync(join(root, path));
        writeFileSync(
          join(dir, path),
          folder.endsWith('/.bin') && text.includes(root) ? text.toString().replaceAll(`${root}/`, `${dir}/`) : text,
        );
        chmodSync(join(dir, path), 0o755);
      } else {
        symlinkSync(join(root, path), join(dir, path), 'junction');
        lent.push(path);
      }
    }
  };
  for (const folder of folders) if (existsSync(join(root, folder, 'node_modules'))) walk(join(folder, 'node_modules'));
  if (linked.size > 0) copyDependants(root, dir, lent, linked);
}

/** A lent package resolves its imports from where it really is. One that leads to a workspace package is copied instead. */
function copyDependants(root: string, dir: string, lent: string[], reached: Set<string>): void {
  const remaining = new Map(lent.map((path) => [path, describe(root, path)]));
  for (let grew = true; grew;) {
    grew = false;
    for (const [path, { name, needs }] of remaining) {
      if (!needs.some((need) => reached.has(need))) continue;
      remaining.delete(path);
      if (name) reached.add(name);
      grew = true;
      rmSync(join(dir, path));
      cpSync(join(root, path), join(dir, path), { recursive: true, verbatimSymlinks: true });
    }
  }
}

function describe(root: string, path: string): { name: string | undefined; needs: string[] } {
  // In pnpm's and Bun's stores a folder is named for its package, with `+` for the slash.
  const stored = /\/\.(?:pnpm|bun)\/(@?[^@/]+)@[^/]*$/.exec(path)?.[1];
  const manifest = manifestOf(stored ? join(root, path, 'node_modules', stored.replace('+', '/')) : join(root, path));
  return { name: manifest.name, needs: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }) };
}
