// Suggests a scope from the words of a goal.
import { posix } from 'node:path';
import type { Trees } from '@oguard/git';
import type { Project, Tree } from '@oguard/model';
import { baseName, folderLookup, folderOf, groupBy, isCode, isTestSide, unique, wordsOf } from '@oguard/util';

/** Words that say what is to be done, or that any code base is full of. */
const EMPTY = new Set(
  `the and for with when that this from into not are was has its should must can does than then all any new old use make
  fix add remove update change support allow implement refactor rename move extract improve speed bump upgrade migrate investigate
  stop keep bug error crash test code file function method type value index main src lib util helper package app feature chore`.split(
    /\s+/,
  ),
);
const MOST_AREAS = 3;

const stem = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<=\w{3})(?<!s)s$/, '');
const termsOf = (text: string): string[] =>
  wordsOf(text.replace(/([a-z\d])([A-Z])/g, '$1 $2'))
    .map(stem)
    .filter((word) => word.length > 2 && !EMPTY.has(word));

/** Globs for where a goal's work probably lies, from its words against the names of projects, files and exports. None when nothing stands out. */
export function suggestScope(goal: string, projects: Project[], tree: Tree, trees: Trees): string[] {
  const words = new Set(termsOf(goal));
  if (words.size === 0) return [];
  const holds = (name: string): number => {
    const terms = unique(termsOf(name));
    return terms.every((term) => words.has(term)) ? terms.length : 0;
  };
  const ownerOf = folderLookup(projects.map((project) => [project.root, project]));
  const isSource = (path: string): boolean => isCode(path) && !isTestSide(path) && !/(^|\/)(examples?|docs?)\//.test(path);
  const exported = trees.exportsLike(tree.id, [...words]).filter(({ path }) => isSource(path));

  const hits = [
    ...projects
      .filter(({ root }) => root !== '.')
      .map(({ name, root }) => ({
        path: `${root}/package.json`,
        score: 4 * Math.max(holds(baseName(name)), holds(baseName(root))),
      })),
    ...[...tree.files.keys()].filter(isSource).map((path) => ({
      path,
      score:
        2 * Math.max(holds(baseName(path).split('.')[0]!), holds(baseName(posix.relative(ownerOf(path)!.root, folderOf(path))))),
    })),
    ...exported.map(({ path, name }) => ({
      path,
      score: 2 * holds(name) || Number(termsOf(name).some((term) => words.has(term))),
    })),
  ].filter(({ score }) => score > 0);

  // In a workspace an area is a project. In a single package it is a folder that the goal names, or else a file.
  const areaOf = (path: string): string => {
    const { root } = ownerOf(path)!;
    return root !== '.' ? `${root}/**` : holds(baseName(folderOf(path))) > 0 ? `${folderOf(path)}/**` : path;
  };
  const areas = [...groupBy(hits, ({ path }) => areaOf(path))].map(([area, own]) => ({
    area,
    score: Math.max(...own.map(({ score }) => score)),
  }));
  const best = Math.max(0, ...areas.map(({ score }) => score));
  const near = areas.filter(({ score }) => 2 * score >= best);
  const chosen = near.length <= MOST_AREAS ? near : areas.filter(({ score }) => score === best);
  return chosen.length <= MOST_AREAS ? chosen.map(({ area }) => area).toSorted() : [];
}
