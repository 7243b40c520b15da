// The text of a receipt, which says whether the agent kept its promises.
import type { Receipt } from '@oguard/model';

export const blockerLine = ({ claim, reason, next_action }: Receipt['blockers'][number]): string =>
  `${claim}: ${reason} ${next_action}`;

export const receiptLines = ({ status, mode, coverage, blockers, limitations, deferred, digest }: Receipt): string[] => [
  `${status}, with ${coverage} coverage, in ${mode} mode${deferred > 0 ? `, ${deferred} deferred` : ''} (${digest})`,
  ...blockers.map((blocker) => `Not kept: ${blockerLine(blocker)}`),
  ...limitations,
];
