// What the server shows of a repository, how it notices a change, and what the page's buttons do.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DECISION_OF, recordDecision } from '@oguard/contract';
import { Differ, openRepository } from '@oguard/engine';
import { Trees, worktreeSign } from '@oguard/git';
import { stateDirOf } from '@oguard/os';
import type { Repository } from '@oguard/store';
import { GuardError } from '@oguard/util';
import type { Source } from './server.ts';
import { pastView } from './snapshot/history.ts';
import { handOver } from './snapshot/offers.ts';
import { snapshotOf } from './snapshot/snapshot.ts';

const FILES_AT_FIRST = 20;
const PASSES = 'passes of tabs';
const MOST_PASSES = 50;
const RESTART_MS = 3_600_000;

export function sourceOf(first: Repository): Source {
  let opened = first;
  const { root, gate } = first;
  const stat = (name: string): ReturnType<typeof statSync> => statSync(join(stateDirOf(root), name), { throwIfNoEntry: false });
  let inode = stat('state.db')?.ino;
  /** That of the latest snapshot, which knows the secrets of the whole change. */
  let differ = new Differ(first);
  const shownPairs = new Set<string>();

  /** The state may be purged or set aside while this runs. Trees are made anew, since they keep every listing. */
  function repository(): Repository {
    if (stat('state.db')?.ino !== inode) {
      opened = openRepository(root, gate);
      inode = stat('state.db')?.ino;
    }
    return opened;
  }
  const fresh = (): Repository => ({ ...repository(), trees: new Trees(root) });

  async function showing<T>(used: Differ, view: Promise<T>): Promise<T> {
    const result = await view;
    for (const pair of used.pairs) shownPairs.add(pair);
    return result;
  }

  return {
    snapshot({ isFirstView = false } = {}) {
      const now = fresh();
      differ = new Differ(now);
      return showing(differ, snapshotOf(now, { differ, mostFiles: isFirstView ? FILES_AT_FIRST : undefined }));
    },
    past: (key) => showing(differ, pastView(fresh(), key, differ)),
    async wholeFile(from, to, path) {
      if (!shownPairs.has(`${from} ${to}`)) return undefined;
      const room = { changedLines: 100_000, bytes: 10e6 };
      const { files } = await differ.between({
        from,
        to,
        wants: (each) => each === path,
        room,
        longestLine: 100_000,
        moreContext: Infinity,
      });
      return files.find((file) => file.path === path);
    },
    recallPasses(port) {
      const kept = opened.store.memos.get(PASSES, String(port), '') as { hashes: string[]; at: number } | undefined;
      return kept && kept.at > Date.now() - RESTART_MS ? kept.hashes.slice(-MOST_PASSES) : [];
    },
    keepPasses(port, hashes) {
      try {
        opened.store.memos.put(PASSES, String(port), '', { hashes, at: Date.now() });
      } catch {
        // After a restart, a tab then needs the new link.
      }
    },
    sign: () =>
      [
        repository().store.jobs.revision(),
        inode,
        ...['verdict.json', 'hook-errors.log'].map((name) => stat(name)?.mtimeMs),
        worktreeSign(root),
        // Time alone changes the page too: bills start anew at midnight, and conversations end.
        Math.floor(Date.now() / 60_000),
      ].join(),
    async act({ action, id }) {
      const now = fresh();
      const { decisions, offers } = await snapshotOf(now, {});
      const offer = offers.find((each) => each.id === id && each.state !== 'nobody');
      const question = decisions.find((each) => each.id === id);
      if (action === 'hand-over' && offer) return handOver(now.store, offer);
      if (action === 'hand-over' || !question)
        throw new GuardError('not-open', 'That no longer waits for you.', 'Look at the page again.');
      // The same answer twice, as from two tabs, is one answer.
      if ((question.decision ?? 'revoked') !== DECISION_OF[action]) recordDecision(root, now.store, id, DECISION_OF[action]);
    },
  };
}
