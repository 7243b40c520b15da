import { once } from 'node:events';
import { join } from 'node:path';
import type { Scan } from '@oguard/javascript';
import { assetsDir, cores } from '@oguard/os';
import { scanFile } from './scan.ts';

const BATCH = 200;
/** A thread takes as long to start as this many files take to scan. */
const FILES_FOR_A_THREAD = 1000;
/** Beyond this the main thread, which reads and resolves, cannot keep them fed. */
const MOST_THREADS = 4;

/** Scans files, on several cores when there are many. */
export async function scanAll(
  paths: string[],
  read: (paths: string[]) => string[],
  take: (path: string, scan: Scan) => void,
): Promise<void> {
  const queue = Array.from({ length: Math.ceil(paths.length / BATCH) }, (_, index) =>
    paths.slice(index * BATCH, (index + 1) * BATCH),
  );
  const threads = cores() > 1 ? Math.min(cores(), MOST_THREADS, Math.floor(paths.length / FILES_FOR_A_THREAD)) : 0;
  const feed = async (): Promise<void> => {
    const thread = new (process.getBuiltinModule('node:worker_threads').Worker)(join(assetsDir(), 'scan-thread.cjs'));
    try {
      for (let batch: string[] | undefined; (batch = queue.pop());) {
        thread.postMessage([batch, read(batch)]);
        const [scans] = (await once(thread, 'message')) as [Scan[]];
        batch.forEach((path, index) => take(path, scans[index]!));
      }
    } finally {
      await thread.terminate();
    }
  };
  await Promise.all(Array.from({ length: threads }, feed));
  for (const batch of queue) read(batch).forEach((text, index) => take(batch[index]!, scanFile(batch[index]!, text)));
}
