import { ensureStateDir, hasState } from '@oguard/os';
import { Lock, Presence, Store } from '@oguard/store';
import { presenceOf } from '../locks.ts';
import { pruneIfDue } from '../pruning/prune.ts';
import { Worker } from '../worker.ts';

/** A caller holds the lock for an instant to see whether a worker is there. */
const PROBE_MS = 200;

async function main(root: string, environment: string): Promise<void> {
  if (!hasState(root)) return;
  const store = new Store(ensureStateDir(root));
  const presence = new Presence(store.dir, { kind: 'worker', name: environment });
  const worker = new Worker(root, store, environment, presence);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => worker.stop());
  // The queue is read once more after letting go: a caller may have seen the lock held just before.
  while (worker.hasWork()) {
    const lock = Lock.take(store.dir, presenceOf(environment), PROBE_MS);
    if (!lock) break;
    await worker.serve();
    lock.release();
  }
  if (worker.isWanted()) pruneIfDue(root, store);
  store.close();
  presence.end();
}

void main(process.argv[2]!, process.argv[3]!).then(() => process.exit(0));
