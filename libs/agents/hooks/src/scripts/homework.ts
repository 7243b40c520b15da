// node homework.cjs ROOT CONVERSATION WATCHER COMMIT TREE. It only reads the repository, and calls no model.
import { findTestGaps, openRepository } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import type { TreeId } from '@oguard/model';
import { hasState } from '@oguard/os';
import { logFault } from '@oguard/promises';
import { whilePresent } from '@oguard/runner';
import { noticeText } from '../act.ts';
import { raise } from '../watchers/framework.ts';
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
