// Gives a copy the installed packages. Linking `node_modules` whole would lead its workspace links back to the working tree.
import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
  type Dirent,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isCacheName } from '@oguard/git';
import type { Tree } from '@oguard/model';
import { entriesIn, isReadable, pathWithin, readJson, removeDir, statsOf } from '@oguard/os';
import { packageFolders, type Packages } from './lender.ts';

interface Lending {
  /** Links are quick, but a write would pass through them, and some bundlers refuse them. */
  as: 'links' | 'copies';
  /** Paths in the copy that are to stay empty. */
  without?: ReadonlySet<string>;
  /** Set when the copy holds the packages of an earlier loan, which ended at this time. Only what differs is made again. */
  earlierLoan?: number | undefined;
}

/** Whether a folder in a `node_modules` holds packages, rather than being one. */
export const holdsMorePackages = (path: string): boolean =>
  /\/node_modules\/(@[^/]+|\.bin|\.pnpm|\.bun)$|\/node_modules$/.test(`/${path}`);

function manifestOf(folder: string): { name?: string; dependencies?: object; peerDependencies?: object } {
  const path = join(folder, 'package.json');
  return (isReadable(path) ? readJson(path) : undefined) ?? {};
}

const isShim = (path: string): boolean => dirname(path).endsWith('/.bin');

function copyWithTime(original: string, to: string): void {
  const { atime, mtime } = lstatSync(original);
  copyFileSync(original, to, constants.COPYFILE_FICLONE);
  utimesSync(to, atime, mtime);
}

/** Neither file has been written since the copy was made. No program can set the time of a file's last change back. */
function isUntouchedCopy(original: string, copy: string, madeBy: number): boolean {
  const [source, own] = [original, copy].map((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (!source || !own?.isFile() || own.size !== source.size || Math.abs(own.mtimeMs - source.mtimeMs) > 2) return false;
  return source.ctimeMs < own.ctimeMs && own.ctimeMs <= madeBy;
}

export function lendPackages(packages: Packages, tree: Tree, dir: string, lending: Lending): void {
  new Loan(packages, tree, dir, lending).make();
}

class Loan {
  /** The folders of the workspace's packages in this tree, by name. */
  private readonly members: Map<string | undefined, string>;
  /** The workspace's packages that some link leads to. */
  private readonly reached = new Set<string>();
  /** The originals of the packages that are links, by their paths in the copy. */
  private readonly linked = new Map<string, string>();

  constructor(
    private readonly packages: Packages,
    tree: Tree,
    private readonly dir: string,
    private readonly lending: Lending,
  ) {
    this.members = new Map(packageFolders(tree).map((folder) => [manifestOf(join(dir, folder)).name, folder]));
  }

  make(): void {
    for (const { from, path } of this.packages.sources) this.lendFolder(from, path, this.lending.as);
    if (this.reached.size > 0) this.copyDependants();
  }

  private lendFolder(from: string, folder: string, as: Lending['as']): void {
    // The tree may track some of it.
    const isNew = mkdirSync(join(this.dir, folder), { recursive: true }) !== undefined;
    const isOutermost = folder.endsWith('node_modules');
    const { earlierLoan } = this.lending;
    const left = new Map(earlierLoan && !isNew ? entriesIn(join(this.dir, folder)).map((entry) => [entry.name, entry]) : []);
    for (const entry of entriesIn(from)) {
      const path = `${folder}/${entry.name}`;
      if ((isOutermost && isPackageCache(entry.name)) || this.lending.without?.has(path)) continue;
      const old = left.get(entry.name);
      left.delete(entry.name);
      if (old && entry.isFile() && !isShim(path) && isUntouchedCopy(join(from, entry.name), join(this.dir, path), earlierLoan!))
        continue;
      if (old && !(old.isDirectory() && entry.isDirectory())) removeDir(join(this.dir, path));
      if (!isNew && !earlierLoan && lstatSync(join(this.dir, path), { throwIfNoEntry: false })) continue;
      try {
        this.lendEntry(entry, join(from, entry.name), path, as);
      } catch (error) {
        // A file may have gone meanwhile, or be closed to us.
        if (!/^(ENOENT|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
      }
    }
    for (const name of left.keys()) removeDir(join(this.dir, folder, name));
  }

  private lendEntry(entry: Dirent, original: string, path: string, as: Lending['as']): void {
    const to = join(this.dir, path);
    if (entry.isSymbolicLink()) this.lendLink(original, path, as);
    else if (entry.isFile() && isShim(path)) this.lendShim(original, to);
    else if (entry.isFile()) copyWithTime(original, to);
    else if (!entry.isDirectory()) return;
    else if (as === 'copies' || holdsMorePackages(path)) this.lendFolder(original, path, as);
    else {
      symlinkSync(original, to, 'junction');
      this.linked.set(path, original);
    }
  }

  private lendLink(original: string, path: string, as: Lending['as']): void {
    const to = join(this.dir, path);
    const absolute = resolve(dirname(original), readlinkSync(original));
    const target = this.placeInCopy(absolute);
    if (target === undefined) return symlinkSync(absolute, to, 'junction');
    // A worktree may link each package to the same one in another checkout.
    if (target === path) {
      // A link that dangles or loops leads to nothing that could be lent.
      if (!existsSync(absolute)) return;
      if (lstatSync(absolute).isSymbolicLink()) return this.lendLink(absolute, path, as);
      const entry = entriesIn(dirname(absolute)).find(({ name }) => join(dirname(absolute), name) === absolute);
      return entry && this.lendEntry(entry, absolute, path, as);
    }
    const name = path.slice(path.lastIndexOf('node_modules/') + 'node_modules/'.length);
    const isMember = !target.split('/').includes('node_modules');
    if (isMember) this.reached.add(name);
    // The package may have lived in another folder in this tree.
    const place = join(this.dir, isMember ? (this.members.get(name) ?? target) : target);
    symlinkSync(relative(realpathSync(dirname(to)), place) || '.', to, 'junction');
  }

  /** Undefined for a path outside the repository. */
  private placeInCopy(absolute: string): string | undefined {
    for (const { from, path } of this.packages.sources)
      if (absolute.startsWith(`${from}/`)) return path + absolute.slice(from.length);
    return this.packages.checkouts.map((checkout) => pathWithin(checkout, absolute)).find((inner) => inner !== undefined);
  }

  /** pnpm's shims name the folders that they search. */
  private lendShim(original: string, to: string): void {
    const bytes = readFileSync(original);
    const checkout = this.packages.checkouts.find((each) => bytes.includes(`${each}/`));
    const isText = checkout !== undefined && !bytes.includes(0);
    writeFileSync(to, isText ? bytes.toString().replaceAll(`${checkout}/`, `${this.dir}/`) : bytes);
    chmodSync(to, 0o755);
  }

  /** A linked package resolves its imports from where it really is. One that leads to a workspace package is copied instead. */
  private copyDependants(): void {
    const remaining = new Map(Array.from(this.linked, ([path, original]) => [path, describe(original)]));
    for (let grew = true; grew;) {
      grew = false;
      for (const [path, { name, needs }] of remaining) {
        if (!needs.some((need) => this.reached.has(need))) continue;
        remaining.delete(path);
        if (name) this.reached.add(name);
        grew = true;
        rmSync(join(this.dir, path));
        this.lendFolder(this.linked.get(path)!, path, 'copies');
      }
    }
  }
}

function describe(folder: string): { name: string | undefined; needs: string[] } {
  // In pnpm's and Bun's stores a folder is named for its package, with `+` for the slash.
  const stored = /\/\.(?:pnpm|bun)\/(@?[^@/]+)@[^/]*$/.exec(folder)?.[1];
  const manifest = manifestOf(stored ? join(folder, 'node_modules', stored.replace('+', '/')) : folder);
  return { name: manifest.name, needs: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }) };
}

/** Few enough that a real copy takes a moment. */
const SMALL = { files: 1500, bytes: 32 << 20 };

export function areSmall({ sources }: Packages): boolean {
  const left = { ...SMALL };
  const folders = sources.map(({ from }) => from);
  for (const folder of folders)
    for (const entry of entriesIn(folder)) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !isCacheName(entry.name)) folders.push(path);
      if (entry.isFile()) left.bytes -= statsOf(path)?.size ?? 0;
      if (--left.files < 0 || left.bytes < 0) return false;
    }
  return true;
}

/** In `node_modules` these two are caches. Beside it, they hold generated types. */
export const isPackageCache = (name: string): boolean => isCacheName(name) || /^\.(astro|svelte-check)$/.test(name);
