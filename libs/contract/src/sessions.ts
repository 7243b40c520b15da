import { randomBytes } from 'node:crypto';
import { GuardError, type Baseline, type Contract, type Session } from '@oguard/model';
import type { Store } from '@oguard/store';
import { branches, currentBranch, head, isAncestor, reflog } from '@oguard/system';

const BASE32 = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

/** A ULID, so that ids sort by time. */
function newId(now: number): string {
  const time = Array.from(now.toString(32).padStart(10, '0'), (digit) => BASE32[Number.parseInt(digit, 32)]);
  return `og_${[...time, ...Array.from(randomBytes(16), (byte) => BASE32[byte % 32])].join('')}`;
}

/** The session begun on this branch, or on one that this branch was cut from. */
export function activeSession(root: string, store: Store): Session | undefined {
  const open = store.sessions.open();
  if (open.length === 0) return undefined;
  const branch = currentBranch(root);
  return open.find((session) => session.branch === branch) ?? open.find((session) => follows(root, session, branch));
}

function follows(root: string, session: Session, branch: string | null): boolean {
  // HEAD is detached during a rebase, too.
  if (branch === null)
    return isAncestor(root, session.head, 'HEAD') || /^(rebase|pull)/.test(reflog(root, 'HEAD')[0]?.subject ?? '');
  const log = reflog(root, `refs/heads/${branch}`);
  if (log.some(({ subject }) => subject.startsWith(`Branch: renamed refs/heads/${session.branch} `))) return true;
  const made = log.at(-1);
  if (!made || session.olderBranches.includes(branch)) return false;
  // `git checkout -b` leaves only HEAD's log to say where it was run.
  const named = made.subject.replace('branch: Created from ', '');
  const from =
    named === 'HEAD'
      ? reflog(root, 'HEAD')
          .findLast(({ subject, time }) => time >= made.time && subject.endsWith(` to ${branch}`))
          ?.subject.split(' ')[3]
      : named;
  return (
    from !== undefined && from !== branch && (session.branch === null || from === session.branch || follows(root, session, from))
  );
}

export function requireSession(root: string, store: Store): Session {
  const session = activeSession(root, store);
  if (session) return session;
  const [elsewhere] = store.sessions.open();
  const hint = elsewhere?.branch ? `Switch back to ${elsewhere.branch} to resume ${elsewhere.id}, or open one here` : 'Open one';
  throw new GuardError('no-session', 'No session is open on this branch.', `${hint}: oguard start --goal TEXT --kind KIND`);
}

export function openSession(
  root: string,
  store: Store,
  contract: Contract,
  baseline: Baseline,
  replace: boolean,
): { session: Session; replaced: Session | undefined } {
  return store.transaction(() => {
    const replaced = activeSession(root, store);
    const blocks = replaced
      ? (store.sessions.lastVerdict(replaced.id)?.violations.filter(({ severity }) => severity === 'block') ?? [])
      : [];
    if (replaced && blocks.length > 0 && !replace) {
      throw new GuardError(
        'open-blocks',
        `Session ${replaced.id} has open blocks: ${[...new Set(blocks.map((block) => block.rule_id))].join(', ')}.`,
        'Mend them and run `oguard finish`, or start with --replace and tell the user why.',
      );
    }
    if (replaced) closeSession(store, replaced, 'replaced');
    const startedAt = Date.now();
    const session: Session = {
      id: newId(startedAt),
      branch: currentBranch(root),
      olderBranches: branches(root),
      head: head(root).commit,
      baseline,
      contract,
      original: contract,
      state: 'open',
      startedAt,
    };
    store.sessions.save(session, 'started');
    return { session, replaced };
  });
}

export function closeSession(store: Store, session: Session, state: Exclude<Session['state'], 'open'>): void {
  const blocks = store.sessions.lastVerdict(session.id)?.violations.filter(({ severity }) => severity === 'block') ?? [];
  store.sessions.save({ ...session, state }, state, { open_blocks: blocks.map(({ id }) => id) });
}
