// Nx's own client for a self-hosted remote cache, with one entry for each result.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, loadNx, runScript } from '../load.ts';
import type { CacheReply, CacheRequest } from '../protocol.ts';

const AT_ONCE = 12;

runScript(async () => {
  const { nx, dir, get, put } = JSON.parse(readFileSync(0, 'utf8')) as CacheRequest;
  const reply: CacheReply = { found: {} };
  try {
    const cache = new (loadNx(nx)('native').HttpRemoteCache)();
    const work = [
      ...get.map((hash) => async () => {
        const entry = await cache.retrieve(hash, dir);
        if (entry?.terminalOutput) reply.found[hash] = entry.terminalOutput;
      }),
      ...put.map(([hash, text]) => () => {
        mkdirSync(join(dir, hash), { recursive: true });
        return cache.store(hash, dir, text, 0);
      }),
    ].values();
    await Promise.all(
      Array.from({ length: AT_ONCE }, async () => {
        for (const request of work) await request();
      }),
    );
  } catch (error) {
    reply.problem = describe(error);
  }
  await new Promise((resolve) => process.stdout.write(JSON.stringify(reply), resolve));
});
