// Which open session belongs to the present branch. Every hook loads this, so it imports nothing about contracts.
import { currentBranch, isAncestor, reflog } from '@oguard/git';
import type { Session } from '@oguard/model';
import type { Store } from '@oguard/store';

/** The session begun on this branch, or on one that this branch was cut from. */
export function activeSession(root: string, store: Store): Session | undefined {
  const open = store.sessions.open();
  if (open.length === 0) return undefined;
  const branch = currentBranch(root);
  return open.find((session) => session.branch === branch) ?? open.find((session) => follows(root, session, branch));
}

export function follows(root: string, session: Session, branch: string | null): boolean {
  // HEAD is detached during a rebase, too.
  if (branch === null)
    return isAncestor(root, session.head, 'HEAD') || /^(rebase|pull)/.test(reflog(root, 'HEAD')[0]?.subject ?? '');
  const log = reflog(root, `refs/heads/${branch}`);
  if (log.some(({ subject }) => subject.startsWith(`Branch: renamed refs/heads/${session.branch} `))) return true;
  const made = log.at(-1);
  if (!made || session.olderBranches.includes(branch)) return false;
  // `git checkout -b` leaves only HEAD's log to say where it was run.
  const named = made.subject.replace('branch: Created from ', '');
  const isByCommit = /^([0-9a-f]{7,}|HEAD.+|@.*)$/.test(named) && isAncestor(root, session.head, made.commit);
  const from =
    named === 'HEAD' || isByCommit
      ? reflog(root, 'HEAD')
          .findLast(({ subject, time }) => time >= made.time && subject.endsWith(` to ${branch}`))
          ?.subject.split(' ')[3]
      : named;
  return (
    from !== undefined && from !== branch && (session.branch === null || from === session.branch || follows(root, session, from))
  );
}
