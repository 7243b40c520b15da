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
  type Differ,
} from '@oguard/engine';
import { currentBranch, head } from '@oguard/git';
import { backgroundWatchers, currentConversation } from '@oguard/hooks';
import { HOSTS, whoOf } from '@oguard/hosts';
import { maskerOf } from '@oguard/masking';
import { findConversations, promiseContextOf, readRecord, stateProblems, viewOfPromises } from '@oguard/promises';
import type { Session } from '@oguard/model';
import type { Repository, Store } from '@oguard/store';
import { allVisible, GuardError } from '@oguard/util';
import type { ConversationView, Snapshot } from '../../snapshot.ts';
import { changeView, editsView } from './change.ts';
import { decisionViews, withCovers } from './decisions.ts';
import { historyRows } from './history.ts';
import { objectiveView } from './objective.ts';
import { offersIn } from './offers.ts';
import { settingsView } from './settings.ts';
import { verdictView } from './verdict.ts';

const MOST = { sessions: 20, conversationsOfAHost: 10 };

interface Options {
  /** Without it, no diff is made. */
  differ?: Differ;
  /** A file cannot ask for more later, so it carries some further lines around each hunk. */
  isFile?: boolean;
  /** For a first view, which the whole will follow. */
  mostFiles?: number | undefined;
  /** The file that the page is written to, which is no change to the work. */
  own?: string | undefined;
}

/** Reads what the guard has stored. It runs no check, and loads no Nx. */
export async function snapshotOf(repository: Repository, { differ, isFile = false, mostFiles, own }: Options): Promise<Snapshot> {
  const { root, store, trees } = repository;
  const problems: string[] = [];
  const noted = (error: unknown): never[] => {
    if (!(error instanceof GuardError)) throw error;
    problems.push(`${error.message} ${error.nextAction}`);
    return [];
  };

  const left = lastVerdict(repository);
  const open = activeSession(root, store);
  const closed = store.sessions.closed(MOST.sessions);
  const branch = currentBranch(root);
  const given = left && 'verdict' in left ? left : undefined;
  const [ended] = open ? [] : closed;
  const abandoned =
    ended?.state === 'abandoned' && ended.branch === branch && endOf(store, ended) > (given?.at ?? 0) ? ended : undefined;
  // What was judged before the latest session began says nothing about it.
  const last = given && given.at >= ((open ?? abandoned)?.startedAt ?? 0) ? given : undefined;
  const outdated = last && outdatedBy(repository, last, (path) => path === own);
  const isOwn = open !== undefined && (!last || (last.verdict.session === open.id && !isOfCommit(last.trace)));
  const terms = open && currentTerms(store, open);
  const session = isOwn ? open : [open, ...closed].find((each) => each && each.id === last?.verdict.session);
  const contract = isOwn ? terms!.contract : last?.trace?.contract.goal ? last.trace.contract : undefined;
  const unchecked = terms
    ? objectiveView(terms.contract, open, undefined, false)
    : abandoned && objectiveView(abandoned.contract, abandoned, undefined, false);
  const shown = contract ? objectiveView(contract, session, last?.verdict, !outdated) : unchecked;
  const workBegan = (open ?? session)?.startedAt ?? midnight();

  const hooks = await hookSettings(root);
  const coverage = coverageSince(repository, Math.min(open?.startedAt ?? Infinity, midnight()));
  const conversations = await conversationViews(repository, noted);
  const provisions = last?.trace?.provisions ?? (await readPolicy(repository).catch(noted));
  problems.push(...(await stateProblems(promiseContextOf(repository))));
  if (coverage.coverage === 'reduced') problems.push(coverageLine(coverage));

  const history = historyRows(store, isFile);
  // A notice is about the code as it was, and an edit since may have brought the tests.
  const editedAt = history.findLast(({ tree }) => tree === last?.verdict.tree)?.at ?? 0;

  const judged = last?.verdict.tree;
  const now = differ && (judged && !outdated && !last.trace?.other ? judged : trees.worktree());
  const baseline = last
    ? (last.trace?.baselineTree ?? last.verdict.baseline)
    : ((open ?? abandoned)?.baseline.tree ?? headTree(root));
  const wants = (path: string): boolean => path !== own;
  const change =
    differ && now && baseline
      ? await changeView(repository, differ, {
          from: baseline,
          to: judged ?? now,
          wants,
          mostFiles,
          isFile,
          verdict: last?.verdict,
          contract,
        })
      : null;
  const edits =
    differ && now && judged && outdated && !last.trace?.other ? await editsView(differ, { from: judged, to: now, wants }) : null;
  const questions = decisionViews(terms?.requests ?? [], last, store.findings, workBegan);

  const words: Snapshot = {
    repository: basename(root),
    branch,
    objective: shown ?? null,
    verdict: last ? verdictView(repository, last, outdated) : null,
    change: null,
    edits: null,
    error: left && 'error' in left ? left.error : null,
    busy: store.jobs.states().includes('running'),
    decisions: questions,
    offers: offersIn(store, last?.verdict, editedAt, workBegan),
    conversations,
    bills: billsToday(repository, backgroundWatchers(), hooks.off.now),
    history,
    sessions: [...store.sessions.open(), ...closed]
      .filter(({ id }) => id !== shown?.session)
      .map(({ id, contract: { goal, kind }, state, startedAt }) => ({ id, goal, kind, state, startedAt })),
    settings: settingsView(provisions, hooks),
    problems,
  };
  // A goal, a policy or an earlier release's verdict may quote a private value. Diffs are masked as they are made.
  const snapshot = allVisible((differ?.masker() ?? maskerOf(root)).document(words));
  const decisions = differ ? await withCovers(repository, differ, snapshot.decisions, now) : snapshot.decisions;
  return { ...snapshot, change, edits, decisions };
}

const endOf = (store: Store, { id, startedAt }: Session): number =>
  store.sessions.log(id).findLast(({ type }) => type === 'abandoned')?.at ?? startedAt;

/** Undefined before the first commit. */
function headTree(root: string): string | undefined {
  try {
    return head(root).tree;
  } catch (error) {
    if (error instanceof GuardError) return undefined;
    throw error;
  }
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
