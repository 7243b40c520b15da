// Edits that need no probes: each is made in the text of a copy, and the tests run on it as they always do.

/** New texts, by path. */
export type Rewrite = [path: string, text: string][];

/** A run of changed lines in production code. */
export interface Hunk {
  path: string;
  /** Where it stands today. A hunk that only removes lines stands at the line after them. */
  line: number;
  lastLine: number;
  removed: string;
  added: string;
  /** Today's file with this hunk undone. */
  undone: string;
  /**
   * What its text says of behaviour. It is `unclear` for code that is written anew with the same values, which may be tidying.
   * It `surely-changes` where the edit is no other way to say the same, such as one number for another.
   */
  effect: 'surely-changes' | 'changes' | 'unclear' | 'none';
}

/** `nothing` returns at once with the emptiest value, `other` with another value, and `throw` throws. */
export type EmptyingWay = 'nothing' | 'other' | 'throw';

export interface EmptiedFunction {
  path: string;
  name: string;
  line: number;
  /** The statement that is put first in its body. */
  statements: Record<EmptyingWay, string>;
}

/** The changed functions of the languages that take no probes, all emptied at once. */
export interface Emptyings {
  functions: EmptiedFunction[];
  rewrites: Record<EmptyingWay, Rewrite>;
  /** Some function returns a value, and no second value of its type is known. */
  lacksOther: boolean;
  /** The files in which all changed code is in those functions. */
  whole: string[];
}

export type CrutchKind = 'retry' | 'sleep';

/** Something that the change adds, and that may help a test to pass. */
export interface Crutch {
  kind: CrutchKind;
  path: string;
  line: number;
  text: string;
}

/** A crutch by its offsets in a file, and what stands there once it is taken away. */
export interface CrutchEdit {
  kind: CrutchKind;
  start: number;
  end: number;
  replacement: string;
}

/** All the crutches of one kind, and the files without them. */
export interface CrutchRemoval {
  crutches: Crutch[];
  rewrite: Rewrite;
}
