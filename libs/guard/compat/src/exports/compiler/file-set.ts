import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { tryGit, type Trees } from '@oguard/git';
import type { TreeId } from '@oguard/model';
import { readText } from '@oguard/os';
import { baseName, folderLookup, isCode, isInside, isTestSide } from '@oguard/util';
import type { ReadFiles } from '../entries/entries.ts';

/** One state of a repository. Paths are from its root. */
export interface FileSet {
  paths: ReadonlySet<string>;
  read: ReadFiles;
  /** Equal for equal content. */
  version(path: string): string | undefined;
}

export function filesInMemory(texts: Record<string, string>): FileSet {
  return {
    paths: new Set(Object.keys(texts)),
    read: (paths) => paths.map((path) => texts[path]!),
    version: (path) => texts[path],
  };
}

/** The first look at a package's code fetches all of it, so that git starts once for it. `texts` is by blob. */
export function filesInTree(trees: Trees, tree: TreeId, texts: Map<string, string>): FileSet {
  const { files } = trees.list(tree);
  const paths = new Set(files.keys());
  const projects = [...paths].filter((path) => /^(package|project)\.json$/.test(baseName(path)));
  const folders = projects.map((path) => path.slice(0, Math.max(path.lastIndexOf('/'), 0)) || '.');
  const ownerOf = folderLookup([...folders, '.'].map((folder) => [folder, folder]));
  const read: ReadFiles = (asked) => {
    const missing = asked.filter((path) => !texts.has(files.get(path)!));
    const owners = new Set(missing.filter(isCode).map(ownerOf));
    const nearby = [...owners].flatMap((owner) =>
      [...paths].filter((path) => isInside(path, owner!) && isCode(path) && ownerOf(path) === owner && !isTestSide(path)),
    );
    const blobs = [...new Set([...missing, ...nearby].map((path) => files.get(path)!))].filter((blob) => !texts.has(blob));
    trees.readBlobs(blobs).forEach((text, index) => texts.set(blobs[index]!, text));
    return asked.map((path) => texts.get(files.get(path)!)!);
  };
  return { paths, read, version: (path) => files.get(path) };
}

/** The working tree, less what git ignores. A copy of a tree has no git, and nothing to ignore but its packages. */
export function filesOnDisk(root: string): FileSet {
  const listed = tryGit(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const walk = (folder: string): string[] =>
    readdirSync(join(root, folder), { withFileTypes: true })
      .filter(({ name }) => name !== 'node_modules')
      .flatMap((entry) => (entry.isDirectory() ? walk(`${folder}${entry.name}/`) : folder + entry.name));
  const paths = (listed.ok && listed.stdout.length > 0 ? listed.stdout.toString().split('\0') : walk('')).filter(
    (path) => !path.includes('node_modules/') && existsSync(join(root, path)) && statSync(join(root, path)).isFile(),
  );
  const text = (path: string): string => readText(join(root, path)) ?? '';
  return { paths: new Set(paths), read: (asked) => asked.map(text), version: text };
}
