// A record's diagnostics: what went wrong with its promises or its history, with counts.
import { clip } from '@oguard/util';
import type { PromiseRecord } from './record.ts';

const MOST_DIAGNOSTICS = 128;
const HIGHEST_COUNT = 999;

/** One diagnostic stands for all that has one code and subject. True when it was not active, or says something else now. */
export function diagnose({ diagnostics }: PromiseRecord, code: string, subject: string, text: string, now: number): boolean {
  const message = clip(text, 400);
  const known = diagnostics.find((each) => each.code === code && each.subject === subject);
  if (known) {
    const isNews = known.resolved !== undefined || known.message !== message;
    Object.assign(known, { message, count: Math.min(known.count + 1, HIGHEST_COUNT), lastSeen: now, resolved: undefined });
    return isNews;
  }
  if (diagnostics.length >= MOST_DIAGNOSTICS) {
    // What limits the coverage must never be pushed out.
    const spare = diagnostics.find(({ resolved }) => resolved) ?? diagnostics.find((each) => !limitsCoverage(each.code));
    diagnostics.splice(spare ? diagnostics.indexOf(spare) : 0, 1);
  }
  diagnostics.push({ code, subject, message, count: 1, firstSeen: now, lastSeen: now });
  return true;
}

export const limitsCoverage = (code: string): boolean => /^(history|state)\.|^obligation\.limit$/.test(code);

export function resolve(
  { diagnostics }: PromiseRecord,
  which: { code: string } | { subject: string },
  summary: string,
  now: number,
): void {
  for (const diagnostic of diagnostics) {
    if ('code' in which ? diagnostic.code === which.code : diagnostic.subject === which.subject)
      diagnostic.resolved ??= { at: now, summary };
  }
}
