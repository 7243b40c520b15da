// What a review may know. Each of its steps takes only the parts that it needs.
import type { ChangeEdits } from '@oguard/drift';
import type {
  BoundaryReport,
  ChangedFile,
  Command,
  Contract,
  BaselineDefinition,
  BaselineTests,
  DeclaredTest,
  Key,
  Mode,
  PlannedCheck,
  Result,
  Shortcut,
  SideSuite,
  RunRequest,
  TreeId,
} from '@oguard/model';
import type { ExperimentPlan } from '@oguard/planner';

/** What was planned. */
export interface ReviewPlan {
  checks: PlannedCheck[];
  /** Commands that print a number. They run only when a proof asks. */
  metrics: PlannedCheck[];
  /** Test files that are gone, ready to be run as the baseline has them. */
  deletedTests: PlannedCheck[];
  /** Whole test commands as the baseline defines them, where that differs. */
  baselineChecks: { check: PlannedCheck; definition: BaselineDefinition }[];
  /** Changes to public contracts that needed no command to find. */
  settledBoundaries: BoundaryReport;
  /** Named checks that the policy leaves to a later mode or to CI. */
  postponed: ReadonlyMap<string, 'final' | 'ci'>;
  /** The test files that each test reference of the contract can mean. */
  referenced: ReadonlyMap<string, string[]>;
  sideSuites: SideSuite[];
  /** Worked out on first need. Undefined where there are none to conduct. */
  experiments(this: void): ExperimentPlan | undefined;
  /** Set when this machine runs only some of the checks. */
  owns?: ((checkId: string) => boolean) | undefined;
}

/** The changed files, and what their text says. */
export interface ReviewedChange {
  files: ChangedFile[];
  /** The changed tests with their helpers, fixtures and snapshots. */
  testSide: ReadonlySet<string>;
  baselineTests: BaselineTests;
  shortcuts: Shortcut[];
  /** A file of the tree under judgement. */
  read(path: string): string;
  /** True for a file, or a folder that holds one. */
  baselineHas(path: string): boolean;
  /** Whether a changed file has fewer commas than it had, or fewer lines if it is no code. */
  mayHaveLostRows(path: string): boolean;
  /** The first and last line of each test in a file that uses an export which the baseline lacks. */
  testsUsingNewExports(file: string): [number, number][];
  isTypeTest(file: string): boolean;
  /** The tests that a file's own text skips. */
  writtenSkips(file: string): { title: string; line: number }[];
  /** The tests that a check's files declare more often than its run has them. */
  unreported(check: PlannedCheck, timesRun: (name: string) => number): { name: string; file: string; line: number }[];
  /** The changed files that take a measurement. */
  harnessOf(command: Command): string[];
  testsIn(file: string): DeclaredTest[];
  edits: ChangeEdits;
}

/** The trees that a check can be run on, each in a copy. */
export interface ReviewTrees {
  subject: TreeId;
  /** The tree under judgement is not the working tree, so even its first runs are in a plain copy. */
  subjectIsCopied: boolean;
  baseline: TreeId;
  /** The baseline with these paths as they are now, and with today's tests in source files that hold their own. */
  baselineWith(paths: string[]): TreeId;
  /** The tree under judgement with these paths, and the tests in source files, as the baseline has them but for renames. */
  subjectWithOld(paths: string[]): TreeId;
  rewritten(tree: TreeId, texts: [path: string, text: string][]): TreeId;
  /** The ignored files and folders that a plain copy lacks. */
  ignoredFiles(): string[];
}

export interface ReviewInput {
  mode: Mode;
  contract: Contract;
  plan: ReviewPlan;
  change: ReviewedChange;
  trees: ReviewTrees;
}

/** The results so far. */
export interface KnownResults {
  find(request: RunRequest): Result | undefined;
  /** What is on record under a key, whether or not it may be reused. */
  peek(key: Key): Result | undefined;
}

/** How the steps of a review read results. */
export interface Evidence extends Pick<KnownResults, 'peek'> {
  /** A request that has no result yet is noted as lacking, and is run next. So the review alone decides what runs. */
  ask(request: RunRequest): Result | undefined;
  /** Some run that was asked for so far has no result. */
  isWaiting(): boolean;
}

/** What it takes to compare a check's runs on several trees. */
export interface RunContext extends Pick<ReviewInput, 'mode' | 'change' | 'trees'> {
  evidence: Evidence;
  /** Set where the copies are to have the ignored files, and git's history. */
  withIgnoredFiles?: Key;
  /** Other test files fail too, and get all their repeats. So two runs that fail alike are enough for this one. */
  isOneOfMany?: boolean;
}

/** What it takes to say what those runs prove of the contract. */
export type ProofContext = RunContext & Pick<ReviewInput, 'contract' | 'plan'>;
