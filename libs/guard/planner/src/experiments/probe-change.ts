// Finds the changed lines that a test could run, and puts probes on them.
import { isRunnable, linesOf, oldPathOf, type Diff } from '@oguard/drift';
import { addProbes, type ReplayPlan } from '@oguard/javascript';
import type { ChangedFile, LineProof, ProbedFile } from '@oguard/model';
import { isCode } from '@oguard/util';
import type { ChangeText } from '../plan.ts';
import { excuseOldArms } from './old-arms.ts';

export interface ProbedChange {
  /** `moved` are the lines whose text the change took from elsewhere. */
  files: (ProbedFile & { moved: ReadonlySet<number> })[];
  unprobed: LineProof['unmeasured'];
}

const MOST_FILES = 200;
/** A comment that says so of the file, and not one that mentions a generated id. */
const GENERATED =
  /^\s*(\/\/|\/\*|\*|#)(.*(@generated|do not edit)|\W*((this )?(file|code|module) (is |was |has been )?)?(auto(matically)?[- ]?)?generated( (automatically|by|from|with|file|code)\b|\W*$))/im;
const LONGEST_LINE = 2000;
const HEAD_LENGTH = 600;

export function probeChange({ diff, testSide }: ChangeText, recorders?: ReplayPlan['recorders']): ProbedChange {
  const probed: ProbedChange = { files: [], unprobed: [] };
  const sources = diff.work.filter((change) => isRunnable(change) && !testSide.has(change.path));
  const removed = new Set(diff.work.flatMap((change) => removedLines(diff, change)).map((text) => text.trim()));
  let ids = 0;
  for (const change of sources) {
    const { path } = change;
    const text = diff.now(path)!;
    const lines = changedLines(diff, change);
    if (lines.length === 0 || isGenerated(text, lines)) continue;
    const changed = new Set(lines.map(({ line }) => line));
    const file =
      isCode(path) && probed.files.length < MOST_FILES
        ? addProbes(path, text, changed, () => ++ids, recorders?.get(path))
        : undefined;
    const moved = new Set(lines.filter((each) => removed.has(each.text.trim())).map(({ line }) => line));
    if (!file) probed.unprobed.push({ path, lines: lines.length, reason: whyUnprobed(probed.files.length) });
    else if (file.lines.length > 0)
      probed.files.push({ ...file, moved, blocks: excuseOldArms(file.blocks, removedLines(diff, change)) });
  }
  return probed;
}

const isGenerated = (text: string, changed: { text: string }[]): boolean =>
  GENERATED.test(text.slice(0, HEAD_LENGTH)) || changed.some((line) => line.text.length > LONGEST_LINE);

function whyUnprobed(probedSoFar: number): string {
  if (probedSoFar >= MOST_FILES) return `only ${MOST_FILES} files are measured`;
  return 'only JavaScript and TypeScript modules are measured';
}

/** The lines of the old version that the new one no longer has in their place. */
function removedLines(diff: Diff, change: ChangedFile): string[] {
  if (!isCode(change.path) || change.status === 'added') return [];
  const added = new Set(diff.addedLines(change).map(({ line }) => line));
  const kept = new Map<string, number>();
  for (const { line, text } of linesOf(diff.now(change.path) ?? ''))
    if (!added.has(line)) kept.set(text, (kept.get(text) ?? 0) + 1);
  return linesOf(diff.before(oldPathOf(change)) ?? '').flatMap(({ text }) => {
    const left = kept.get(text) ?? 0;
    kept.set(text, left - 1);
    return left > 0 ? [] : text;
  });
}

/** A line that is only indented anew, as inside a new `try`, or that only has another ending, has not changed. */
function changedLines(diff: Diff, change: ChangedFile): { line: number; text: string }[] {
  const [before, now] = [diff.before(oldPathOf(change)) ?? '', diff.now(change.path)!];
  const hasOtherEndings = before.includes('\r\n') !== now.includes('\r\n');
  const removed = removedLines(diff, change);
  const [asWritten, trimmed] = [new Set(hasOtherEndings ? [] : removed), new Set(removed.map((text) => text.trim()))];
  return diff.addedLines(change).filter(({ text }) => text.trim() !== '' && (asWritten.has(text) || !trimmed.has(text.trim())));
}
