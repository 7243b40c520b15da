// The words for promises that a stopping agent has not kept.
import type { Unkept } from '@oguard/promises';
import { blockerLine } from '@oguard/report';
import { clip } from '@oguard/util';

const SHOWN = 3;

/** What the agent's own promises add to a stop. */
export interface Owed {
  /** The ids of those that may hold it. */
  ids: string[];
  hold?: string;
  /** For the user, if the stop is not held. */
  notice?: string;
}

function list(lead: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  const rest = lines.length > SHOWN ? [`And ${lines.length - SHOWN} more: oguard receipt`] : [];
  return [lead, ...lines.slice(0, SHOWN).map((line) => `- ${line}`), ...rest];
}

const withReason = ({ claim, reason }: { claim: string; reason: string }): string => `${clip(claim, 150)}: ${reason}`;

export function owedFor({ isEnforced, blockers, deferred }: Unkept): Owed {
  const notice = [
    ...list('oguard: The agent stopped without keeping what it promised:', blockers.map(withReason)),
    ...list('oguard: The agent deferred what it promised:', deferred.map(withReason)),
  ].join('\n');
  if (!isEnforced || blockers.length === 0) return { ids: [], notice };
  const hold = list('oguard: You promised this, and have not shown it:', blockers.map(blockerLine)).join('\n');
  return { ids: blockers.map(({ id }) => id), notice, hold };
}
