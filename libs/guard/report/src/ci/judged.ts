import type { CodeFrame, Contract, Verdict } from '@oguard/model';
import { counted } from '@oguard/util';

/** An uncut verdict, with what a reader who was not there needs beside it. */
export interface Judged {
  verdict: Verdict;
  contract: Contract | undefined;
  frames: Record<string, CodeFrame>;
}

/** It holds none but the guard's own words. */
export function headline({ status, next, complete, violations }: Verdict): string {
  const blocks = violations.filter(({ severity }) => severity === 'block').length;
  const counts = [
    ...(blocks > 0 ? [counted(blocks, 'block')] : []),
    ...(violations.length > blocks ? [counted(violations.length - blocks, 'warning')] : []),
  ];
  const word =
    next === 'ask_human' ? 'waiting for a maintainer' : status === 'block' ? 'blocked' : complete ? 'passed' : 'incomplete';
  return counts.length > 0 ? `${word}, with ${counts.join(' and ')}` : word;
}
