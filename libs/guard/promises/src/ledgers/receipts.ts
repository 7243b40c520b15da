import { hookSettings } from '@oguard/contract';
import type { Trees } from '@oguard/git';
import type { LedgerEntry, Receipt, TreeId } from '@oguard/model';
import { quarantined } from '@oguard/store';
import { counted, isGuardFile, isProse } from '@oguard/util';
import { receiptOf, type Circumstances } from '../receipt.ts';
import { hookFaults } from './faults.ts';
import type { Ledgers } from './ledgers.ts';
import { importReport } from './single-report.ts';

/** Imports a report that waits, and says what is wrong with the stored state, as far as that arose since a given time. */
export async function stateProblems(ledgers: Ledgers, trees: Trees, since = 0): Promise<string[]> {
  const unread = await importReport(ledgers, trees);
  const setAside = quarantined(ledgers.store.dir).filter(({ at, path }) => at >= since && !/-(wal|shm)$/.test(path));
  return [...(unread ? [unread] : []), ...setAside.map(({ path }) => `State that could not be read was moved to ${path}.`)];
}

/** `current` gives the tree that evidence must still hold for. */
export async function circumstancesOf(
  ledgers: Ledgers,
  trees: Trees,
  entry: LedgerEntry | undefined,
  current: () => TreeId,
): Promise<Circumstances> {
  const { host, session, firstSeen = 0, endedAt = Infinity } = entry ?? {};
  // A payload that could not be read names no conversation, so it counts against each of its host's that was going on.
  const faults = hookFaults(trees.root, firstSeen).filter(
    (fault) =>
      fault.host === host &&
      Date.parse(fault.at) <= endedAt &&
      (fault.conversation ?? `${host}:${session}`) === `${host}:${session}`,
  );
  const outdated = new Map<TreeId, boolean>();
  let now: TreeId | undefined;
  const hasChanged = (tree: TreeId): boolean =>
    tree !== (now ??= current()) &&
    (!trees.exists(tree) || trees.changes(tree, now).some(({ path }) => !isProse(path) && !isGuardFile(path)));
  return {
    mode: (await hookSettings(trees.root)).mode,
    isOutdated: (tree) => outdated.get(tree) ?? outdated.set(tree, hasChanged(tree)).get(tree)!,
    gaps: [
      ...(faults.length > 0
        ? [`${counted(faults.length, 'hook call')} could not be handled. The last: ${faults.at(-1)!.error}`]
        : []),
      ...(await stateProblems(ledgers, trees, entry?.seenFromStart ? firstSeen : 0)),
    ],
  };
}

/** For the conversation with this key, or else the latest. */
export async function receiptFor(ledgers: Ledgers, trees: Trees, key: string | undefined, tree: TreeId): Promise<Receipt> {
  await importReport(ledgers, trees);
  const chosen = ledgers.find().find(({ host, session }) => (key ?? `${host}:${session}`) === `${host}:${session}`);
  const entry = chosen && ledgers.get(chosen.host, chosen.session);
  return receiptOf(entry, await circumstancesOf(ledgers, trees, entry, () => tree));
}
