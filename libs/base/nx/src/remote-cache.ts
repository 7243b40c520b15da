import { join } from 'node:path';
import { assetsDir, loadExeca, makeTemporaryDir, parseJson, removeDir } from '@oguard/os';
import { bundledNx } from './installation.ts';
import type { CacheReply, CacheRequest } from './protocol.ts';

export const REMOTE_CACHE = 'NX_SELF_HOSTED_REMOTE_CACHE_SERVER';

/** Reads and writes entries of the cache that the environment names. It never throws. */
export async function exchangeWithCache(
  root: string,
  entries: Pick<CacheRequest, 'get' | 'put'>,
  timeoutMs: number,
): Promise<CacheReply> {
  const dir = makeTemporaryDir(root);
  try {
    const execa = await loadExeca();
    const { stdout, timedOut } = await execa(process.execPath, [join(assetsDir(), 'nx-cache.cjs')], {
      cwd: dir,
      env: process.env,
      input: JSON.stringify({ ...entries, dir, nx: bundledNx().dir } satisfies CacheRequest),
      timeout: Math.ceil(timeoutMs),
      killSignal: 'SIGKILL',
      maxBuffer: 1 << 28,
    });
    const problem = timedOut ? 'It did not answer in time.' : "Nx's client ended with no answer.";
    return (parseJson(stdout) as CacheReply | undefined) ?? { found: {}, problem };
  } finally {
    removeDir(dir);
  }
}
