import { basename } from 'node:path';
import { activeSession, currentTerms, hookSettings } from '@oguard/contract';
import {
  billsToday,
  coverageLine,
  coverageSince,
  isOfCommit,
  lastVerdict,
  midnight,
  outdatedBy,
  readPolicy,
} from '@oguard/engine';
import { currentBranch } from '@oguard/git';
import { backgroundWatchers, currentConversation } from '@oguard/hooks';
import { HOSTS, whoOf } from '@oguard/hosts';
import { maskerOf } from '@oguard/masking';
import { findConversations, promiseContextOf, readRecord, stateProblems, viewOfPromises } from '@oguard/promises';
import type { Repository } from '@oguard/store';
import { allVisible, GuardError } from '@oguard/util';
import type { ConversationView, Snapshot } from '../../snapshot.ts';
import { decisionViews, objectiveView } from './objective.ts';
import { offersIn } from './offers.ts';
import { settingsView } from './settings.ts';
import { verdictView } from './verdict.ts';

const MOST = { verdicts: 50, sessions: 20, conversationsOfAHost: 10 };

interface Options {
  /** The offers that this process has handed to the agent. */
  handed?: ReadonlySet<string>;
  /** The file that the page is written to, which is no change to the work. */
  own?: string | undefined;
}

/** Reads what the guard has stored. It runs no check, and loads no Nx. */
export async function snapshotOf(repository: Repository, { handed = new Set(), own }: Options): Promise<Snapshot> {
  const { root, store } = repository;
  const problems: string[] = [];
  const noted = (error: unknown): never[] => {
    if (!(error instanceof GuardError)) throw error;
    problems.push(`${error.message} ${error.nextAction}`);
    return [];
  };

  const left = lastVerdict(repository);
  const open = activeSession(root, store);
  // What was judged before this session began says nothing about it.
  const last = left && 'verdict' in left && left.at >= (open?.startedAt ?? 0) ? left : undefined;
  const outdated = last && outdatedBy(repository, last, (path) => path === own);
  const closed = store.sessions.closed(MOST.sessions);
  const isOwn = open !== undefined && (!last || (last.verdict.session === open.id && !isOfCommit(last.trace)));
  const terms = open && currentTerms(store, open);
  const session = isOwn ? open : [open, ...closed].find((each) => each && each.id === last?.verdict.session);
  const contract = isOwn ? terms!.contract : last?.trace?.contract.goal ? last.trace.contract : undefined;
  const shown = contract
    ? objectiveView(contract, session, last?.verdict, !outdated)
    : terms && objectiveView(terms.contract, open, undefined, false);

  const hooks = await hookSettings(root);
  const coverage = coverageSince(repository, Math.min(open?.startedAt ?? Infinity, midnight()));
  const conversations = await conversationViews(repository, noted);
  const provisions = last?.trace?.provisions ?? (await readPolicy(repository).catch(noted));
  problems.push(...(await stateProblems(promiseContextOf(repository))));
  if (coverage.coverage === 'reduced') problems.push(coverageLine(coverage));

  const history = store.history.verdicts(MOST.verdicts).toReversed();
  // A notice is about the code as it was, and an edit since may have brought the tests.
  const editedAt = history.findLast(({ tree }) => tree === last?.verdict.tree)?.at ?? 0;

  const snapshot: Snapshot = {
    repository: basename(root),
    branch: currentBranch(root),
    objective: shown ?? null,
    verdict: last ? verdictView(repository, last, outdated) : null,
    error: left && 'error' in left ? left.error : null,
    busy: store.jobs.states().includes('running'),
    decisions: decisionViews(terms?.requests ?? [], last?.verdict, store.findings, open?.startedAt ?? midnight()),
    offers: offersIn(store, last?.verdict, editedAt, handed),
    conversations,
    bills: billsToday(repository, backgroundWatchers(), hooks.off.now),
    history,
    sessions: [...store.sessions.open(), ...closed]
      .filter(({ id }) => id !== shown?.session)
      .map(({ id, contract: { goal, kind }, state, startedAt }) => ({ id, goal, kind, state, startedAt })),
    settings: settingsView(provisions, hooks),
    problems,
  };
  // A goal, a policy or an earlier release's verdict may quote a private value.
  return allVisible(maskerOf(root).document(snapshot));
}

async function conversationViews(repository: Repository, noted: (error: unknown) => void): Promise<ConversationView[]> {
  const views: ConversationView[] = [];
  let tree: ReturnType<Repository['trees']['worktree']> | undefined;
  const context = promiseContextOf(repository);
  const current = currentConversation(repository.store)?.key;
  for (const { host, conversationId } of await findConversations(context, { current })) {
    if (views.filter((each) => each.host === host).length >= MOST.conversationsOfAHost) continue;
    try {
      const record = readRecord(repository.store, { host, conversationId })!;
      const { name, model, effort } = whoOf(record);
      const view = await viewOfPromises(context, record, () => (tree ??= repository.trees.worktree()));
      views.push({
        name,
        model,
        effort,
        host,
        hostLabel: HOSTS.get(host)?.label,
        id: conversationId,
        lastSeen: record.lastSeen,
        ...view,
      });
    } catch (error) {
      noted(error);
    }
  }
  return views;
}
