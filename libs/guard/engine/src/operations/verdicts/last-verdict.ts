import { statSync } from 'node:fs';
import { join } from 'node:path';
import { activeSession } from '@oguard/contract';
import type { ErrorDocument, Trace, TreeId, Verdict } from '@oguard/model';
import { readJson } from '@oguard/os';
import { traceName, type Repository } from '@oguard/store';
import { isGuardFile } from '@oguard/util';

export interface LastVerdict {
  verdict: Verdict;
  trace: Trace | undefined;
  /** When it was given. */
  at: number;
}

/** What the last check left, through whichever door. Undefined if none has run, or the file is not one of ours. */
export function lastVerdict({ store }: Repository): LastVerdict | ErrorDocument | undefined {
  const path = join(store.dir, 'verdict.json');
  const left = readJson(path) as Verdict | ErrorDocument | undefined;
  if (left?.status === 'error') return left;
  if (left?.schema_version !== 1) return undefined;
  // An earlier release's verdict has no `not_checked`.
  const verdict = { ...left, not_checked: left.not_checked ?? [] };
  return { verdict, trace: store.history.trace(traceName(left)), at: statSync(path).mtimeMs };
}

/** Whether a past commit was judged, and so not the work at hand. */
export const isOfCommit = (trace: Trace | undefined): boolean => trace?.other !== undefined && trace.other !== 'the index';

/** Why a verdict no longer says where the work stands. Files for which `ignores` holds make no difference. */
export function outdatedBy(
  { root, trees, store }: Repository,
  { verdict, trace, at }: LastVerdict,
  ignores: (path: string, isNew: boolean) => boolean = () => false,
): string | undefined {
  if (verdict.shard) return 'It judged one shard, and not the whole change.';
  if (isOfCommit(trace)) return undefined;
  const session = activeSession(root, store);
  if (session && session.startedAt > at) return 'A session has begun since.';
  if (session?.id === verdict.session && store.sessions.log(session.id).some((event) => event.at > at - verdict.duration_ms))
    return 'The contract or a decision has changed since.';
  const judged = verdict.tree as TreeId;
  const now = trace?.other ? trees.staged() : trees.worktree();
  const matters = ({ path, status }: { path: string; status: string }): boolean =>
    !(isGuardFile(path) && !path.endsWith('policy.yaml')) && !ignores(path, status === 'added');
  if (now !== judged && (!trees.exists(judged) || trees.changes(judged, now).some(matters))) return 'Files have changed since.';
  return store.findings.lastDecidedAt() > at - verdict.duration_ms ? 'A decision was made since.' : undefined;
}
