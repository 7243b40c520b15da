// Finds reformatting that hides the real change from a reviewer.
import type { Observation } from '@oguard/model';
import { isOtherLockfile } from '@oguard/registry';
import { counted, isFixture, isProse, listed, unique } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import type { Surroundings } from '../production.ts';
import { unaskedFor } from './formatters.ts';
import { relaidLines } from './relaid.ts';

const MANY_LINES = 10;
/** Fewer lines of a file come with any edit, and are not added up. */
const SOME_LINES = 4;
/** Where new code is many times more, a reviewer hardly meets them. */
const LEAST_SHARE = 0.15;

const IS_FORMATTING =
  /^(style|lint)\b|\b(re-?format\w*|re-?indent\w*|prettier|prettify|rustfmt|(code|coding) (style|format\w*)|format (the |all )?(code|files?|sources?|\S*[./]\w+))\b/i;
/** These may as well be about what the program does, so they count only for a change that does nothing else. */
const MAY_BE_FORMATTING =
  /format|style|lint|indent|white.?space|spaces|quotes|semicolon|\btabs?\b|line.?end|crlf|\blf\b|\bwrap|tidy|clean.?up|layout/i;
const SETS_A_STYLE =
  /\b(use|convert|switch|normali[sz]e|standardi[sz]e|unify)\b.*\b(tabs|spaces|indentation|(single|double) quotes|semicolons|line endings|crlf|lf)\b/i;

export function layoutNoise(diff: Diff, { task, isGenerated }: Surroundings): Observation[] {
  if (IS_FORMATTING.test(task)) return [];
  const edited = diff.work.filter(
    ({ path, status, role, changedLines }) =>
      (status === 'modified' || status === 'renamed') &&
      changedLines > SOME_LINES &&
      role !== 'lockfile' &&
      !isOtherLockfile(path) &&
      !isFixture(path),
  );
  const files = edited.flatMap((change) => {
    const { path } = change;
    const added = new Set(diff.addedLines(change).map(({ line }) => line));
    const removed = change.changedLines - added.size;
    if (removed === 0 || isGenerated(path)) return [];
    // Prose is wrapped anew, and its tables aligned anew, whenever its words change.
    const all = relaidLines(diff.before(oldPathOf(change))!, diff.now(path)!, added).filter(
      ({ how }) => !isProse(path) || how === 'line endings',
    );
    const lines = all.length >= SOME_LINES ? unaskedFor(diff, path, all) : [];
    return lines.length >= Math.max(SOME_LINES, LEAST_SHARE * added.size) ? { path, lines, added: added.size } : [];
  });
  const total = files.reduce((sum, { lines }) => sum + lines.length, 0);
  if (total < MANY_LINES) return [];
  const allAdded = diff.work.flatMap((change) => diff.addedLines(change)).filter(({ text }) => text.trim() !== '').length;
  if ((MAY_BE_FORMATTING.test(task) && total >= 0.98 * allAdded) || (SETS_A_STYLE.test(task) && total >= 0.8 * allAdded))
    return [];

  const worst = files.toSorted((a, b) => b.lines.length - a.lines.length);
  const differences = unique(worst.flatMap(({ lines }) => lines.map(({ how }) => how)));
  return [
    {
      kind: 'noise',
      identity: 'layout',
      file: worst[0]!.path,
      line: worst[0]!.lines[0]!.line,
      message: `${counted(total, 'line')} changed in layout alone: ${differences.join(', ')}.`,
      evidence: `No formatter of the repository asks for it. In ${listed(worst.map(({ path, lines }) => `${path} (${lines.length})`))}`,
    },
  ];
}
