import { atBoundary, circumstancesOf, receiptOf } from '@oguard/promises';
import { blockerLine } from '@oguard/report';
import { clip } from '@oguard/util';
import type { HookContext } from './context.ts';
import type { Owed } from './holds.ts';

const SHOWN = 3;

/** A promise is raised in the round that made it, and in any that changes the tree. A later question is not held for it. */
export async function owedAtStop(hook: HookContext, treeChanged: boolean): Promise<Owed> {
  const { ledgers, trees, hostName, session } = hook;
  const circumstances = await circumstancesOf(ledgers, trees, ledgers.get(hostName, session), () => hook.tree(true).id);
  if (circumstances.mode === 'off') return { ids: [] };
  const entry = ledgers.update(
    hostName,
    session,
    (current) => (atBoundary(current, circumstances.isOutdated, Date.now()), current),
  );
  const { at = 0 } = hook.conversation.round;
  const isFresh = (id: string): boolean =>
    treeChanged || entry.obligations.some((each) => each.id === id && each.promisedAt >= at);
  const receipt = receiptOf(entry, circumstances);
  const blockers = receipt.blockers.filter(({ id }) => isFresh(id));
  const list = (lead: string, lines: string[]): string[] =>
    lines.length === 0
      ? []
      : [
          lead,
          ...lines.slice(0, SHOWN).map((line) => `- ${line}`),
          ...(lines.length > SHOWN ? [`And ${lines.length - SHOWN} more: oguard receipt`] : []),
        ];
  const deferred = entry.obligations.filter((each) => each.deferred && each.deferred.at >= at);
  const notice = [
    ...list(
      'oguard: The agent stopped without keeping what it promised:',
      blockers.map(({ claim, reason }) => `${clip(claim, 150)}: ${reason}`),
    ),
    ...list(
      'oguard: The agent deferred what it promised:',
      deferred.map((each) => `${clip(each.directive.claim, 150)}: ${each.deferred!.reason}`),
    ),
  ].join('\n');
  if (receipt.mode !== 'enforce' || blockers.length === 0) return { ids: [], notice };
  return {
    ids: blockers.map(({ id }) => id),
    notice,
    hold: list('oguard: You promised this, and have not shown it:', blockers.map(blockerLine)).join('\n'),
  };
}
