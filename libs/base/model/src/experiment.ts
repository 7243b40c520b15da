// An experiment breaks the changed code on purpose, in a copy, and sees whether a test notices.
import type { Replay, Replayed } from './replay.ts';

/** A statement, or an arm of an expression, that holds changed code. Its probe tells when it runs. */
export interface Block {
  id: number;
  line: number;
  /** The function that it stands in. Undefined at the top of a file. */
  owner: number | undefined;
  /** It only throws, logs, leaves or gives a default. */
  isMinor: boolean;
  /** Nobody expects a test to run it, as when a coverage comment exempts it. */
  isExcused: boolean;
  /** Its text, if it is an arm of an expression. */
  arm?: string | undefined;
}

/** A function that holds changed code. Its probe tells when it is entered. */
export interface ProbedFunction {
  id: number;
  /** Undefined for a callback. */
  name: string | undefined;
  line: number;
  owner: number | undefined;
}

/** `body` empties a function, and `loop` is the condition of one. */
export type SiteKind = 'value' | 'condition' | 'loop' | 'statement' | 'element' | 'body';

/** Lines count from 1, and columns from 0. */
export interface Span {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A place where the code can be broken. */
export interface BreakSite {
  id: number;
  kind: SiteKind;
  /** The changed line that it stands for. */
  line: number;
  span: Span;
  original: string;
  /** What a replacement must start with, as for a shorthand property. */
  prefix?: string | undefined;
  /** Set where there is only one way to break it. */
  replacement?: string | undefined;
  /** The function that it stands in, or empties. */
  owner: number | undefined;
}

export interface ProbedLine {
  line: number;
  blocks: number[];
  /** The outermost first. */
  sites: number[];
}

/** A changed file, and its text with probes. Ids are unique among all the files of a change. */
export interface ProbedFile {
  path: string;
  text: string;
  /** The probe that tells when the file is loaded. */
  loaded: number;
  lines: ProbedLine[];
  blocks: Block[];
  functions: ProbedFunction[];
  sites: BreakSite[];
}

/** How a site is broken. A value is broken in a way that suits the type which it was seen to have. */
export type Variant =
  | 'true'
  | 'false'
  | 'negated'
  | 'plus-one'
  | 'other-text'
  | 'shorter'
  | 'longer'
  | 'other-object'
  | 'other-result'
  | 'no-op'
  | 'null'
  | 'removed';

export interface Break {
  site: number;
  variant: Variant;
}

/** The tests of a file that are offered as proof, by name. */
export interface OfferedTests {
  /** Each list is tried until one of its tests holds the change. */
  groups: string[][];
  /** Those that assert only presence or shape. */
  vague: string[];
}

/** What to try with one test command. */
export interface Experiment {
  /** Test files from the repository root, the nearest to the change first. */
  files: string[];
  /** Its files must not run side by side. */
  isSequential?: boolean | undefined;
  /** The tests that are offered as proof, by file. They are tried whatever the budget. */
  offered: Record<string, OfferedTests>;
  /** The blocks that no test is known to run yet. */
  unseen: number[];
  /** The lines that are not pinned yet. */
  open: ProbedLine[];
  sites: Pick<BreakSite, 'id' | 'kind' | 'line'>[];
  /** Set where two versions are to be compared on the arguments that the tests pass. */
  replay?: Replay | undefined;
}

/** `name` joins the titles with ` > `. It is empty for what a file does outside its tests, such as loading. */
export interface TestName {
  file: string;
  name: string;
  line?: number | undefined;
}

/** A `crash` is an error that the code threw, and not one of the test itself. */
export type Notice = 'assertion' | 'crash';

/** What came of one break. */
export interface TriedBreak extends Break {
  noticedBy?: TestName | undefined;
  /** It ran in every test file that reaches it, and each passed. */
  isUnnoticed: boolean;
}

/** What came of the breaks for one test that is offered as proof. */
export interface TriedTest extends TestName {
  /** The probes that it ran itself. */
  ran: number[];
  noticed: (Break & { by: Notice })[];
  /** It passed although the broken code ran, in it or as its file loaded. */
  unnoticed: Break[];
  /** An assertion of it noticed a wrong result, and not only that the code is gone. Trying ends there. */
  isHeld: boolean;
  /** Each emptying and condition that it reaches was tried, and each break that was tried is in one of those lists. */
  isThorough: boolean;
}

export interface ExperimentReport {
  tests: TestName[];
  /** For each probe that was hit, the places in `tests` of the first tests that hit it. Empty if it ran outside any test file. */
  ran: Record<number, number[]>;
  /** Every test file was run, and passed as it does with no probes. */
  isComplete: boolean;
  /** Some test failed with nothing broken. */
  hasFailures: boolean;
  breaks: TriedBreak[];
  offered: TriedTest[];
  replayed?: Replayed[];
  /** How much of the budget it used. */
  spentMs: number;
}
