// usage: before|after REPORT ROOT HOME GLOB...   Stands on each side of a command that writes JUnit XML.
import { readFileSync, writeFileSync } from 'node:fs';
import { collectReports, makeReportFolders, stampReports, type ReportStamps } from '../collect.ts';

const [step, out, root, home, ...globs] = process.argv.slice(2) as [string, string, string, string, ...string[]];
const stamps = `${out}.before`;
const cwd = process.cwd();

if (step === 'before') {
  if (root !== home) makeReportFolders(globs, cwd);
  writeFileSync(stamps, JSON.stringify(stampReports(globs, cwd)));
} else {
  const before = JSON.parse(readFileSync(stamps, 'utf8')) as ReportStamps;
  writeFileSync(out, JSON.stringify(collectReports(globs, cwd, before)));
}
