import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { assetsDir, makeTemporaryDir, parseJson, removeDir } from '@oguard/os';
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
    return await new Promise((resolve) => {
      const options = { cwd: dir, timeout: Math.ceil(timeoutMs), killSignal: 'SIGKILL', maxBuffer: 1 << 28 } as const;
      const child = execFile(process.execPath, [join(assetsDir(), 'nx-cache.cjs')], options, (error, stdout) =>
        resolve(
          (parseJson(stdout) as CacheReply | undefined) ?? {
            found: {},
            problem: error?.killed ? 'It did not answer in time.' : "Nx's client ended with no answer.",
          },
        ),
      );
      child.stdin!.on('error', () => {}).end(JSON.stringify({ ...entries, dir, nx: bundledNx().dir } satisfies CacheRequest));
    });
  } finally {
    removeDir(dir);
  }
}
