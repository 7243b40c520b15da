// Where a plugin's code is, and what a change did to it. Nothing here runs it.
import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import { Trees } from '@oguard/git';
import type { LoadedPlugin, Tree, TreeId } from '@oguard/model';
import { ancestors, findInstalled, pathWithin, readText } from '@oguard/os';
import { digest, unique } from '@oguard/util';
import type * as Oxc from 'oxc-resolver';

export interface PluginPlace {
  /** The tree at hand, and the working tree. */
  dir: string;
  home: string;
}

export type PluginCode = Pick<LoadedPlugin, 'files' | 'stamp' | 'tree'>;

export interface PluginEdit {
  changed: string[];
  /** A digest of the edited code. */
  stamp: string;
  before: PluginCode;
}

type Read = (path: string) => string | undefined;

/** A package may export for `import` alone, which `require` does not find. */
function packageOf(id: string, home: string): [entry: string, folder: string] | undefined {
  const folder = findInstalled(home, /^(@[^/]+\/)?[^/]+/.exec(id)![0]);
  if (!folder) return undefined;
  const resolver = new (createRequire(import.meta.filename)('oxc-resolver') as typeof Oxc).ResolverFactory({
    conditionNames: ['node', 'import', 'require'],
  });
  const { path } = resolver.sync(home, id);
  return path ? [path, folder] : undefined;
}

/** Its entry comes first, and a package's folder second. A copy of the baseline may lack a plugin that the working tree has. */
export function pathsOf({ id, files }: Pick<LoadedPlugin, 'id' | 'files'>, { dir, home }: PluginPlace): string[] {
  const base = existsSync(join(dir, id)) ? dir : home;
  const paths = files?.map((file) => join(base, file)) ?? packageOf(id, home);
  if (!paths) throw new Error('it is neither a file of the repository nor an installed package');
  return paths;
}

/** A file and those that it imports by relative paths. Without `read`, they are all of the repository that it can see. */
function filesOf(entry: string, read: Read): string[] {
  const files = new Set([entry]);
  for (const file of files)
    for (const [, path] of (read(file) ?? '').matchAll(/\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g)) {
      const found = ['', '.js', '.cjs', '.json', '/index.js'].map((ending) => posix.join(posix.dirname(file), path! + ending));
      for (const each of found.filter((other) => read(other) !== undefined)) files.add(each);
    }
  return [...files];
}

export function codeOnDisk(id: string, place: PluginPlace): PluginCode {
  const read: Read = (path) => readText(join(place.dir, path));
  const files = read(id) === undefined ? undefined : filesOf(id, read);
  const paths = pathsOf({ id, files }, place);
  return { files, stamp: digest((files ? paths : [paths[0]!, join(paths[1]!, 'package.json')]).map(readText)) };
}

/** The entry and the manifest of a package whose source is in the repository. */
function inWorkspace(id: string, home: string): string[] {
  const [entry, folder] = packageOf(id, home) ?? [];
  const paths = entry && folder ? [entry, join(folder, 'package.json')] : [];
  return paths.flatMap((path) => (existsSync(path) ? (pathWithin(realpathSync(home), realpathSync(path)) ?? []) : []));
}

/** Undefined unless the baseline has the plugin, and has it otherwise. */
export function editOf(id: string, place: PluginPlace, trees: Trees, baseline: Tree, subject: Tree): PluginEdit | undefined {
  const isTracked = (path: string): boolean => baseline.files.has(path) || subject.files.has(path);
  const [entry, ...manifest] = isTracked(id) ? [id] : inWorkspace(id, place.home);
  if (entry === undefined || !isTracked(entry) || !baseline.files.has(manifest[0] ?? entry)) return undefined;
  const onDisk: Read = (path) => readText(join(place.dir, path));
  // An ignored file has only the one version.
  const inTree =
    (tree: Tree): Read =>
    (path) =>
      isTracked(path) ? trees.read(tree.id, path) : onDisk(path);
  const [was, is] = [inTree(baseline), inTree(subject)];
  const [before, now] = [filesOf(entry, was), [...filesOf(entry, is), ...manifest]];
  const changed = unique([...now, ...before]).filter((path) => was(path) !== is(path));
  if (changed.length === 0) return undefined;
  return {
    changed,
    stamp: digest(now.map(onDisk)),
    before: { files: before, stamp: digest(before.map(was)), tree: baseline.id },
  };
}

const foldersAbove = (path: string): string[] =>
  path === '.' ? [] : [...foldersAbove(posix.dirname(path)), posix.dirname(path)];

/** Writes a plugin's code as a tree has it into a temporary folder, and gives the paths that it may read, entry first. */
export function writeCode(files: string[], tree: TreeId, home: string, outer: string, mayRead: boolean): string[] {
  const [trees, top] = [new Trees(home), join(outer, 'code')];
  const inside = files.filter((file) => !file.startsWith('../'));
  const folders = unique(inside.flatMap(foldersAbove));
  for (const folder of folders) mkdirSync(join(top, folder), { recursive: true });
  // A manifest says whether a `.js` file is a module.
  for (const path of unique([...inside, ...folders.map((folder) => posix.join(folder, 'package.json'))])) {
    const text = trees.read(tree, path) ?? (inside.includes(path) && path !== files[0] ? readText(join(home, path)) : undefined);
    if (text !== undefined) writeFileSync(join(top, path), text);
  }
  // It finds its packages, and with `read` the files beside it, where it always does.
  for (const folder of folders.filter((each) => existsSync(join(home, each))))
    for (const name of readdirSync(join(home, folder)))
      if ((name === 'node_modules' || (mayRead && join(folder, name) !== files[0])) && !existsSync(join(top, folder, name)))
        symlinkSync(join(home, folder, name), join(top, folder, name));
  const hoisted = ancestors(home).find((folder) => folder !== home && existsSync(join(folder, 'node_modules')));
  if (hoisted) symlinkSync(join(hoisted, 'node_modules'), join(outer, 'node_modules'));
  return [...inside.map((file) => join(top, file)), ...(mayRead ? [top] : [])];
}
