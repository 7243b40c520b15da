// The guard's own reports, known by their content wherever they were written or redirected to.
import { closeSync, fstatSync, lstatSync, openSync, readSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { isCode, languageOf } from '@oguard/util';

const SAMPLE_BYTES = 1024;
const HEADLINE = String.raw`(passed|blocked|incomplete|waiting for a maintainer)(, with \d[\w ]+)?`;

/** How each format starts and ends. Someone who adds to a report has made it their own. */
const FORMS: [start: RegExp, end: RegExp][] = [
  [/^\{\s*"(schema_version":\s*1,\s*"status":\s*"\w+",\s*"mode|status":\s*"error",\s*"error":\s*\{\s*"code)":/, /$/],
  [/^\{[^]*"runs":\s*\[\s*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"Objective Guard"/, /$/],
  [/^<!doctype html>\n[^]*content="default-src 'none';[^]*<title>Objective Guard<\/title>/, /<\/html>\n$/],
  [new RegExp(`^## Objective Guard: ${HEADLINE}\n`), /\nChecks in \w+ mode against .*\n$/],
  [/^## Objective Guard: no verdict\n/, /\n\*\*Next:\*\* .*\n$/],
  [/^(::(error|warning) file=|Objective Guard: )/, new RegExp(`(^|\n)Objective Guard: ${HEADLINE}\\.\n$`)],
  [/^::error title=oguard /, /^.*\n$/],
];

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
    const start = sampleAt(file, 0);
    return FORMS.some(
      ([opening, ending]) => opening.test(start) && ending.test(sampleAt(file, Math.max(0, fstatSync(file).size - SAMPLE_BYTES))),
    );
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
