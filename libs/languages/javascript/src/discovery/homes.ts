// A home is the folder of a workspace: the repository's root or, where that is none, such folders below it.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { Tree } from '@oguard/model';
import type { GraphProject } from '@oguard/nx';
import { baseName, folderOf, isFixture, isInside, isTestSide, LOCKFILES, unique } from '@oguard/util';
import { readPackageJson } from './manifests.ts';

/** A project with its root and its name as the whole repository knows them. Its targets still speak from its home. */
export interface Member extends GraphProject {
  home: string;
  /** What Nx calls it. */
  nxName: string;
}

const MARKS = ['nx.json', 'pnpm-workspace.yaml', 'lerna.json'];

/** The folders with one of the given files, but for examples that tests use. */
export const foldersWith = (tree: Tree, names: string[]): string[] =>
  unique(
    [...tree.files.keys()]
      .filter((path) => names.includes(baseName(path)) && !isFixture(path) && !isTestSide(path))
      .map(folderOf),
  );

/** It is installed apart from the package in a folder above. */
export const standsAlone = (tree: Tree, folder: string, above = '.'): boolean =>
  !tree.files.has(posix.join(above, 'package.json')) || LOCKFILES.some((name) => tree.files.has(`${folder}/${name}`));

/** A single package is its own graph, and needs no Nx to say so. */
export function findHomes(dir: string, tree: Tree): string[] {
  const hasMembers = (folder: string): boolean =>
    MARKS.some((name) => tree.files.has(posix.join(folder, name))) || readPackageJson(dir, folder)?.workspaces !== undefined;
  if (hasMembers('.')) return ['.'];
  const homes: string[] = [];
  for (const folder of foldersWith(tree, ['package.json', ...MARKS]).toSorted()) {
    const isFree = folder !== '.' && standsAlone(tree, folder) && !homes.some((home) => isInside(folder, home));
    // A sparse checkout may leave it out.
    if (isFree && existsSync(posix.join(dir, folder)) && hasMembers(folder)) homes.push(folder);
  }
  return homes;
}

/** Two workspaces may each have a project of the same name. */
export function membersOf(graphs: [home: string, projects: GraphProject[]][]): Member[] {
  const taken = new Set<string>();
  return graphs.flatMap(([home, all]) => {
    const projects = all.filter(({ root }) => root !== '.oguard');
    const names = new Map(
      projects.map(({ name, root }) => [name, taken.has(name) ? `${name} (${posix.join(home, root)})` : name]),
    );
    for (const name of names.values()) taken.add(name);
    return projects.map((project) => ({
      ...project,
      home,
      nxName: project.name,
      name: names.get(project.name)!,
      root: posix.join(home, project.root),
      dependencies: project.dependencies.flatMap((name) => names.get(name) ?? []),
    }));
  });
}
