// node homework.cjs ROOT CONVERSATION WATCHER COMMIT TREE. It only reads the repository, and calls no model.
import { applyEvent, logFault } from '@oguard/conversation';
import { findTestGaps, openRepository } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import type { TreeId } from '@oguard/model';
import { hasState } from '@oguard/os';
import { whilePresent } from '@oguard/runner';
import type { Store } from '@oguard/store';
import { noticeText } from '../act.ts';
import { raisedEvent } from '../watchers/framework.ts';
import type { Notify, Watcher } from '../watchers/watcher.ts';
import { WATCHERS } from '../watchers/watchers.ts';

const [root = '', key = '', id, commit = '', tree = ''] = process.argv.slice(2);

async function main(): Promise<void> {
  if (!hasState(root)) return;
  const repository = openRepository(root, stepGate);
  const { store } = repository;
  const watcher = WATCHERS.find((each) => each.id === id)!;
  let notified = false;
  try {
    const action = await whilePresent(store.dir, { kind: 'homework', name: watcher.id }, async () =>
      watcher.homework?.({ testGaps: () => findTestGaps(repository, { commit, tree: tree as TreeId }) }),
    );
    notified = action !== undefined && store.transaction(() => notify(store, watcher, action));
  } finally {
    store.homework.record(watcher.id, Math.round(performance.now()), notified);
  }
}

/** False during the watcher's cooldown. */
function notify(store: Store, watcher: Watcher, action: Notify): boolean {
  if (!applyEvent(store, key, raisedEvent(watcher, action, false)).isDue) return false;
  applyEvent(store, key, { type: 'message.queued', message: { notice: noticeText(store, key, action) } });
  return true;
}

main().catch((error: unknown) =>
  logFault(root, { host: key.split(':')[0]!, event: `homework of ${id}`, conversation: key }, error),
);
