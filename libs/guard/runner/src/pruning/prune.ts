// Keeps the state folder to its stated size. Each step leaves it sound, so it may be killed anywhere.
import { mkdirSync, renameSync, truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildId, namesIn, PROCESS_TAG, removeAbandoned, removeAllRunnerFolders, removeDir, workDirOf } from '@oguard/os';
import { Lock, type Store } from '@oguard/store';
import { presenceOf, PRUNING, RUNNING } from '../locks.ts';
import { HOUR_MS, isPruningDue, notePruning } from './due.ts';
import { beyond, entriesIn, megabytesOf, type Entry } from './entries.ts';
import { pruneObjects } from './objects.ts';

const DAY_MS = 24 * HOUR_MS;
const MOST_MB = { blobs: 32, graphs: 32, nxCache: 128, log: 1 };
const TOOL_CACHE_DAYS = 30;

const olderThan = (ms: number, entries: Entry[]): Entry[] => entries.filter(({ changedAt }) => Date.now() - changedAt > ms);

export function pruneIfDue(root: string, store: Store): void {
  const lock = isPruningDue(store.dir) ? Lock.take(store.dir, PRUNING) : undefined;
  if (!lock) return;
  notePruning(store.dir);
  // Files come first, since on a full disk a row cannot be deleted.
  const steps = [
    () => pruneFiles(store.dir, workDirOf(root)),
    () => pruneCaches(root, store.dir),
    () => store.dropSurplus(),
    () => pruneObjects(root, store, Date.now() - HOUR_MS),
    removeAbandoned,
  ];
  for (const step of steps) {
    try {
      step();
    } catch (error) {
      console.error(error);
    }
  }
  lock.release();
}

function pruneFiles(dir: string, work: string): void {
  const within = (folder: string, named?: RegExp): Entry[] => entriesIn(join(dir, folder), named);
  const below = entriesIn(join(work, 'nx'), /^below-/).map(({ path }) => path);
  const graphs = [work, ...below].flatMap((folder) => entriesIn(join(folder, 'nx/graphs')));
  const surplus = [...beyond(MOST_MB.blobs, within('blobs')), ...beyond(MOST_MB.graphs, graphs)];
  const otherBuilds = within('node_modules', /^[^.]/).filter(({ path }) => basename(path) !== buildId());
  const leftovers = [
    ...entriesIn(join(work, 'tmp')),
    ...entriesIn(join(work, 'nx/tasks'), /\.tmp$/),
    ...within('.', /\.tmp$/),
    ...otherBuilds,
  ];
  for (const { path } of [...olderThan(HOUR_MS, surplus), ...olderThan(DAY_MS, leftovers)]) removeDir(path);
  if (megabytesOf(within('.', /^worker\.log$/)) > MOST_MB.log) truncateSync(join(dir, 'worker.log'));
}

/** What commands and Nx keep open. It is moved away whole, at a moment when no worker is there, and only then taken apart. */
function pruneCaches(root: string, dir: string): void {
  const work = workDirOf(root);
  const nx = entriesIn(join(work, 'nx'), /^cache-/);
  const tools = namesIn(join(work, 'cache')).flatMap((tool) => entriesIn(join(work, 'cache', tool)));
  const workers = (): Entry[] => entriesIn(join(dir, 'locks'), new RegExp(`^${presenceOf('')}`));
  const bin = join(work, 'tmp', `pruned-${PROCESS_TAG}`);
  const lock = Lock.take(dir, RUNNING);
  try {
    if (!lock || workers().some(({ path }) => Lock.isHeld(dir, basename(path)))) return;
    removeAllRunnerFolders(root);
    mkdirSync(bin, { recursive: true });
    [
      ...beyond(MOST_MB.nxCache, nx),
      ...olderThan(TOOL_CACHE_DAYS * DAY_MS, [...tools, ...entriesIn(join(dir, 'lfs/objects'))]),
      ...olderThan(DAY_MS, [...workers(), ...entriesIn(join(work, 'nx/tasks'), /^(out|specs)$/)]),
    ].forEach(({ path }, index) => renameSync(path, join(bin, String(index))));
  } finally {
    lock?.release();
    removeDir(bin);
  }
}
