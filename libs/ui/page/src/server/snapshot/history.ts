// Earlier verdicts: a row for each, and the whole of those that are still kept.
import { keptKeys, keptVerdict, type Differ } from '@oguard/engine';
import { maskerOf } from '@oguard/masking';
import type { PastVerdict } from '@oguard/model';
import { traceName, type Repository, type Store } from '@oguard/store';
import { allVisible, unique } from '@oguard/util';
import type { HistoryRow, JudgedChange, VerdictView } from '../../snapshot.ts';
import { changeView } from './change.ts';
import { objectiveView } from './objective.ts';
import { verdictView } from './verdict.ts';

const MOST = { verdicts: 500, rows: 50, sessions: 100 };
const IN_A_FILE = { verdicts: 10, findings: 10, listed: 20 };

/** A verdict of an earlier release has no key. */
const keyOf = ({ key, tree, mode, status, session, findings }: PastVerdict): string =>
  key ?? [tree, mode, status, session, ...findings.map(({ id }) => id)].join();

/** Latest first. */
export function historyRows(store: Store, isFile: boolean): HistoryRow[] {
  const sessions = [...store.sessions.open(), ...store.sessions.closed(MOST.sessions)];
  const goals = new Map<string | null, string>(sessions.map(({ id, contract }) => [id, contract.goal]));
  const rows: HistoryRow[] = [];
  for (const verdict of store.history.verdicts(MOST.verdicts)) {
    const last = rows.at(-1);
    if (last && keyOf(last) === keyOf(verdict)) rows[rows.length - 1] = { ...last, at: verdict.at, times: last.times + 1 };
    else rows.push({ ...verdict, goal: verdict.goal ?? goals.get(verdict.session), times: 1, opens: false });
  }
  const latest = rows.slice(-MOST.rows).toReversed();
  const kept = new Set(keptKeys(store));
  const opening = unique(latest.flatMap(({ key }) => (key && kept.has(key) ? key : []))).slice(
    0,
    isFile ? IN_A_FILE.verdicts : undefined,
  );
  return latest.map((row) => ({ ...row, opens: opening.includes(row.key ?? '') }));
}

/** A report is passed around, so of an earlier verdict it has the findings, and none of the code that has since gone. */
const inBrief = (view: VerdictView): VerdictView => ({
  ...view,
  findings: view.findings.slice(0, IN_A_FILE.findings),
  inherited: view.inherited.slice(0, IN_A_FILE.listed),
  not_checked: view.not_checked.slice(0, IN_A_FILE.listed),
  pending: view.pending.slice(0, IN_A_FILE.listed),
  impact: { ...view.impact, files: [], symbols: [], modules: [], public_boundaries: [] },
  changes: [],
  projects: [],
  checks: [],
  skipped: [],
});

/** With no `differ`, it is for a report. */
export async function pastView(repository: Repository, key: string, differ?: Differ): Promise<JudgedChange | undefined> {
  const { root, store } = repository;
  const kept = keptVerdict(store, key);
  if (!kept) return undefined;
  const { verdict, contract, baselineTree, at } = kept;
  const trace = differ && store.history.trace(traceName(verdict));
  const view = verdictView(repository, { verdict, trace, at }, undefined, { withCode: differ !== undefined });
  const session = [...store.sessions.open(), ...store.sessions.closed(MOST.sessions)].find(({ id }) => id === verdict.session);
  const words = {
    objective: contract.goal ? objectiveView(contract, session, verdict, true) : null,
    verdict: differ ? view : inBrief(view),
  };
  const change = differ
    ? await changeView(repository, differ, { from: baselineTree, to: verdict.tree, verdict, contract })
    : null;
  return { ...allVisible((differ?.masker() ?? maskerOf(root)).document(words)), change };
}
