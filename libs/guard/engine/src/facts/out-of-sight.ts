// What bears on a change, and is not in this checkout to be checked.
import { existsSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { hasEdits, isLink, isPointer, reflog, tryGit, type Trees } from '@oguard/git';
import { pathsOf, type Analysis } from '@oguard/impact';
import type { Obstacle } from '@oguard/model';
import { namesIn, noteRead, pathWithin, readText, statsOf } from '@oguard/os';
import { digest, folderOf, isCode, isInside, listed, shellJoin, unique } from '@oguard/util';
import type { Repository } from '@oguard/store';
import type { Task } from '../inspection/terms.ts';

const MOST_LINKED_FILES = 5000;

type SessionOfTask = Pick<Task, 'session' | 'sessionId'>;
type Graph = Analysis['graph'];

/** `isOnDisk` is false when the index or a past commit is judged. Unsaved and outside edits are then no part of the change. */
export function outOfSight(repository: Repository, analysis: Analysis, task: SessionOfTask, isOnDisk: boolean): Obstacle[] {
  const { root, trees } = repository;
  const missing = [...pointers(trees, analysis), ...leftOut(trees, analysis)];
  if (!isOnDisk) return missing;
  const { graph } = analysis;
  return [...missing, ...conflicts(trees, analysis), ...nested(repository, graph, task), ...linkedOut(root, graph, task)];
}

function pointers(trees: Trees, analysis: Analysis): Obstacle[] {
  return analysis.changes.flatMap(({ path: file, status }): Obstacle[] => {
    const isCheckedOut = trees.seen.trees.has(file);
    // With the old commit missing, the pointer seems to have given way to files.
    if (!isPointer(analysis.graph.tree.files.get(file)) && !(status === 'deleted' && isCheckedOut)) return [];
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

function leftOut(trees: Trees, analysis: Analysis): Obstacle[] {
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

function conflicts(trees: Trees, analysis: Analysis): Obstacle[] {
  return trees.seen.conflicted.flatMap((file) => {
    const at = (trees.read(analysis.graph.tree.id, file) ?? '').split('\n').findIndex((line) => /^<{7,} /.test(line));
    // In code, the markers are a syntax error too.
    if (at < 0 || analysis.changes.some(({ path, syntaxError }) => path === file && syntaxError)) return [];
    return [{ file, line: at + 1, reason: `${file} has an unresolved conflict`, nextAction: 'Resolve the conflict.' }];
  });
}

/** The first import of a file or a folder. */
function importOf(graph: Graph, target: string): { file: string; line: number } | undefined {
  const bare = (path: string): string => path.replace(/\.\w+$/, '');
  for (const [file, { links }] of graph.modules) {
    const link = links.find(({ ignored, specifier }) => {
      const path = ignored ?? posix.join(folderOf(file), specifier);
      return isInside(path, target) || (specifier.startsWith('.') && bare(path) === bare(target));
    });
    if (link) return { file, line: link.line };
  }
  return undefined;
}

interface UnseenEdits {
  /** The folder or link that holds them. */
  target: string;
  /** What the target is, in words. */
  what: string;
  advice: string;
  /** A digest of the edits, so that an approval covers no later ones. */
  content: string;
}

/** Edits that no baseline has a place for. A person can vouch for them, which leaves a warning. */
function unseenEdits(graph: Graph, sessionId: string | null, { target, what, advice, content }: UnseenEdits): Obstacle[] {
  const place = importOf(graph, target);
  if (!place) return [];
  const reason = `${place.file} imports from ${target}, ${what} with edits that are not seen`;
  return [
    {
      ...place,
      reason,
      nextAction: `${advice} Then ask the user, who answers with: oguard approve {id}`,
      approval: `${sessionId} ${reason}`,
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

function nested({ trees, root, store }: Repository, graph: Graph, { session, sessionId }: SessionOfTask): Obstacle[] {
  return trees.seen.nested.flatMap((folder) => {
    const [dir, what] = [join(root, folder), 'a repository of its own'];
    if (
      session &&
      reflog(dir, 'HEAD').some(({ time, subject }) => /^commit(:| \(amend)/.test(subject) && time * 1000 > session.startedAt)
    )
      return unseenEdits(graph, sessionId, {
        target: folder,
        what,
        advice: 'Check them in that repository, or make it a submodule.',
        content: stateOf(dir),
      });
    const place = hasEdits(dir, store.dir) ? importOf(graph, folder) : undefined;
    const nextAction = 'Check and commit them in that repository, or make it a submodule.';
    return place
      ? [{ ...place, reason: `${place.file} imports from ${folder}, ${what} with edits that are not seen`, nextAction }]
      : [];
  });
}

/** Only a session says since when the code behind a link should have stayed as it was. */
function linkedOut(root: string, graph: Graph, { session, sessionId }: SessionOfTask): Obstacle[] {
  if (!session) return [];
  const links: string[] = [];
  graph.tree.files.forEach((blob, path) => isLink(blob) && links.push(path));
  return links
    .filter((path) => existsSync(join(root, path)) && pathWithin(root, realpathSync(join(root, path))) === undefined)
    .filter((path) => importOf(graph, path))
    .flatMap((path) => {
      const edited = codeEditedSince(realpathSync(join(root, path)), session.startedAt).toSorted();
      if (edited.length === 0) return [];
      const content = digest(edited, edited.map(readText));
      return unseenEdits(graph, sessionId, {
        target: path,
        what: 'a link out of the repository',
        advice: 'Check them where they are.',
        content,
      });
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
