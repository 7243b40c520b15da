import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { maskComplaint } from '@oguard/masking';
import { assetsDir, readJson, removeDir, runShell, scriptEnvironment, writeAtomically } from '@oguard/os';
import { clip, GuardError, shellJoin } from '@oguard/util';
import { bundledNx, locateNx, nxEnvironment, type NxInstallation } from './installation.ts';
import type { Graph, Query, QueryRequest } from './protocol.ts';

const TIMEOUT_MS = 300_000;

export interface Place {
  /** The workspace to read. */
  dir: string;
  workDir: string;
}

const snapshotPath = (place: Place, stamp: string): string => join(place.workDir, 'nx/graphs', `${stamp}.json`);

async function ask(place: Place, nx: NxInstallation, query: Query, plugins = nx.own, isRetry = false): Promise<unknown> {
  const requestPath = join(place.workDir, 'tmp', `nx-${randomUUID()}.json`);
  const request: QueryRequest = { query, nx: nx.dir, plugins, answerPath: `${requestPath}.answer` };
  writeAtomically(requestPath, JSON.stringify(request));
  try {
    // Nx's own data is good for one version and one set of options.
    const dataDir = join(place.workDir, 'nx', query.op === 'lockfile' ? 'lockfile' : plugins ? 'own' : 'plain');
    const run = await runShell(shellJoin([process.execPath, join(assetsDir(), 'nx-query.cjs'), requestPath]), {
      cwd: place.dir,
      env: scriptEnvironment(place.dir, nxEnvironment(place.dir, dataDir)),
      timeoutMs: TIMEOUT_MS,
    });
    const answer = readJson(request.answerPath);
    if (answer !== undefined) return answer;
    // Nx never mends data of its own that a kill or a full disk left half written.
    if (!isRetry && (run.output.includes(dataDir) || /sqlite|database|\bDB\b/i.test(run.output))) {
      removeDir(dataDir);
      return await ask(place, nx, query, plugins, true);
    }
    const why =
      run.ending === 'timeout' ? 'it took too long' : clip(maskComplaint(run.output, place.dir).trim().replace(/\s+/g, ' '), 400);
    throw new GuardError(
      'nx-failed',
      `Nx could not read this workspace: ${why}`,
      'Mend the manifest or Nx configuration that it names, then run this again.',
    );
  } finally {
    for (const path of [requestPath, request.answerPath]) rmSync(path, { force: true });
  }
}

/** The project graph. A snapshot of it stays under the stamp, for `queryAffected`. */
export async function queryGraph(place: Place, stamp: string): Promise<Graph> {
  const nx = locateNx(place.dir);
  const query: Query = { op: 'graph', snapshot: snapshotPath(place, stamp) };
  try {
    return (await ask(place, nx, query)) as Graph;
  } catch (error) {
    if (!nx.own || !(error instanceof GuardError)) throw error;
    return { ...((await ask(place, nx, query, false)) as Graph), problem: error.message };
  }
}

export async function queryAffected(place: Place, stamp: string, paths: string[], plugins: boolean): Promise<string[]> {
  const nx = locateNx(place.dir);
  return (await ask(place, nx, { op: 'affected', snapshot: snapshotPath(place, stamp), paths }, plugins && nx.own)) as string[];
}

/**
 * The packages that a lockfile's change touches, directly or not; undefined when Nx cannot tell.
 * Our Nx answers, because older ones compare only some kinds of lockfile.
 */
export async function changedPackages(place: Place, path: string, before: string): Promise<string[] | undefined> {
  try {
    return ((await ask(place, bundledNx(), { op: 'lockfile', path, before })) as string[] | null) ?? undefined;
  } catch (error) {
    if (error instanceof GuardError) return undefined;
    throw error;
  }
}
