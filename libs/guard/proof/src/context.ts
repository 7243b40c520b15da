import type {
  BoundaryReport,
  ChangedFile,
  Command,
  Contract,
  BaselineDefinition,
  BaselineTests,
  Key,
  Mode,
  PlannedCheck,
  Result,
  SideSuite,
  RunRequest,
  TreeId,
} from '@oguard/model';

/**
 * What a review may know. It reads results through `ask`, and each trial that has none yet is by that
 * fact the next thing to run. So what is run and what is concluded cannot drift apart.
 */
export interface ReviewContext {
  mode: Mode;
  contract: Contract;
  checks: PlannedCheck[];
  /** Commands that print a number. They run only when a proof asks. */
  metrics: PlannedCheck[];
  /** Test files that are gone, ready to be run as the baseline has them. */
  deletedTests: PlannedCheck[];
  baselineTests: BaselineTests;
  /** Whole test commands as the baseline defines them, where that differs. */
  baselineChecks: { check: PlannedCheck; definition: BaselineDefinition }[];
  /** Changes to public contracts that needed no command to find. */
  settledBoundaries: BoundaryReport;
  changes: ChangedFile[];
  /** Named checks that the policy leaves to a later mode or to CI. */
  postponed: ReadonlyMap<string, 'final' | 'ci'>;
  /** The test files that each test reference of the contract can mean. */
  referenced: ReadonlyMap<string, string[]>;
  sideSuites: SideSuite[];
  /** The changed tests with their helpers, fixtures and snapshots. */
  testSide: ReadonlySet<string>;
  /** The ignored files and folders that a plain copy lacks. */
  ignoredFiles(): string[];
  /** Set where the copies are to have those, and git's history. */
  withIgnoredFiles?: Key;
  ask(runRequest: RunRequest): Result | undefined;
  /** A stored result, without asking for a run. */
  peek(key: Key): Result | undefined;
  derive(...parts: unknown[]): Key;
  subject: TreeId;
  /** The tree under judgement is not the working tree, so even its first runs are in a plain copy. */
  subjectIsCopied: boolean;
  baseline: TreeId;
  /** The baseline with these paths as they are now, and with today's tests in source files that hold their own. */
  baselineWith(paths: string[]): TreeId;
  /** The tree under judgement with these paths, and the tests in source files, as the baseline has them. */
  subjectWithOld(paths: string[]): TreeId;
  rewritten(tree: TreeId, texts: [path: string, text: string][]): TreeId;
  /** A file of the tree under judgement. */
  read(path: string): string;
  /** Whether a changed file has fewer commas than it had, or fewer lines if it is no code. */
  mayHaveLostRows(path: string): boolean;
  /** True for a file, or a folder that holds one. */
  baselineHas(path: string): boolean;
  testsUsingNewExports(file: string): [number, number][];
  isTypeTest(file: string): boolean;
  writtenSkips(file: string): { title: string; line: number }[];
  /** The tests that a check's files declare more often than its run has them. */
  unreported(check: PlannedCheck, timesRun: (name: string) => number): { name: string; file: string; line: number }[];
  /** The changed files that take a measurement. */
  harnessOf(command: Command): string[];
}

/** A run on a copy depends on that tree alone, so its result outlives later edits. */
export function runRequestOn(context: ReviewContext, planned: PlannedCheck, tree: TreeId, files = planned.files): RunRequest {
  const { withIgnoredFiles } = context;
  const check = (tree === context.baseline && planned.onBaseline) || planned;
  return {
    check,
    tree,
    files,
    withIgnoredFiles,
    urgent: true,
    key: context.derive(check.setting, tree, files, withIgnoredFiles),
  };
}

/** The baseline's tests on today's code. */
export function oldTestsRequest(context: ReviewContext, check: PlannedCheck, files: string[]): RunRequest {
  const runRequest = runRequestOn(context, check, context.subjectWithOld([...context.testSide]), files);
  return runRequest.tree === context.baseline
    ? runRequest
    : { ...runRequest, hasTodaysCode: true, key: context.derive(runRequest.key) };
}

/** The same review with its copies furnished. Undefined where that is not worth a run. `plain` is a result from a plain copy. */
export function withIgnoredFilesFor(
  context: ReviewContext,
  { command: { kind } }: PlannedCheck,
  plain?: Result,
): ReviewContext | undefined {
  if (context.withIgnoredFiles || kind === 'boundary' || kind === 'api' || kind === 'build') return undefined;
  const ignoredFiles = context.ignoredFiles();
  // Every repository has a history and few tests ask for it, so fast mode does not wait for that alone.
  const mayAskGit = context.mode === 'final' && (kind === 'test' || kind === 'command');
  return ignoredFiles.length > 0 || mayAskGit || plain?.lacked
    ? { ...context, withIgnoredFiles: context.derive(ignoredFiles) }
    : undefined;
}

export const hasRun = (result: Result | undefined): result is Result & { status: 'passed' | 'failed' } =>
  result !== undefined && result.status !== 'unknown' && !result.failedBuild;

/** The same trial once more, with nothing beside it. Its key is tied to the first result, so an old second run never confirms a new first. */
export function repeatOf(context: ReviewContext, runRequest: RunRequest, first: Result): RunRequest {
  return { ...runRequest, repeat: true, alone: true, urgent: true, key: context.derive(runRequest.key, first.finishedAt) };
}

export function baselinePathOf(context: ReviewContext, path: string): string {
  return context.changes.find((change) => change.path === path)?.from ?? path;
}

export const renamesOf = ({ changes }: ReviewContext): [from: string, to: string][] =>
  changes.flatMap(({ from, path }): [string, string][] => (from ? [[from, path]] : []));

export const isTestEdit = ({ testSide, baselineTests }: ReviewContext, path: string): boolean =>
  testSide.has(path) || baselineTests.inline.includes(path);
