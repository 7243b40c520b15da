// A change as a person reads it. Private values are masked, and invisible characters are still as the files have them.
import type { Decision } from './contract.ts';
import type { Change } from './trees.ts';
import type { Violation } from './verdict.ts';

export interface DiffHunk {
  /** The number that its first line has, or would have, in each version. */
  oldStart: number;
  newStart: number;
  /** In source code: the line above it that opens what it is part of. */
  heading?: string | undefined;
  /** Each starts with `+`, `-` or a space. */
  lines: string[];
}

export interface FileDiff extends Pick<Change, 'path' | 'status' | 'from'> {
  added: number;
  removed: number;
  /** How many lines it has now. */
  length: number;
  /** Sentences about what no line shows, such as its mode or its line endings. */
  notes: string[];
  isGenerated: boolean;
  hunks: DiffHunk[];
  /** Some changed text is missing, for its size. */
  isCut: boolean;
}

export interface TreeDiff {
  from: string;
  to: string;
  files: FileDiff[];
  /** How many further files changed. */
  unlisted: number;
  /** Git no longer has one of the trees. */
  isGone: boolean;
}

/** What an answer to a question lets through. */
export interface DecisionCover {
  id: string;
  decision: Decision | undefined;
  /** `files`: the whole of `diffs`. `finding`: only what the finding says. `request`: its text, which settles `findings`. */
  reach: 'files' | 'finding' | 'request';
  findings: Pick<Violation, 'message' | 'evidence' | 'file' | 'line'>[];
  diffs: TreeDiff[];
  /** If an earlier form of the same thing was approved: what has changed since. */
  sinceApproval?: { id: string; at: number; diff: TreeDiff } | undefined;
  /** Edits to its files that came after it was shown, and that it does not cover. */
  later?: TreeDiff | undefined;
}
