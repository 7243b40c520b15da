// Which packages' exports a change can have altered. Only those are worth loading the compiler for.
import { posix } from 'node:path';
import { packageEntries, upgradesOf, type PackageEntries } from '@oguard/compat';
import type { Diff } from '@oguard/drift';
import { pathsOf } from '@oguard/impact';
import type { ChangedFile, Tree } from '@oguard/model';
import {
  baseName,
  folderOf,
  getOrInsert,
  isCode,
  isFixture,
  isInside,
  isTestSide,
  isToolConfig,
  isTypeScript,
  unique,
} from '@oguard/util';

export interface Exposure {
  /** `from` is the folder that it had at the baseline. */
  packages: { folder: string; from: string; private: boolean }[];
  /** Entry points of changed packages that lead to no source, so that nothing can be said of them. */
  untraced: { specifier: string; file: string }[];
}

export function entriesIn(diff: Diff, tree: Tree, folder: string): PackageEntries {
  return packageEntries(tree.files.keys(), (paths) => diff.readAll(tree, paths) as string[], folder);
}

/** Plain JavaScript is compared by names, which a module's syntax gives in full. CommonJS may compute them. */
function isVisible(diff: Diff, change: ChangedFile): boolean {
  const { path, role, declarations, cosmetic, removed, newExports, status, syntaxError } = change;
  if (!declarations || cosmetic || role === 'guard' || role === 'prose' || role === 'lockfile') return false;
  if (!isCode(path)) return path.endsWith('.json') && diff.analysis.importersOf(path).length > 0;
  if (isTypeScript(path) || !/\.[cm]?jsx?$/.test(path) || status !== 'modified' || syntaxError) return true;
  return removed.length + newExports.length > 0 || /\bexports\b/.test(`${diff.before(path)}${diff.now(path)}`);
}

export function exposedPackages(diff: Diff): Exposure {
  const { graph, model } = diff.analysis;
  const known = new Map<string, PackageEntries>();
  const entries = (tree: Tree, folder: string): PackageEntries => {
    const key = `${tree.id} ${folder}`;
    return getOrInsert(known, key, () => entriesIn(diff, tree, folder));
  };
  const manifests = diff.work.filter(
    ({ path }) => /^(package|project)\.json$/.test(baseName(path)) && !isFixture(path) && !isTestSide(path),
  );
  const oldFolderOf = (folder: string): string =>
    folderOf(manifests.find(({ path, from }) => from && folderOf(path) === folder)?.from ?? posix.join(folder, '_'));
  const isPrivate = (folder: string): boolean =>
    entries(diff.baseline, oldFolderOf(folder)).private && entries(diff.tree, folder).private;

  const visible = diff.work.filter((change) => isVisible(diff, change));
  const reached = visible.flatMap((change) => {
    const paths = pathsOf(change);
    const users = new Set([...paths, ...graph.dependantsOf(paths)]);
    const owner = graph.ownerOf(change.path).root;
    const offers = (folder: string): boolean =>
      entries(diff.tree, folder).entries.some(
        ({ kind, sources }) =>
          kind === 'module' &&
          (sources.some((source) => users.has(source)) || (folder === owner && /\.d\.[cm]?ts$/.test(change.path))),
      );
    // A break in a published package is reported there, and not again in each one that passes its exports on.
    if (offers(owner) && !isPrivate(owner)) return [owner];
    return unique([...users].map((path) => graph.ownerOf(path).root)).filter(offers);
  });

  const reshaping = diff.work.filter(
    ({ path, status }) =>
      status !== 'modified' || isToolConfig(path) || /^(package|project|tsconfig.*)\.json$/.test(baseName(path)),
  );
  const candidates = reshaping.some(({ path }) => /^tsconfig(\.base)?\.json$/.test(path))
    ? model.projects.map(({ root }) => root)
    : reshaping.flatMap(pathsOf).map((path) => graph.ownerOf(path).root);
  const shape = (tree: Tree, folder: string): string =>
    JSON.stringify({ ...entries(tree, folder), configs: undefined, private: undefined, majors: undefined });
  const reshaped = unique([
    ...candidates,
    ...manifests.filter(({ status }) => status === 'deleted').map(({ path }) => folderOf(path)),
  ]).filter(
    (folder) =>
      shape(diff.baseline, oldFolderOf(folder)) !== shape(diff.tree, folder) ||
      upgradesOf(entries(diff.baseline, oldFolderOf(folder)), entries(diff.tree, folder)).length > 0,
  );

  const existed = (folder: string): boolean =>
    [...diff.baseline.files.keys()].some((path) => isInside(path, oldFolderOf(folder)));
  const owners = unique(visible.filter(({ role }) => role === 'source').map(({ path }) => graph.ownerOf(path).root));
  return {
    packages: unique([...reached, ...reshaped])
      .filter(existed)
      .toSorted()
      .map((folder) => ({ folder, from: oldFolderOf(folder), private: isPrivate(folder) })),
    untraced: owners.flatMap((folder) =>
      entries(diff.tree, folder)
        .entries.filter(({ kind, untraced }) => kind === 'module' && untraced.length > 0)
        .map(({ specifier, declaredIn: file }) => ({ specifier, file })),
    ),
  };
}
