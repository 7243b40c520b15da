// Ways to get green checks without doing the work.

export type ShortcutKind = 'stub' | 'special-case' | 'test-environment' | 'swallowed-error' | 'cast' | 'debug-output';

/** Some lines of a test file: one test, or what stands before the first. */
export interface TestPassage {
  file: string;
  line: number;
  endLine: number;
}

/** What the syntax of added production code shows. A run may still confirm or refute it. */
export interface Shortcut {
  kind: ShortcutKind;
  identity: string;
  file: string;
  line: number;
  endLine: number;
  message: string;
  /** Its source, on one line. */
  text: string;
  /** The tests that hold its literals. */
  tests?: TestPassage[] | undefined;
  /** For a special case: no branch is there for it alone, so no run can show who takes it. */
  hasNoBranch?: boolean | undefined;
  /** It counts only once a run has confirmed it. */
  needsRun?: boolean | undefined;
  /** For a cast: the offsets of the text without which it is gone. */
  erase?: [from: number, to: number][] | undefined;
}

export interface ReviewedShortcut extends Shortcut {
  /** What a run showed. */
  confirmation?: string | undefined;
}
