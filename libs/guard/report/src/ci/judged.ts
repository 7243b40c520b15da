import type { CodeFrame, Contract, DecisionCover, Verdict } from '@oguard/model';
import { counted, REPORT_MARKS } from '@oguard/util';

/** An uncut verdict, with what a reader who was not there needs beside it. */
export interface Judged {
  verdict: Verdict;
  contract: Contract | undefined;
  frames: Record<string, CodeFrame>;
  /** By the id that a person would approve. */
  covers: Record<string, DecisionCover | undefined>;
}

function outcomeOf({ status, next, complete }: Verdict): keyof typeof REPORT_MARKS.outcomes {
  if (next === 'ask_human') return 'askHuman';
  if (status === 'block') return 'block';
  return complete ? 'pass' : 'incomplete';
}

/** It holds none but the guard's own words. */
export function headline(verdict: Verdict): string {
  const { violations } = verdict;
  const blocks = violations.filter(({ severity }) => severity === 'block').length;
  const counts = [
    ...(blocks > 0 ? [counted(blocks, 'block')] : []),
    ...(violations.length > blocks ? [counted(violations.length - blocks, 'warning')] : []),
  ];
  const outcome = `${REPORT_MARKS.tool}: ${REPORT_MARKS.outcomes[outcomeOf(verdict)]}`;
  return counts.length > 0 ? outcome + REPORT_MARKS.beforeCounts + counts.join(' and ') : outcome;
}
