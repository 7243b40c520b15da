import type { PlannedCheck, Suite } from '@oguard/model';
import { runningWith } from '@oguard/common';
import { digest } from '@oguard/util';

/** Test files of one suite that must run in one process, with the reason for those that nothing else chose. */
export interface Company {
  suite: Suite;
  files: string[];
  reason: string;
}

/** A longer list would not fit on a command line. */
const MOST_NAMED = 300;

/** Has the files of each company run together. Each one's result then rests on all that the others import. */
export function inCompanies(checks: PlannedCheck[], companies: Company[]): PlannedCheck[] {
  const joined = new Map<PlannedCheck, PlannedCheck>();
  for (const { suite, files } of companies) {
    const named = new Set(files);
    const members = checks.filter((check) => check.suite === suite && named.has(check.files[0] ?? ''));
    const runsWith = files.length === suite.tests.length || files.length > MOST_NAMED ? 'all' : files;
    const [now, before] = (['key', 'keyAtBaseline'] as const).map((name) => digest(members.map((each) => each[name]).toSorted()));
    for (const check of members)
      joined.set(check, {
        ...runningWith(check, runsWith),
        key: digest(check.key, now),
        keyAtBaseline: digest(check.keyAtBaseline, before),
      });
  }
  return checks.map((check) => joined.get(check) ?? check);
}
