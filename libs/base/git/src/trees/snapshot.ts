// The working tree as a git tree, written through a copy of the index.
import { copyFileSync, lstatSync, statSync, utimesSync, type BigIntStats, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { TreeId } from '@oguard/model';
import { isReadable, namesIn, stampFrom, stampOf } from '@oguard/os';
import { GuardError, LANGUAGE_CACHES, unique } from '@oguard/util';
import { recall, remember, type Question } from '../answers.ts';
import { commonDirOf, gitDirOf, isWorktree, moduleObjects } from '../repository/layout.ts';
import { decodeName } from '../run-git.ts';
import { HUGE_FILE } from './blobs.ts';
import { fingerprintOf, UNVISITED } from './fingerprint.ts';
import { findHiddenEdits } from './hidden-edits.ts';
import { LARGEST_FILE, type Objects } from './objects.ts';
import { isVerdictFile } from './verdict-files.ts';

// Installed packages and the files that runners keep for a moment, in case the repository does not ignore them.
const NEVER_CONTENT = [
  '**/node_modules',
  '**/node_modules/**',
  '**/.nx/cache/**',
  '**/.nx/workspace-data/**',
  '**/*.timestamp-*.mjs',
  '**/tsconfig*.temp.json',
  '**/tsconfig*.vitest-temp.json',
  '**/*.tsbuildinfo',
  ...LANGUAGE_CACHES.map((folder) => `**/${folder}/**`),
].map((glob) => `--exclude=${glob}`);

/** What was seen in the worktree and its submodules. Paths are from the root. */
export interface Snapshot {
  /** The working tree of the root, as `''`, and of each submodule that is checked out. Each still points at its own submodules. */
  trees: Map<string, TreeId>;
  /** Whether a submodule's objects were borrowed for the first time. */
  borrowedMore: boolean;
  /** There are edits that `git status` would not show. */
  hidesEdits: boolean;
  /** Files that a sparse checkout leaves out. */
  absent: Set<string>;
  /** Files that git lists as unmerged. */
  conflicted: string[];
  /** Untracked repositories, other than this one's linked worktrees. */
  nested: string[];
  /** Every tracked file is an ordinary one, in a folder that a fingerprint covers. */
  isPlain: boolean;
}

/** An entry of the index that is a submodule, is unmerged or has a flag. */
interface SpecialEntry {
  tag: string;
  mode: string;
  id: string;
  isUnmerged: boolean;
  name: string;
}

interface IndexSummary {
  special: SpecialEntry[];
  isPlain: boolean;
}

/** Names stay in `latin1` on their way from one git command to the next. */
type Run = (args: string[], names?: string[]) => string;

export function takeSnapshot(objects: Objects): Snapshot {
  const snapshot: Snapshot = {
    trees: new Map(),
    borrowedMore: objects.borrow(moduleObjects(gitDirOf(objects.root))),
    hidesEdits: false,
    absent: new Set(),
    conflicted: [],
    nested: [],
    isPlain: true,
  };
  // Taken first, so that an edit made while git looks is seen next time.
  const question: Question = ['worktree', fingerprintOf(objects.root)];
  const known = recall(objects.root, question) as TreeId | undefined;
  if (known) return { ...snapshot, trees: new Map([['', known]]) };

  const folders = [''];
  for (const folder of folders) {
    const dir = join(objects.root, folder);
    if (folder !== '' && objects.borrow([join(commonDirOf(dir), 'objects')])) snapshot.borrowedMore = true;
    const submodules = withCopyOf(objects, dir, join(gitDirOf(dir), 'index'), (run, index) =>
      record(objects, run, index, folder, snapshot),
    );
    // A submodule's own settings can tell `git status` to pass over the submodules within it.
    if (folder !== '' && submodules.length > 0) snapshot.hidesEdits = true;
    folders.push(...submodules);
  }
  if (snapshot.isPlain && !snapshot.hidesEdits && snapshot.nested.length === 0)
    remember(objects.root, question, snapshot.trees.get(''));
  return snapshot;
}

export function stagedTree(objects: Objects, index: string): TreeId {
  return withCopyOf(objects, objects.root, index, (run) => {
    if (run(['ls-files', '--unmerged']) !== '')
      throw new GuardError('unmerged', 'The index holds merge conflicts.', 'Resolve and stage them, or check without --staged.');
    return writeTree(run);
  });
}

/** A partial clone lacks the files that it has not checked out. */
const writeTree = (run: Run): TreeId => run(['write-tree', '--missing-ok']).trim() as TreeId;

function withCopyOf<T>(objects: Objects, dir: string, index: string, use: (run: Run, index: Stats | undefined) => T): T {
  return objects.withIndex((env) => {
    const stats = statSync(index, { throwIfNoEntry: false });
    if (stats) {
      // Git rereads files that are as new as the index, so the copy must not look newer.
      const seconds = Math.floor(stats.mtimeMs / 1000);
      copyFileSync(index, env.GIT_INDEX_FILE);
      utimesSync(env.GIT_INDEX_FILE, seconds, seconds);
    }
    return use(
      (args, names) =>
        names?.length === 0
          ? ''
          : objects.inWorktree(dir, args, { env, encoding: 'latin1', input: names?.map((name) => `${name}\0`).join('') }),
      stats,
    );
  });
}

const fullPath = (dir: string, name: string): Buffer => Buffer.concat([Buffer.from(`${dir}/`), Buffer.from(name, 'latin1')]);

function statsOf(dir: string, name: string): BigIntStats | undefined {
  try {
    return lstatSync(fullPath(dir, name), { bigint: true });
  } catch {
    return undefined;
  }
}

function summariseIndex(root: string, dir: string, run: Run, index: Stats | undefined): IndexSummary {
  const question: Question = ['index', dir, index && stampFrom(index)];
  const known = recall(root, question) as IndexSummary | undefined;
  // The index may have been replaced between our look at it and the copy.
  const isSame = (): boolean => stampOf(join(gitDirOf(dir), 'index')) === question[2];
  if (known && isSame()) return known;
  const listing = run(['ls-files', '-v', '--stage', '-z']);
  const special = Array.from(
    listing.matchAll(/(?:^|\0)(?!H 1[02])(\S) (\d+) (\w+) (\d)\t([^\0]*)/g),
    ([, tag, mode, id, stage, name]) => ({ tag: tag!, mode: mode!, id: id!, isUnmerged: stage !== '0', name: name! }),
  );
  const summary = { special, isPlain: special.length === 0 && !UNVISITED.test(listing) };
  if (isSame()) remember(root, question, summary);
  return summary;
}

/** Writes the tree of one repository, and returns its submodules that are checked out. */
function record(objects: Objects, run: Run, index: Stats | undefined, folder: string, snapshot: Snapshot): string[] {
  const dir = join(objects.root, folder);
  const pathOf = (name: string): string => (folder && `${folder}/`) + decodeName(name);
  const update = (flag: string, names: string[]): string => run(['update-index', flag, '-z', '--stdin'], names);

  const { special, isPlain } = summariseIndex(objects.root, dir, run, index);
  snapshot.isPlain &&= isPlain;
  // These flags hide edits from git. A file that a sparse checkout left out keeps its flag.
  const hidden: string[] = [];
  for (const { tag, name } of special.filter((entry) => /[a-zS]/.test(entry.tag))) {
    snapshot.hidesEdits = true;
    if (/s/i.test(tag) && !statsOf(dir, name)) snapshot.absent.add(pathOf(name));
    else hidden.push(name);
  }
  for (const flag of ['--no-assume-unchanged', '--no-skip-worktree']) update(flag, hidden);
  snapshot.conflicted.push(...unique(special.filter(({ isUnmerged }) => isUnmerged).map(({ name }) => pathOf(name))));

  const overlooked = findHiddenEdits({
    index,
    memo: join(objects.stateDir, 'indexes', encodeURIComponent(`/${folder}`).slice(-200)),
    listing: () => run(['ls-files', '--stage', '--debug', '-z']),
    statsOf: (name) => statsOf(dir, name),
  });
  // An entry that is written anew has no times, so git reads its file.
  run(['update-index', '-z', '--index-info'], overlooked.entries);
  snapshot.hidesEdits ||= overlooked.mayGrow || overlooked.entries.length > 0;

  const pointers = special.filter(({ mode, name }) => mode === '160000' && statsOf(dir, name)?.isDirectory());
  const settled = pointers.filter(({ isUnmerged }) => isUnmerged).map(({ id, name }) => `160000 ${id}\t${name}`);
  run(['update-index', '-z', '--index-info'], settled);
  const [checkedOut, plain] = [new Set<string>(), [] as string[]];
  for (const { name } of pointers) {
    const inner = join(dir, decodeName(name));
    if (isWorktree(inner)) checkedOut.add(pathOf(name));
    // Git does not look into a submodule that has lost its `.git`.
    else if (namesIn(inner).length > 0) plain.push(name);
  }
  update('--force-remove', plain);

  const others = run(['ls-files', '-z', '--others', '--exclude-standard', ...NEVER_CONTENT]).split('\0');
  for (const name of others.filter((each) => each.endsWith('/')))
    if (commonDirOf(join(dir, decodeName(name))) !== commonDirOf(dir)) snapshot.nested.push(pathOf(name.slice(0, -1)));
  const untracked = others.filter((name) => /[^/]$/.test(name) && !isVerdictFile(join(dir, decodeName(name))));
  addEdits(objects, run, dir, untracked);
  snapshot.trees.set(folder, writeTree(run));
  return [...checkedOut];
}

function addEdits(objects: Objects, run: Run, dir: string, untracked: string[]): void {
  const differing = (): RegExpExecArray[] => [
    ...run(['diff-files', '-z', '--name-status', '--ignore-submodules=dirty']).matchAll(/(\w)\0([^\0]*)\0/g),
  ];
  const isHuge = (name: string): boolean => (statsOf(dir, name)?.size ?? 0) > LARGEST_FILE;
  let edits = differing();
  if (edits.some(([, , name]) => isHuge(name!))) {
    // It may only have been touched.
    run(['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh']);
    edits = differing();
  }
  // Git refuses to look for a file below a folder that has become a link.
  const gone = new Set(edits.filter(([, status]) => status === 'D').map(([, , name]) => name!));
  run(['update-index', '--force-remove', '-z', '--stdin'], [...gone]);

  const names = unique([...edits.map(([, , name]) => name!).filter((name) => !gone.has(name)), ...untracked]);
  const add = (isUnread: (name: string) => boolean): void => {
    const unread = new Set(names.filter(isUnread));
    const standIns = [...unread].map((name) => {
      const stats = statsOf(dir, name);
      return `100644 ${objects.write(`${HUGE_FILE}${stats?.size} ${stats?.ino} ${stats?.ctimeNs}`)}\t${name}`;
    });
    run(['update-index', '--replace', '-z', '--index-info'], standIns);
    run(
      ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
      names.filter((name) => !unread.has(name)),
    );
  };
  try {
    add(isHuge);
  } catch {
    // A file may vanish between git's look and its read. One that git cannot read is known by its size and time, as a huge one is.
    add((name) => isHuge(name) || isClosed(fullPath(dir, name)));
  }
}

/** It is there, and is neither a link nor readable. */
function isClosed(path: Buffer): boolean {
  try {
    return !lstatSync(path).isSymbolicLink() && !isReadable(path);
  } catch (error) {
    return !/^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? '');
  }
}
