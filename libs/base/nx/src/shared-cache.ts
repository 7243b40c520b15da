// Points a task at the cache that the user's own `nx` uses, and lets us turn a hit down.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { tryGit } from '@oguard/git';
import { mayWriteTo, parseJson, pathWithin } from '@oguard/os';
import type { Nx } from './load.ts';

export interface CachePlace {
  cache: string;
  database: string;
}

/** Where the Nx of this process keeps its cache. */
export function ownCachePlace(nx: Nx): CachePlace {
  const options: { directory?: string } = {};
  // Each version chooses the database's folder in its own way, and writes it into the options of a connection.
  // The native calls are stubbed, so that asking creates no database in the user's workspace.
  const native = nx('native');
  native.connectToNxDb = () => undefined;
  native.closeDbConnection = () => undefined;
  nx('utils/db-connection').getDbConnection(options);
  return { cache: nx('utils/cache-directory').cacheDir, database: options.directory! };
}

/** Asks an Nx that starts in the user's workspace, with their variables. Undefined where writing there would add files to their change. */
export function findCachePlace(workspace: string, script: string, env: NodeJS.ProcessEnv): CachePlace | undefined {
  const { stdout } = spawnSync(process.execPath, [script, '--where'], { cwd: workspace, env, encoding: 'utf8' });
  const place = parseJson(stdout?.trim().split('\n').at(-1)) as CachePlace | undefined;
  const isOutOfSight = (folder: string): boolean =>
    pathWithin(workspace, folder) === undefined || tryGit(workspace, ['check-ignore', '--quiet', join(folder, 'entry')]).ok;
  return place && [place.cache, place.database].every((folder) => mayWriteTo(folder) && isOutOfSight(folder)) ? place : undefined;
}

/**
 * Makes Nx use the user's cache, while its other data stays in our folder. Its variables move both or neither.
 * Nx hashes only declared inputs, so a hit can be a false pass, and `accepts` may turn it down. Nx has no hook for that.
 * Such an entry is not overwritten, since it may be right for the tree that made it.
 */
export function useCache(nx: Nx, place: CachePlace, accepts: (hash: string) => boolean): { wasTurnedDown(): boolean } {
  nx('utils/cache-directory').cacheDir = place.cache;
  const connections = nx('utils/db-connection');
  const connect = connections.getDbConnection;
  connections.getDbConnection = (options) => connect({ directory: place.database, ...options });

  let turnedDown = false;
  const cache = nx('tasks-runner/cache').DbCache.prototype;
  const { get, put } = cache;
  cache.get = async function (task) {
    const entry = await get.call(this, task);
    if (!entry || entry.code !== 0) return null;
    turnedDown = !accepts(task.hash!);
    return turnedDown ? null : entry;
  };
  // From version 22, Nx reads through this, and would bypass `get`.
  cache.getBatch = async function (tasks) {
    const entries = await Promise.all(tasks.map(async (task) => [task.hash!, await this.get(task)] as const));
    return new Map(entries.filter(([, entry]) => entry));
  };
  cache.put = async function (...given) {
    if (!turnedDown) await put.apply(this, given);
  };
  return { wasTurnedDown: () => turnedDown };
}
