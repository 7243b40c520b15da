// What a program that calls the CLI reads: the line of JSON and the exit code.
import type { Verdict } from '@oguard/model';
import { safeText } from '@oguard/report';

/** JSON escapes only the first 32 control characters, and a terminal obeys the others too. */
export const jsonLine = (document: object): string => `${JSON.stringify(document).replace(/\p{Cc}/gu, safeText)}\n`;

export const exitCodeOf = ({ status }: Verdict, failOn: 'warn' | 'block'): number =>
  status === 'block' ? 2 : status === 'warn' && failOn === 'warn' ? 3 : 0;
