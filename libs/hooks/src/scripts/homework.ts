// node homework.cjs ROOT CONVERSATION WATCHER COMMIT TREE. It only reads the repository, and calls no model.
import { findTestGaps, openRepository } from '@oguard/engine';
import { logFault } from '@oguard/ledgers';
import type { TreeId } from '@oguard/model';
import { whilePresent } from '@oguard/runner';
import { hasState } from '@oguard/system';
import { raise, WATCHERS } from '@oguard/watchers';
import { noticeText } from '../act.ts';

const [root = '', key = '', id, commit = '', tree = ''] = process.argv.slice(2);

async function main(): Promise<void> {
  if (!hasState(root)) return;
  const repository = openRepository(root);
  const { store } = repository;
  const watcher = WATCHERS.find((each) => each.id === id)!;
  let notified = false;
  try {
    const action = await whilePresent(store.dir, { kind: 'homework', name: watcher.id }, async () =>
      watcher.homework?.({ testGaps: () => findTestGaps(repository, { commit, tree: tree as TreeId }) }),
    );
    notified = store.conversations.update(
      key,
      ({ raised, outbox }) =>
        action !== undefined &&
        raise(raised, { watcher, action }, Date.now()) &&
        outbox.push({ notice: noticeText(store, key, action) }) > 0,
    );
  } finally {
    store.homework.record(watcher.id, Math.round(performance.now()), notified);
  }
}

main().catch((error: unknown) =>
  logFault(root, { host: key.split(':')[0]!, event: `homework of ${id}`, conversation: key }, error),
);
