// Finds the reports that one run of a command wrote, among those that earlier runs left.
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { CheckReport } from '@oguard/model';
import { LARGEST_REPORT_MB, readText, statsOf } from '@oguard/os';
import { listed, matcher, unique } from '@oguard/util';
import { filesBelow } from '../tests/files-on-disk.ts';
import { casesIn, type JUnitCase } from './cases.ts';
import { fileReportsOf } from './titles.ts';

/** By absolute path. A stamp changes whenever its file is written. */
export type ReportStamps = Record<string, string>;

/** The part of a glob before its first pattern. */
const fixedPart = (glob: string): string => glob.replace(/(^|\/)[^/]*[*?{[][^]*/, '') || '.';

export function stampReports(globs: string[], cwd: string): ReportStamps {
  const paths = globs.flatMap((glob) => {
    const whole = resolve(cwd, glob);
    if (statsOf(whole)?.isFile()) return whole;
    if (statsOf(whole)?.isDirectory()) return filesBelow(whole, () => true).filter((path) => path.endsWith('.xml'));
    const base = resolve(cwd, fixedPart(glob));
    const matches = matcher([relative(base, whole) || '.']);
    return filesBelow(base, () => true).filter((path) => matches(relative(base, path).replaceAll(sep, '/')));
  });
  return Object.fromEntries(
    unique(paths).flatMap((path) => {
      const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
      return stats?.isFile() ? [[path, `${stats.ino} ${stats.size} ${stats.ctimeNs}`]] : [];
    }),
  );
}

/** A copy lacks the ignored folder into which a command may redirect its output. */
export function makeReportFolders(globs: string[], cwd: string): void {
  for (const glob of globs) {
    const fixed = resolve(cwd, fixedPart(glob));
    const folder = fixedPart(glob) === glob ? dirname(fixed) : fixed;
    if (!relative(cwd, folder).startsWith('..')) mkdirSync(folder, { recursive: true });
  }
}

/** Reads what was written since `before`. A report that is new is then removed, or it would count as a part of the change. */
export function collectReports(globs: string[], cwd: string, before: ReportStamps): CheckReport {
  const now = stampReports(globs, cwd);
  const fresh = Object.keys(now)
    .filter((path) => now[path] !== before[path])
    .toSorted();
  const shown = (path: string): string => relative(cwd, path);
  const faults: string[] = [];
  const cases = fresh.flatMap((path): JUnitCase[] => {
    const isHuge = statSync(path).size > LARGEST_REPORT_MB * 2 ** 20;
    const text = isHuge ? '' : (readText(path) ?? '');
    const found = isHuge ? { fault: `is larger than ${LARGEST_REPORT_MB} MB` } : casesIn(text);
    if (!(path in before) && /<testsuites?[\s>/]/.test(text)) rmSync(path, { force: true });
    if (Array.isArray(found)) return found;
    faults.push(`${shown(path)} ${found.fault}`);
    return [];
  });

  // Each entry of the list is owed a report, or one of two runners could stay silent.
  for (const glob of globs) {
    const own = globs.length === 1 ? Object.keys(now) : matching(glob, cwd, now);
    if (own.some((path) => fresh.includes(path))) continue;
    faults.push(own.length > 0 ? `${shown(own[0]!)} is from an earlier run` : `${glob} was not written`);
  }
  if (faults.length === 0 && cases.length === 0) faults.push(`${listed(fresh.map(shown))} lists no test`);
  const problem = faults[0] && {
    reason: `The JUnit report ${faults[0]}`,
    nextAction: 'Run the reproduce command, and see that it writes its whole report where `junit` in the policy says.',
  };
  return { files: fileReportsOf(cases, cwd), ...(problem && { problem }) };
}

function matching(glob: string, cwd: string, stamps: ReportStamps): string[] {
  const matches = matcher([relative(cwd, resolve(cwd, glob))]);
  return Object.keys(stamps).filter((path) => matches(relative(cwd, path).replaceAll(sep, '/')));
}
