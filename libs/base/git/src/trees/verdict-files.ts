// The guard's own reports, known by their content wherever they were written or redirected to.
import { closeSync, fstatSync, lstatSync, openSync, readSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { isCode, languageOf, REPORT_MARKS } from '@oguard/util';

const SAMPLE_BYTES = 1024;
const { tool, outcomes, beforeCounts, markdownFooter, markdownErrorFooter } = REPORT_MARKS;

const VERDICT_JSON = /^\{\s*"schema_version":\s*1,\s*"status":\s*"\w+",\s*"mode":/;
const ERROR_JSON = /^\{\s*"status":\s*"error",\s*"error":\s*\{\s*"code":/;
const SARIF = new RegExp(String.raw`^\{[^]*"runs":\s*\[\s*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"${tool}"`);
const PAGE = new RegExp(`^<!doctype html>\n[^]*content="default-src 'none';[^]*<title>${tool}</title>`);
const HEADLINE = String.raw`${tool}: (${Object.values(outcomes).join('|')})(${beforeCounts}\d[\w ]+)?`;
const MARKDOWN = new RegExp(`^## ${HEADLINE}\n`);
const ANNOTATIONS_START = new RegExp(`^(::(error|warning) file=|${tool}: )`);
const ANNOTATIONS_END = new RegExp(`(^|\n)${HEADLINE}\\.\n$`);

const lastLineStarts = (text: string, mark: string): boolean => text.endsWith('\n') && text.split('\n').at(-2)!.startsWith(mark);

/** Goes by how each format starts and ends. Someone who adds to a report has made it their own. */
function isReport(start: string, readEnd: () => string): boolean {
  if (VERDICT_JSON.test(start) || ERROR_JSON.test(start) || SARIF.test(start)) return true;
  if (PAGE.test(start)) return readEnd().endsWith('</html>\n');
  if (MARKDOWN.test(start)) return [markdownFooter, markdownErrorFooter].some((mark) => lastLineStarts(readEnd(), mark));
  if (ANNOTATIONS_START.test(start)) return ANNOTATIONS_END.test(readEnd());
  return start.startsWith('::error title=oguard ') && /^.*\n$/.test(readEnd());
}

/** Source is part of the change, whatever it holds. */
export const mayBeVerdictFile = (path: string): boolean => !isCode(path) && !languageOf(path);

function sampleAt(file: number, position: number): string {
  const bytes = Buffer.alloc(SAMPLE_BYTES);
  return bytes.toString('utf8', 0, readSync(file, bytes, 0, SAMPLE_BYTES, position));
}

/** Whether a plain file holds a verdict in any format, or the page. */
export function holdsVerdict(path: string): boolean {
  const file = openSync(path, 'r');
  try {
    return isReport(sampleAt(file, 0), () => sampleAt(file, Math.max(0, fstatSync(file).size - SAMPLE_BYTES)));
  } finally {
    closeSync(file);
  }
}

/** A shell makes the file for a redirection before the guard has printed anything. */
const awaitsVerdict = (path: string, { ino, dev }: Stats): boolean =>
  /(shard|verdict).*\.json$|\.sarif$/i.test(basename(path)) || (fstatSync(1).ino === ino && fstatSync(1).dev === dev);

/** A report in the working tree, or the file that is about to hold one. It is no part of the change that it judges. */
export function isVerdictFile(path: string): boolean {
  try {
    const stats = mayBeVerdictFile(path) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
    if (!stats?.isFile()) return false;
    return stats.size === 0 ? awaitsVerdict(path, stats) : holdsVerdict(path);
  } catch {
    return false;
  }
}
