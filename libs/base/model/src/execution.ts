// What a test file executed, in more detail than its record, and what is left out on the strength of that.
import type { Key } from './keys.ts';

/** Some of a test file's parts, as bits in hexadecimal. */
export type PartSet = string;

/** Tests that were recorded together: mostly one, and more where they are too quick to be worth telling apart. */
export interface TestPart {
  /** A test's id is its position among all that its file declares. */
  tests: number[];
  ms: number;
}

/**
 * A way in which one part may act on a later one. A `timer` fires in it. A `variable` of the tests' own code, or a `memo` of
 * the code under test, hands it a value. Both use an `object`, which either may change.
 */
export interface PartLink {
  kind: 'timer' | 'variable' | 'memo' | 'object';
  from: PartSet;
  to: PartSet;
}

export interface TestParts {
  /** A digest of the titles of all its tests, which says whether the ids still mean the same. */
  titles: string;
  /** In the order in which they ran. The first is the loading of the file and its shared hooks. */
  list: TestPart[];
  /** What these ran counts for the whole file. */
  shared: PartSet;
  /** By source file: the stretches that ran, by the parts that ran them. */
  ran: Record<string, Record<PartSet, string>>;
  links: PartLink[];
}

/** The part of an execution record that is read only when the record is out of date. */
export interface RecordDetail {
  parts?: TestParts | undefined;
  /** By source file: the stretches in functions that were never entered. */
  unentered: Record<string, string>;
  /** Test files with the same name here have their modules compiled in the same way. */
  pipeline: string;
  /** How its result may depend on a function that it did not enter, as in `it starts a thread`. */
  doubt?: string | undefined;
}

export interface ExecutedFile {
  /** By each source file that it loaded: the stretches that ran. */
  spans: Record<string, string>;
  detail: RecordDetail;
  /** Set when tests were left out: the ids of those that ran to their end. */
  finished?: number[] | undefined;
}

/** By test file. */
export type Executed = Record<string, ExecutedFile>;

/** The tests of one file that fast mode runs in place of the whole. */
export interface Subset {
  /** Where its result is stored, which is never where the whole file's is. */
  key: Key;
  /** The key of a pass of these tests on a tree that differs only in functions which they do not run. */
  standIn?: Key | undefined;
  titles: string;
  tests: number[];
  /** How many tests the file ran when it was recorded. */
  of: number;
  /** How many of the chosen tests come before the first that is left out. */
  lead: number;
  ms: number;
  /** The changed function bodies that they are expected to enter. */
  bodies: { path: string; from: number; to: number }[];
}

/** What a recorder is told of one run. */
export interface RecorderOrders {
  /** By test file. */
  subsets: Record<string, Pick<Subset, 'titles' | 'tests'>>;
  /** Set when the other files are to be recorded in parts. Each may spend `spareMs` on that, and more as its tests take time. */
  split?: { spareMs: number; leastMs: number } | undefined;
}

/** For final mode: an earlier pass that still holds. */
export interface Reuse {
  key: Key;
  reason: string;
}

/** A project whose results are no longer reused. */
export interface StoppedReuse {
  project: string;
  reason: string;
}
