// What bears on a change, and is not in this checkout to be checked.
import { existsSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { hasEdits, isLink, isPointer, reflog, tryGit } from '@oguard/git';
import { pathsOf } from '@oguard/impact';
import type { Obstacle } from '@oguard/model';
import { namesIn, noteRead, pathWithin, readText, statsOf } from '@oguard/os';
import { digest, folderOf, isCode, isInside, listed, shellJoin, unique } from '@oguard/util';
import type { Inspection } from '../inspection/inspect.ts';

const MOST_LINKED_FILES = 5000;

export function outOfSight(inspection: Inspection): Obstacle[] {
  const isOnDisk = inspection.change.subject.id === inspection.change.worktree;
  return [
    ...pointers(inspection),
    ...leftOut(inspection),
    ...(isOnDisk ? [...conflicts(inspection), ...nested(inspection), ...linkedOut(inspection)] : []),
  ];
}

function pointers({ analysis, change: { subject }, repository: { trees } }: Inspection): Obstacle[] {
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

function leftOut({ analysis, repository: { trees } }: Inspection): Obstacle[] {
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

function conflicts({ analysis, change: { subject }, repository: { trees } }: Inspection): Obstacle[] {
  return trees.seen.conflicted.flatMap((file) => {
    const at = (trees.read(subject.id, file) ?? '').split('\n').findIndex((line) => /^<{7,} /.test(line));
    // In code, the markers are a syntax error too.
    if (at < 0 || analysis.changes.some(({ path, syntaxError }) => path === file && syntaxError)) return [];
    return [{ file, line: at + 1, reason: `${file} has an unresolved conflict`, nextAction: 'Resolve the conflict.' }];
  });
}

/** The first import of a file or a folder. */
function importOf({ analysis }: Inspection, target: string): { file: string; line: number } | undefined {
  const bare = (path: string): string => path.replace(/\.\w+$/, '');
  for (const [file, { links }] of analysis.graph.modules) {
    const link = links.find(({ ignored, specifier }) => {
      const path = ignored ?? posix.join(folderOf(file), specifier);
      return isInside(path, target) || (specifier.startsWith('.') && bare(path) === bare(target));
    });
    if (link) return { file, line: link.line };
  }
  return undefined;
}

/** Edits that no baseline has a place for. A person can vouch for them, which leaves a warning. */
function unseenEdits(inspection: Inspection, target: string, what: string, advice: string, content: string): Obstacle[] {
  const place = importOf(inspection, target);
  if (!place) return [];
  const reason = `${place.file} imports from ${target}, ${what} with edits that are not seen`;
  return [
    {
      ...place,
      reason,
      nextAction: `${advice} Then ask the user, who answers with: oguard approve {id}`,
      approval: `${inspection.task.sessionId} ${reason}`,
      content,
    },
  ];
}

/** A repository's last commit, and when each of its files was written. */
function stateOf(dir: string): string {
  const files = tryGit(dir, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    .stdout.toString()
    .split('\0')
    .filter(Boolean);
  return digest(
    reflog(dir, 'HEAD')[0]?.commit,
    files,
    files.map((path) => statsOf(join(dir, path))?.mtimeMs),
  );
}

function nested(inspection: Inspection): Obstacle[] {
  const { trees, root, store } = inspection.repository;
  const { session } = inspection.task;
  return trees.seen.nested.flatMap((folder) => {
    const [dir, what] = [join(root, folder), 'a repository of its own'];
    if (
      session &&
      reflog(dir, 'HEAD').some(({ time, subject }) => /^commit(:| \(amend)/.test(subject) && time * 1000 > session.startedAt)
    )
      return unseenEdits(inspection, folder, what, 'Check them in that repository, or make it a submodule.', stateOf(dir));
    const place = hasEdits(dir, store.dir) ? importOf(inspection, folder) : undefined;
    const nextAction = 'Check and commit them in that repository, or make it a submodule.';
    return place
      ? [{ ...place, reason: `${place.file} imports from ${folder}, ${what} with edits that are not seen`, nextAction }]
      : [];
  });
}

/** Only a session says since when the code behind a link should have stayed as it was. */
function linkedOut(inspection: Inspection): Obstacle[] {
  const { root } = inspection.repository;
  const { session } = inspection.task;
  if (!session) return [];
  const links: string[] = [];
  inspection.change.subject.files.forEach((blob, path) => isLink(blob) && links.push(path));
  return links
    .filter((path) => existsSync(join(root, path)) && pathWithin(root, realpathSync(join(root, path))) === undefined)
    .filter((path) => importOf(inspection, path))
    .flatMap((path) => {
      const edited = codeEditedSince(realpathSync(join(root, path)), session.startedAt).toSorted();
      if (edited.length === 0) return [];
      const content = digest(edited, edited.map(readText));
      return unseenEdits(inspection, path, 'a link out of the repository', 'Check them where they are.', content);
    });
}

function codeEditedSince(top: string, time: number): string[] {
  const paths = [top];
  const edited: string[] = [];
  for (const path of paths) {
    const stats = statsOf(noteRead(path));
    if (stats?.isFile() && isCode(path) && stats.mtimeMs > time) edited.push(path);
    if (!stats?.isDirectory() || paths.length > MOST_LINKED_FILES) continue;
    for (const name of namesIn(path)) if (!/^(\.|(node_modules|dist|coverage)$)/.test(name)) paths.push(join(path, name));
  }
  return edited;
}
