// The receipt: whether a conversation kept its promises, and how much of it was seen.
import { hookFaults } from '@oguard/conversation';
import type { ObligationMode, Receipt, TreeId } from '@oguard/model';
import { quarantined } from '@oguard/store';
import { memoize, counted, findingId, isGuardFile, isProse } from '@oguard/util';
import type { PromiseContext } from '../context.ts';
import { limitsCoverage } from '../diagnostics.ts';
import { importReport } from '../import-report.ts';
import { keyOf, type Obligation, type PromiseRecord } from '../record.ts';
import { listRecords, readRecord } from '../storage.ts';
import { stateOf, WHY_UNKEPT, type IsOutdated } from './obligation-state.ts';

/** All that a receipt depends on besides the record. */
export interface Circumstances {
  mode: ObligationMode;
  isOutdated: IsOutdated;
  /** What else was not seen, each as a sentence. */
  gaps: string[];
}

/** For the conversation with this key, or else the latest. */
export async function receiptFor(context: PromiseContext, key: string | undefined, tree: TreeId): Promise<Receipt> {
  await importReport(context);
  const chosen = listRecords(context.store).find((ref) => key === undefined || keyOf(ref) === key);
  const record = chosen && readRecord(context.store, chosen);
  return receiptOf(record, await circumstancesOf(context, record, () => tree));
}

/** `currentTree` gives the tree that evidence must still hold for. */
export async function circumstancesOf(
  context: PromiseContext,
  record: PromiseRecord | undefined,
  currentTree: () => TreeId,
): Promise<Circumstances> {
  const { root, trees } = context;
  const faults = record ? faultGaps(root, record) : [];
  let current: TreeId | undefined;
  const isOutdated = memoize((tree: TreeId) => {
    current ??= currentTree();
    if (tree === current) return false;
    return !trees.exists(tree) || trees.changes(tree, current).some(({ path }) => !isProse(path) && !isGuardFile(path));
  });
  const mode = await context.obligationMode();
  const problems = await stateProblems(context, record?.seenFromStart ? record.firstSeen : 0);
  return { mode, isOutdated, gaps: [...faults, ...problems] };
}

function faultGaps(root: string, record: PromiseRecord): string[] {
  const { host, firstSeen, endedAt = Infinity } = record;
  const faults = hookFaults(root, firstSeen)
    .filter((fault) => fault.host === host && Date.parse(fault.at) <= endedAt)
    // A payload that could not be read names no conversation, so it counts against each of its host's that was going on.
    .filter(({ conversation }) => conversation === undefined || conversation === keyOf(record));
  const last = faults.at(-1);
  return last ? [`${counted(faults.length, 'hook call')} could not be handled. The last: ${last.error}`] : [];
}

/** Imports a report that waits, and says what is wrong with the stored state, as far as that arose since a given time. */
export async function stateProblems(context: PromiseContext, since = 0): Promise<string[]> {
  const unread = await importReport(context);
  const setAside = quarantined(context.store.dir).filter(({ at, path }) => at >= since && !/-(wal|shm)$/.test(path));
  return [...(unread ? [unread] : []), ...setAside.map(({ path }) => `State that could not be read was moved to ${path}.`)];
}

const isBlocking = ({ source, directive }: Obligation): boolean => source === 'directive' && directive.blocking === 'completion';

/** It holds no time and no id of a host, so equal conduct gives an equal receipt anywhere. */
export function receiptOf(record: PromiseRecord | undefined, { mode, isOutdated, gaps }: Circumstances): Receipt {
  const tracked = mode === 'off' ? undefined : record;
  const obligations = (tracked?.obligations ?? []).map((each) => ({ ...each, state: stateOf(each, isOutdated) }));
  const diagnostics = (tracked?.diagnostics ?? []).filter(({ resolved }) => !resolved);
  const unseen = [
    ...(mode === 'off' ? ['Promises are not tracked, as obligations.mode is off.'] : []),
    ...(mode !== 'off' && !record ? ['No hook has seen a conversation here.'] : []),
    ...(tracked?.seenFromStart === false ? ['The conversation was not seen from its start.'] : []),
    ...diagnostics.filter(({ code }) => limitsCoverage(code)).map(({ message }) => message),
    ...gaps,
  ];
  const deferred = obligations.filter(({ state }) => state === 'deferred');
  const blockers = obligations
    .filter(isBlocking)
    .flatMap((each) => (each.state === 'open' || each.state === 'stale' ? [blockerOf(each, WHY_UNKEPT[each.state])] : []));

  const unblocked = unseen.length > 0 || deferred.some(isBlocking) ? 'conditional' : 'clear';
  const seen = unseen.length > 0 ? 'reduced' : 'full';
  const receipt: Omit<Receipt, 'digest'> = {
    status: blockers.length > 0 ? 'blocked' : unblocked,
    mode,
    coverage: tracked ? seen : 'none',
    limitations: [
      ...unseen,
      ...deferred.map((each) => `Deferred: ${each.directive.claim}. Reason: ${each.deferred!.reason}`),
      ...diagnostics.filter(({ code }) => code === 'directive.invalid').map(({ message }) => message),
    ],
    blockers,
    deferred: deferred.length,
  };
  const states = obligations.map(({ id, state }) => [id, state]);
  const promised = obligations.length > 0 || diagnostics.some(({ code }) => code === 'directive.invalid');
  return { ...receipt, digest: findingId('receipt', JSON.stringify([receipt, states])), ...(promised && { promised }) };
}

function blockerOf({ id, directive: { claim, evidence } }: Obligation, reason: string): Receipt['blockers'][number] {
  const { tool, command } = evidence;
  const use = command === undefined ? `Use ${tool}` : `Use ${tool} on ${command}`;
  const action = tool === 'shell' ? `Run, with nothing after it: ${command}` : use;
  return { claim, reason, next_action: `${action}. Or: oguard defer ${id} --reason TEXT`, id };
}
