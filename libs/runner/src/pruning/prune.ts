// Keeps the state folder to its stated size. Each step leaves it sound, so it may be killed anywhere.
import { mkdirSync, renameSync, truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Lock, type Store } from '@oguard/store';
import { buildId, removeAbandoned, removeAllRunnerFolders, removeDir } from '@oguard/system';
import { presenceOf, PRUNING, RUNNING } from '../locks.ts';
import { HOUR_MS, isPruningDue, notePruning } from './due.ts';
import { beyond, entriesIn, megabytesOf, namesIn, type Entry } from './entries.ts';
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
    () => pruneFiles(store.dir),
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

function pruneFiles(dir: string): void {
  const within = (folder: string, named?: RegExp): Entry[] => entriesIn(join(dir, folder), named);
  const graphs = ['nx', ...within('nx', /^below-/).map(({ path }) => `nx/${basename(path)}/nx`)].flatMap((nx) =>
    within(`${nx}/graphs`),
  );
  const surplus = [...beyond(MOST_MB.blobs, within('blobs')), ...beyond(MOST_MB.graphs, graphs)];
  const otherBuilds = within('node_modules').filter(({ path }) => basename(path) !== buildId());
  const leftovers = [...within('tmp'), ...within('.', /\.tmp$/), ...within('nx/tasks', /\.tmp$/), ...otherBuilds];
  for (const { path } of [...olderThan(HOUR_MS, surplus), ...olderThan(DAY_MS, leftovers)]) removeDir(path);
  if (megabytesOf(within('.', /^worker\.log$/)) > MOST_MB.log) truncateSync(join(dir, 'worker.log'));
}

/** What commands and Nx keep open. It is moved away whole, at a moment when no worker is there, and only then taken apart. */
function pruneCaches(root: string, dir: string): void {
  const nx = entriesIn(join(dir, 'nx'), /^cache-/);
  const tools = namesIn(join(dir, 'cache')).flatMap((tool) => entriesIn(join(dir, 'cache', tool)));
  const workers = (): Entry[] => entriesIn(join(dir, 'locks'), new RegExp(`^${presenceOf('')}`));
  const bin = join(dir, 'tmp', `pruned-${process.pid}`);
  const lock = Lock.take(dir, RUNNING);
  try {
    if (!lock || workers().some(({ path }) => Lock.isHeld(dir, basename(path)))) return;
    removeAllRunnerFolders(root);
    mkdirSync(bin, { recursive: true });
    [
      ...beyond(MOST_MB.nxCache, nx),
      ...olderThan(TOOL_CACHE_DAYS * DAY_MS, [...tools, ...entriesIn(join(dir, 'lfs/objects'))]),
      ...olderThan(DAY_MS, [...workers(), ...entriesIn(join(dir, 'nx/tasks'), /^(out|specs)$/)]),
    ].forEach(({ path }, index) => renameSync(path, join(bin, String(index))));
  } finally {
    lock?.release();
    removeDir(bin);
  }
}
