// A stamp stands for the state of one input on disk. It differs whenever a run could get another answer from that input.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, type Stats } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import type { Stamps } from '@oguard/model';
import { noteRead } from '@oguard/os';
import {
  AGENT_FOLDERS,
  anyNameIn,
  digest,
  isBuildFolder,
  LANGUAGE_CACHES,
  LANGUAGE_WORK_FOLDERS,
  parseInput,
} from '@oguard/util';
import { ignoredIn } from '../repository/file-lists.ts';
import { tryGit } from '../run-git.ts';

export const MISSING = 'missing';

/** The stamp of a file that changed during the run. Nothing matches it later. */
export const UNSTEADY = 'unsteady';

/** A larger file goes by its size and time, which differ between machines. */
const LARGEST_HASHED = 4 << 20;
const MOST_HASHED = 500;
const MOST_IGNORED = 20_000;

/** What tools keep to save themselves work. It follows from other files. */
const CACHES =
  /(^|\/)(\.(cache|tmp|vite|vite-temp|vitest|eslintcache|stylelintcache|nx|turbo|nyc_output)|[^/]*\.(tsbuildinfo|timestamp-[^/]*))(\/|$)/;

/** What tools leave in a folder whether or not a test runs. */
const LEFT_BY_TOOLS = anyNameIn([
  'node_modules',
  'coverage',
  'playwright-report',
  'test-results',
  '.git',
  '.oguard',
  '.idea',
  '.vscode',
  '.yarn',
  '.pnp.*',
  '.DS_Store',
  '.next',
  '.nuxt',
  '.svelte-kit',
  '.astro',
  '.angular',
  '.vercel',
  '.coverage',
  '.*_cache',
  '*.log',
  '*.pyc',
  '*.egg-info',
  ...LANGUAGE_CACHES,
  ...LANGUAGE_WORK_FOLDERS,
  ...AGENT_FOLDERS,
]);

export const isCache = (path: string): boolean => CACHES.test(path);

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const bySizeAndTime = (stats: Stats | undefined): string => (stats ? `${stats.size} ${stats.mtimeMs}` : MISSING);

function byContent(path: string): string {
  const stats = statsOf(noteRead(path));
  if (!stats?.isFile()) return stats ? 'not a file' : MISSING;
  if (stats.size > LARGEST_HASHED) return bySizeAndTime(stats);
  try {
    return createHash('sha256').update(readFileSync(path)).digest('hex').slice(0, 32);
  } catch {
    return 'unreadable';
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(noteRead(folder));
  } catch {
    return [];
  }
}

export const stampNames = (names: string[]): string =>
  digest(names.filter((name) => !isCache(name) && !LEFT_BY_TOOLS.test(name)).toSorted());

/** The ignored files below a folder, for a command whose reads cannot be seen. Build outputs follow from the tracked files. */
function stampIgnored(root: string, folder: string): string {
  const mayBeRead = (path: string): boolean =>
    !isCache(path) &&
    !LEFT_BY_TOOLS.test(path) &&
    !['CACHEDIR.TAG', 'pyvenv.cfg'].some((mark) => existsSync(join(root, path, mark)));
  const paths = new Set(
    ignoredIn(root, folder)
      .filter((path) => mayBeRead(path) && !(path.endsWith('/') && isBuildFolder(posix.basename(path))))
      .map((path) => path.replace(/\/$/, '')),
  );
  const files: string[] = [];
  for (const path of paths) {
    if (paths.size > MOST_IGNORED) return randomUUID();
    if (!statsOf(join(root, path))?.isDirectory()) files.push(path);
    else for (const name of namesIn(join(root, path))) if (mayBeRead(`${path}/${name}`)) paths.add(`${path}/${name}`);
  }
  const stampOf = files.length > MOST_HASHED ? (path: string): string => bySizeAndTime(statsOf(noteRead(path))) : byContent;
  return digest(files.toSorted().map((path) => [path, stampOf(join(root, path))]));
}

/** The stamp of an input, named as `inputName` does, in the tree at `root`. */
export function stampInput(root: string, input: string): string {
  const { kind, path } = parseInput(input);
  const full = resolve(root, path);
  if (kind === 'list') return stampNames(namesIn(full));
  if (kind === 'probe') return statsOf(noteRead(full)) ? 'there' : MISSING;
  if (kind === 'ignored') return stampIgnored(root, path);
  if (kind === 'history') return digest(tryGit(root, ['show-ref', '--head', '--tags']).stdout.toString());
  return byContent(full);
}

/** With `run`, a file that something else wrote while that run went on is `UNSTEADY`, as it may have been read before or after. */
export function stampFiles(root: string, inputs: Iterable<string>, run?: { startedAt: number; written: Set<string> }): Stamps {
  const isUnsteady = (input: string): boolean => {
    const { kind, path } = parseInput(input);
    const full = resolve(root, path);
    const stats = run && (kind === 'read' || kind === 'load') && !run.written.has(full) ? statsOf(full) : undefined;
    return stats !== undefined && stats.isFile() && stats.ctimeMs > run!.startedAt;
  };
  return Object.fromEntries(Array.from(inputs, (input) => [input, isUnsteady(input) ? UNSTEADY : stampInput(root, input)]));
}

/** The first input whose stamp is no longer the given one. */
export const firstChanged = (root: string, stamps: Stamps): string | undefined =>
  Object.keys(stamps).find((input) => stampInput(root, input) !== stamps[input]);

/** Installed files are too many to read, and an edit to one changes its time. */
export const stampPackages = (paths: string[]): string => digest(paths.map((path) => bySizeAndTime(statsOf(path))));
