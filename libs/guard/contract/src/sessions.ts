import { branches, currentBranch, head, reflog, type Trees } from '@oguard/git';
import type { Baseline, Contract, Request, Session, TreeId, Violation } from '@oguard/model';
import type { Store } from '@oguard/store';
import { GuardError, isGuardFile, unique } from '@oguard/util';
import { activeSession, follows } from './active-session.ts';
import { looseningsBetween, sameWords } from './amend.ts';
import { inForce, requestsOf } from './requests.ts';

const BASE32 = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

/** A ULID, so that ids sort by time. */
function newId(now: number): string {
  const time = Array.from(now.toString(32).padStart(10, '0'), (digit) => BASE32[Number.parseInt(digit, 32)]);
  return `og_${[...time, ...Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => BASE32[byte % 32])].join('')}`;
}

export function requireSession(root: string, store: Store): Session {
  const session = activeSession(root, store);
  if (session) return session;
  const [elsewhere] = store.sessions.open();
  const hint = elsewhere?.branch ? `Switch back to ${elsewhere.branch} to resume ${elsewhere.id}, or open one here` : 'Open one';
  throw new GuardError('no-session', 'No session is open on this branch.', `${hint}: oguard start --goal TEXT --kind KIND`);
}

/** Sessions of this line of work that were closed without a final verdict, newest first. */
export function unfinishedSessions(root: string, store: Store, wanted: (session: Session) => boolean): Session[] {
  const closed = store.sessions.leftUnfinished().filter(wanted);
  const branch = closed.length > 0 ? currentBranch(root) : null;
  return closed.filter((session) => session.branch === branch || follows(root, session, branch));
}

/** Edits that were there at the start do not count: the agent could have declared anything for those. */
export function workHasBegun(trees: Trees, session: Session, worktree: TreeId): boolean {
  // Undoing or stashing the work does not bring back the time before it.
  if (session.begun || reflog(trees.root, 'refs/stash').some(({ time }) => time > session.startedAt / 1000)) return true;
  const start = session.startTree && trees.exists(session.startTree) ? [session.startTree] : [];
  return [session.baseline.tree, ...start].every((tree) => trees.changes(tree, worktree).some(({ path }) => !isGuardFile(path)));
}

/** A session's contract as it holds now, and what was asked of a person. */
export function currentTerms(store: Store, { id, contract }: Session): { contract: Contract; requests: Request[] } {
  const requests = requestsOf(contract, id, store.findings.decisions());
  return { contract: inForce(contract, requests), requests };
}

/** What a session leaves behind if it is closed now. */
export interface Unfinished {
  blocks: Violation[];
  /** The ids of the findings that carry over. */
  open: string[];
  changed: string[];
}

export interface Opening {
  contract: Contract;
  baseline: Baseline;
  replace: boolean;
  conversation: string | undefined;
  /** That of the session which is open now. */
  unfinished: Unfinished | undefined;
}

export function openSession(trees: Trees, store: Store, opening: Opening): { session: Session; replaced: Session | undefined } {
  const { root } = trees;
  const { contract, baseline, unfinished } = opening;
  const startTree = trees.worktree();
  return store.transaction(() => {
    const replaced = activeSession(root, store);
    if (replaced && unfinished?.blocks.length && !opening.replace) {
      throw new GuardError(
        'open-blocks',
        `Session ${replaced.id} has open blocks: ${unique(unfinished.blocks.map((block) => block.rule_id)).join(', ')}.`,
        'Mend them and run `oguard finish`, or start with --replace and tell the user why.',
      );
    }
    if (replaced) closeSession(store, replaced, 'replaced', unfinished);
    const attempts = unfinishedSessions(root, store, (each) => sameWords(each.contract.goal, contract.goal)).filter((each) =>
      holdsWorkOf(trees, each, startTree),
    );
    const [earlier] = attempts;
    const hidden = attempts.some((each) => holdsWorkOf(trees, each, baseline.tree))
      ? ['take the work done so far as the baseline']
      : [];
    const owed = earlier && (earlier.contract.loosenedByRestart?.length ? earlier.owed : currentTerms(store, earlier).contract);
    const startedAt = Date.now();
    const session: Session = {
      id: newId(startedAt),
      branch: currentBranch(root),
      olderBranches: branches(root),
      head: head(root).commit,
      baseline,
      contract: owed ? { ...contract, loosenedByRestart: [...looseningsBetween(owed, contract), ...hidden] } : contract,
      original: contract,
      state: 'open',
      startedAt,
      startTree,
      owed,
      conversation: opening.conversation,
    };
    store.sessions.save(session, 'started');
    return { session, replaced };
  });
}

function holdsWorkOf(trees: Trees, { baseline, leftChanged }: Session, tree: TreeId): boolean {
  return trees.exists(baseline.tree) && trees.changes(baseline.tree, tree).some(({ path }) => leftChanged?.includes(path));
}

export function closeSession(store: Store, session: Session, state: Exclude<Session['state'], 'open'>, left?: Unfinished): void {
  store.sessions.save({ ...session, state, leftOpen: left?.open, leftChanged: left?.changed }, state, {
    open_blocks: left?.blocks.map(({ id }) => id) ?? [],
  });
}
