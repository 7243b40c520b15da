// What the server shows of a repository, how it notices a change, and what the page's buttons do.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DECISION_OF, recordDecision } from '@oguard/contract';
import { openRepository } from '@oguard/engine';
import { Trees, worktreeSign } from '@oguard/git';
import { stateDirOf } from '@oguard/os';
import type { Repository } from '@oguard/store';
import { GuardError } from '@oguard/util';
import type { Source } from './server.ts';
import { handOver } from './snapshot/offers.ts';
import { snapshotOf } from './snapshot/snapshot.ts';

export function sourceOf(first: Repository): Source {
  let opened = first;
  const { root, gate } = first;
  const stat = (name: string): ReturnType<typeof statSync> => statSync(join(stateDirOf(root), name), { throwIfNoEntry: false });
  let inode = stat('state.db')?.ino;
  const handed = new Set<string>();

  /** The state may be purged or set aside while this runs. Trees are made anew, since they keep every listing. */
  function repository(): Repository {
    if (stat('state.db')?.ino !== inode) {
      opened = openRepository(root, gate);
      inode = stat('state.db')?.ino;
    }
    return opened;
  }
  const fresh = (): Repository => ({ ...repository(), trees: new Trees(root) });

  return {
    snapshot: () => snapshotOf(fresh(), { handed }),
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
      const { decisions, offers } = await snapshotOf(now, { handed });
      const offer = offers.find((each) => each.id === id && each.state === 'open');
      if (action === 'hand-over' && offer) {
        handOver(now.store, offer);
        handed.add(id);
      } else if (action !== 'hand-over' && decisions.some((each) => each.id === id))
        recordDecision(root, now.store, id, DECISION_OF[action]);
      else throw new GuardError('not-open', 'That no longer waits for you.', 'Look at the page again.');
    },
  };
}
