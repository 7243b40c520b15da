// How much of a change the tests hold: what the experiments on it showed, line by line.
import type { Notice, SiteKind, Span, TestName, TriedTest, Variant } from './experiment.ts';
import type { ComparedFunction } from './replay.ts';

/** `pinned`: a test noticed when the line was broken. */
export type LineState = 'not_run' | 'run' | 'pinned';

/** A break as plain text: `replacement` in place of `span`. */
export interface TextBreak {
  path: string;
  kind: SiteKind;
  /** The changed line that it stands for. */
  line: number;
  span: Span;
  original: string;
  replacement: string;
  /** How a probe made it. */
  variant?: Variant;
  /** The nearest named function around it. */
  within: string | undefined;
  /** Set when `replacement` was put first in the body of `within`, with no probes. */
  inPlainText?: true;
}

export interface LineResult {
  line: number;
  state: LineState;
  tests: TestName[];
  /** The same, for each statement or arm on the line. */
  testsByBlock: TestName[][];
  /** `no_evidence`: it timed out, was not reached, or was not tried with every test that runs it. */
  breaks: (TextBreak & { outcome: 'noticed' | 'unnoticed' | 'no_evidence'; noticedBy?: TestName | undefined })[];
}

/** Changed code that no test runs. */
export interface UnrunCode {
  path: string;
  /** `file`: no test loads it. */
  what: 'file' | 'function' | 'branch';
  /** The functions that it is, or the one that it is a branch of. */
  names: string[];
  lines: number[];
  /** The text of its first line. */
  text: string;
  /** A test that runs the code around it, or else a test file that loads its file. */
  nearest: TestName | undefined;
}

/** A test that is offered as proof, and what it noticed. */
export interface OfferedTest extends TestName, Pick<TriedTest, 'isHeld' | 'isThorough'> {
  /** The changed functions that it enters itself. Undefined where code may have run unseen. */
  enters: { path: string; name: string | undefined; line: number }[] | undefined;
  noticed: (TextBreak & { by: Notice })[];
  unnoticed: TextBreak[];
  /** It runs a changed line that is never broken, such as one that logs. */
  runsUnbroken: boolean;
}

export interface LineProof {
  /** Undefined when there is no budget, so that only the offered tests were tried. */
  files: { path: string; lines: LineResult[] }[] | undefined;
  /** Changed lines of which it is not known whether a test runs them. */
  unmeasured: { path: string; lines: number; reason: string }[];
  unrun: UnrunCode[];
  offered: OfferedTest[];
  /** The test files whose offered tests are still to be tried. */
  awaited: string[];
  /** For a refactor: how each changed function compares with its old version. */
  compared?: ComparedFunction[] | undefined;
  budgetLeftMs: number;
  durationMs: number;
}

/** The verdict's `changed_lines`. */
export interface ChangedLines {
  total: number;
  run: number;
  pinned: number;
  /** Further changed lines, of which it is not known whether a test runs them. */
  unmeasured?: number;
  duration_ms?: number;
  files?: ChangedLinesOfFile[];
}

export interface ChangedLinesOfFile {
  path: string;
  lines: { line: number; state: LineState; tests: { file: string; name: string }[]; breaks: BreakRecord[] }[];
  unmeasured?: { lines: number; reason: string };
}

export interface BreakRecord {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  original: string;
  replacement: string;
  outcome: LineResult['breaks'][number]['outcome'];
  noticed_by?: { file: string; name: string };
}
