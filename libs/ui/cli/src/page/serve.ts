import { statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DECISION_OF, recordDecision } from '@oguard/contract';
import type { Repository } from '@oguard/engine';
import { Trees, worktreeSign } from '@oguard/git';
import { stateDirOf } from '@oguard/os';
import { startServer, type Source } from '@oguard/page';
import { GuardError } from '@oguard/util';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { handOver } from './offers.ts';
import { snapshotOf } from './snapshot.ts';

export async function servePage(wantedPort: number): Promise<void> {
  const server = await startServer(sourceAt(process.cwd()), wantedPort);
  // As for `approve`: an agent's shell has no terminal, so a page that it opens cannot decide for the user.
  const canAct = process.stdin.isTTY === true;
  const url = canAct ? server.link() : server.url;
  show({ url, port: server.port, can_act: canAct }, () =>
    [
      ...(wantedPort === 0 || wantedPort === server.port ? [] : [`Port ${wantedPort} is not free, so this uses ${server.port}.`]),
      'The page is at',
      `  ${url}`,
      canAct
        ? 'That link lets one tab approve and reject. Press Enter for another, and Ctrl-C to stop.'
        : 'It can only be read, because `oguard ui` was not started at a terminal.',
    ].join('\n'),
  );
  const keys = canAct
    ? createInterface({ input: process.stdin, terminal: false }).on('line', () => process.stderr.write(`  ${server.link()}\n`))
    : undefined;
  await new Promise((stop) => ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.once(signal, stop)));
  keys?.close();
  server.close();
}

function sourceAt(cwd: string): Source {
  let opened = currentRepository(cwd);
  const { root } = opened;
  const stat = (name: string): ReturnType<typeof statSync> => statSync(join(stateDirOf(root), name), { throwIfNoEntry: false });
  let inode = stat('state.db')?.ino;
  const handed = new Set<string>();

  /** The state may be purged or set aside while this runs. Trees are made anew, since they keep every listing. */
  function repository(): Repository {
    if (stat('state.db')?.ino !== inode) {
      opened = currentRepository(root);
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
        // The bill is today's, and a conversation lapses.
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
