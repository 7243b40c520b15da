// What a decision covers, as text with unified diffs.
import type { DecisionCover, DiffHunk, FileDiff, TreeDiff } from '@oguard/model';
import { counted, coverParts, DIFF_IS_GONE, oneLine, spelledInFull } from '@oguard/util';
import { ledBy, plainText, type Line, type StyledLine, type Tone } from './lines.ts';

const TONES: Record<string, Tone> = { '+': 'good', '-': 'bad' };

const whole = (text: string, tone?: Tone): StyledLine => ({ ...(tone ? ledBy(tone, text, '') : { text }), overflow: 'whole' });

function hunkLines({ oldStart, newStart, heading, lines }: DiffHunk): Line[] {
  const side = (start: number, other: string): string => {
    const count = lines.filter((line) => !line.startsWith(other)).length;
    return `${count === 0 ? start - 1 : start},${count}`;
  };
  return [
    whole(`@@ -${side(oldStart, '+')} +${side(newStart, '-')} @@ ${spelledInFull(heading ?? '')}`.trimEnd(), 'label'),
    ...lines.map((line) => whole(spelledInFull(line), TONES[line[0]!])),
  ];
}

function fileLines({ path, from = path, status, notes, hunks, isCut, added, removed }: FileDiff): Line[] {
  return [
    whole(`--- ${status === 'added' ? '/dev/null' : `a/${spelledInFull(from)}`}`, 'heading'),
    whole(`+++ ${status === 'deleted' ? '/dev/null' : `b/${spelledInFull(path)}`}`, 'heading'),
    ...notes.map((note) => `# ${spelledInFull(note)}`),
    ...hunks.flatMap(hunkLines),
    ...(isCut
      ? [`# Cut for its size: it has ${added} added and ${removed} removed lines in all. The page of \`oguard ui\` shows more.`]
      : []),
  ];
}

export const diffLines = ({ files, unlisted, isGone }: TreeDiff): Line[] => [
  ...(isGone ? [`# ${DIFF_IS_GONE}`] : []),
  ...files.flatMap(fileLines),
  ...(unlisted > 0 ? [`# Cut for its size: ${counted(unlisted, 'more file')} changed.`] : []),
];

export function coverLines(cover: DecisionCover): Line[] {
  const findings = cover.findings.flatMap(({ file, line, message, evidence }) => [
    ...(cover.reach === 'request' ? [oneLine(`${file}:${line} ${message}`)] : []),
    ...(evidence === message ? [] : evidence.split('\n').map((text) => `  ${text}`)),
  ]);
  return [
    ...findings,
    ...coverParts(cover).flatMap(({ title, diffs }) => ['', ledBy('heading', title, ''), ...diffs.flatMap(diffLines)]),
  ];
}

/** For JSON: each diff as the lines of its text. */
export function coverJson({ reach, findings, diffs, sinceApproval, later }: DecisionCover): object {
  const linesOf = (diff: TreeDiff): string[] => plainText(diffLines(diff)).split('\n');
  return {
    covers: reach,
    findings,
    diff: diffs.flatMap(linesOf),
    since_approval: sinceApproval && linesOf(sinceApproval.diff),
    not_covered: later && linesOf(later),
  };
}
