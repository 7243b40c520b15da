// What bears on a change, and is not in this checkout to be checked.
import { join, posix } from 'node:path';
import { pathsOf } from '@oguard/impact';
import { folderOf, isInside, listed, shellJoin, unique, type Obstacle } from '@oguard/model';
import { hasEdits, isPointer } from '@oguard/system';
import type { Inspection } from './inspect.ts';

export function outOfSight(inspection: Inspection): Obstacle[] {
  const isOnDisk = inspection.subject.id === inspection.worktree;
  return [
    ...pointers(inspection),
    ...leftOut(inspection),
    ...(isOnDisk ? [...conflicts(inspection), ...nested(inspection)] : []),
  ];
}

function pointers({ analysis, subject, trees }: Inspection): Obstacle[] {
  return analysis.changes.flatMap(({ path: file, status }): Obstacle[] => {
    const isCheckedOut = trees.seen.trees.has(file);
    // With the old commit missing, the pointer seems to have given way to files.
    if (!isPointer(subject.files.get(file)) && !(status === 'deleted' && isCheckedOut)) return [];
    return isCheckedOut
      ? [
          {
            file,
            reason: `The submodule ${file} lacks a commit that it is compared at`,
            nextAction: `Fetch its history: ${shellJoin(['git', '-C', file, 'fetch', '--deepen=1000'])}`,
          },
        ]
      : [
          {
            file,
            reason: `The submodule ${file} changed, and is not checked out`,
            nextAction: `Check it out: ${shellJoin(['git', 'submodule', 'update', '--init', '--', file])}`,
          },
        ];
  });
}

function leftOut({ analysis, trees }: Inspection): Obstacle[] {
  const { absent } = trees.seen;
  const changed =
    absent.size === 0 ? [] : analysis.changes.filter(({ role }) => role !== 'guard' && role !== 'prose').flatMap(pathsOf);
  const missed = unique([...changed, ...analysis.dependantsOf(changed)]).filter((path) => absent.has(path));
  if (missed.length === 0) return [];
  const folders = unique(missed.map((path) => packageAround(path, analysis.graph.tree.files)));
  return [
    {
      file: missed[0],
      reason: `The change reaches ${listed(missed)}, which this sparse checkout leaves out`,
      nextAction: `Check that out too: ${shellJoin(['git', 'sparse-checkout', 'add', '--', ...folders.slice(0, 5)])}`,
    },
  ];
}

function packageAround(path: string, files: ReadonlyMap<string, string>): string {
  for (let folder = folderOf(path); folder !== '.'; folder = folderOf(folder))
    if (files.has(`${folder}/package.json`)) return folder;
  return folderOf(path);
}

function conflicts({ analysis, subject, trees }: Inspection): Obstacle[] {
  return trees.seen.conflicted.flatMap((file) => {
    const at = (trees.read(subject.id, file) ?? '').split('\n').findIndex((line) => /^<{7,} /.test(line));
    // In code, the markers are a syntax error too.
    if (at < 0 || analysis.changes.some(({ path, syntaxError }) => path === file && syntaxError)) return [];
    return [{ file, line: at + 1, reason: `${file} has an unresolved conflict`, nextAction: 'Resolve the conflict.' }];
  });
}

/** A repository that is no submodule has no place in the baseline, so its edits cannot be judged from here. */
function nested({ analysis, trees, root, store }: Inspection): Obstacle[] {
  return trees.seen.nested.flatMap((folder) => {
    if (!hasEdits(join(root, folder), store.dir)) return [];
    for (const [file, { links }] of analysis.graph.modules) {
      const link = links.find(({ ignored, specifier }) => isInside(ignored ?? posix.join(folderOf(file), specifier), folder));
      if (!link) continue;
      const nextAction = 'Check and commit them in that repository, or make it a submodule.';
      return [
        {
          file,
          line: link.line,
          reason: `${file} imports from ${folder}, a repository of its own with edits that are not seen`,
          nextAction,
        },
      ];
    }
    return [];
  });
}
