// Finds what a generator wrote among the installed packages, such as a database client.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isCacheName, writtenAt, type ChangeStart } from '@oguard/git';
import type { Tree } from '@oguard/model';
import { entriesIn, readJson } from '@oguard/os';
import { baseName } from '@oguard/util';
import { holdsMorePackages, isPackageCache } from './lend.ts';
import { type Packages, type PackageSource } from './lender.ts';

/** What a package manager writes at the end of an install. */
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.pnpm/lock.yaml', '.yarn-integrity', '.yarn-state.yml'];
const NO_INPUT = /\.(md|map|log|pyc)$/i;

/** With as many packages as this, the times of their manifests tell when they came. */
const ENOUGH_PACKAGES = 20;
const LONGEST_INSTALL_MS = 60_000;

/** The paths in a copy of what the change may have generated: whole folders such as `.prisma`, and files in ordinary packages. */
export function madeInPackages({ sources }: Packages, tree: Tree, start: ChangeStart): string[] {
  if (start.earliest === Infinity) return [];
  const folders = sources.flatMap(foldersIn);
  const installed = installedAt(sources, folders) ?? start.latest;
  const patches = [...tree.files.keys()].filter((path) => path.endsWith('.patch') && !start.changed.includes(path)).map(baseName);

  return folders.flatMap((folder) => {
    // A dependency's own install script writes such a folder, before the install is recorded.
    if (baseName(folder.path).startsWith('.')) return filesSince(folder, start.earliest).length > 0 ? [folder.path] : [];
    const since = Math.max(start.earliest, installed);
    const files = filesSince(folder, since);
    if (files.length === 0) return [];
    const { name, bin } = (readJson(join(folder.from, 'package.json')) ?? {}) as { name?: string; bin?: unknown };
    if (name && patches.some((patch) => patch.startsWith(`${name.replace('/', '+')}+`))) return [];
    // A tool that changed before any known edit was patched, and cannot run without those files.
    return bin ? filesSince(folder, Math.max(since, start.latest)) : files;
  });
}

/** The packages in a `node_modules`, and whatever else lies among them. */
function foldersIn({ from, path }: PackageSource): PackageSource[] {
  const isStore = /\/\.(pnpm|bun)$/.test(path);
  return entriesIn(from).flatMap((entry) => {
    if (!entry.isDirectory() || isPackageCache(entry.name) || /^\.(bin|ignored.*)$/.test(entry.name)) return [];
    const inner = { from: join(from, entry.name), path: `${path}/${entry.name}` };
    return isStore || holdsMorePackages(inner.path) ? foldersIn(inner) : [inner];
  });
}

/** Undefined where nothing tells. */
function installedAt(sources: PackageSource[], folders: PackageSource[]): number | undefined {
  const recorded = Math.max(0, ...sources.flatMap(({ from }) => INSTALL_RECORDS.map((name) => writtenAt(join(from, name)))));
  const manifests = folders.map(({ from }) => join(from, 'package.json')).filter((path) => existsSync(path));
  const usual = manifests.map(writtenAt).toSorted((a, b) => a - b)[manifests.length >> 1] ?? 0;
  // The packages were copied here, or came by a manager that keeps no record.
  if (manifests.length >= ENOUGH_PACKAGES && usual > recorded) return usual + LONGEST_INSTALL_MS;
  return recorded > 0 ? recorded + 1 : undefined;
}

function filesSince({ from, path }: PackageSource, since: number): string[] {
  return entriesIn(from).flatMap((entry) => {
    const inner = { from: `${from}/${entry.name}`, path: `${path}/${entry.name}` };
    if (entry.isDirectory()) return isCacheName(entry.name) ? [] : filesSince(inner, since);
    return entry.isFile() && !NO_INPUT.test(entry.name) && writtenAt(inner.from) >= since ? [inner.path] : [];
  });
}
