// The runs that a review can ask for, beyond each check's first.
import type { PlannedCheck, Result, RunRequest, TreeId } from '@oguard/model';
import { digest } from '@oguard/util';
import type { RunContext } from './context.ts';

/** A run on a copy depends on that tree alone, so its result outlives later edits. */
export function requestOn(
  { trees, withIgnoredFiles }: RunContext,
  planned: PlannedCheck,
  tree: TreeId,
  files = planned.files,
): RunRequest {
  const check = (tree === trees.baseline && planned.onBaseline) || planned;
  const { withWholeSuite } = check.command;
  const key = digest(check.setting, tree, files, withIgnoredFiles, ...(withWholeSuite ? ['whole suite', withWholeSuite] : []));
  return { check, tree, files, withIgnoredFiles, urgent: true, key };
}

/** Today's tests on the old code, which `tree` holds, to show that they need the change. */
export function newTestsRequest(context: RunContext, check: PlannedCheck, tree: TreeId): RunRequest {
  const request = requestOn(context, check, tree);
  const changesPackages = context.change.files.some(({ role }) => role === 'lockfile');
  return changesPackages ? { ...request, allowsAddedPackages: true, key: digest(request.key, 'added packages') } : request;
}

/** The baseline's tests on today's code. */
export function oldTestsRequest(context: RunContext, check: PlannedCheck, files: string[]): RunRequest {
  const { trees, change } = context;
  const request = requestOn(context, check, trees.subjectWithOld([...change.testSide]), files);
  return request.tree === trees.baseline ? request : { ...request, hasTodaysCode: true, key: digest(request.key) };
}

/**
 * The same request once more, with no other job beside it. Its key is tied to the first result, so that a repeat
 * from an earlier check cannot confirm a new failure.
 */
export function repeatOf(request: RunRequest, first: Result): RunRequest {
  return { ...request, repeat: true, alone: true, urgent: true, key: digest(request.key, first.finishedAt) };
}

/**
 * The same context, but its copies have the ignored files and git's history. Undefined where that is not worth a run.
 * `plain` is a result from a copy without them.
 */
export function withIgnoredFilesFor<Context extends RunContext>(
  context: Context,
  { command: { kind } }: PlannedCheck,
  plain?: Result,
): Context | undefined {
  if (context.withIgnoredFiles || kind === 'boundary' || kind === 'api' || kind === 'build') return undefined;
  const ignoredFiles = context.trees.ignoredFiles();
  // Every repository has a history and few tests ask for it, so fast mode does not wait for that alone.
  const mayAskGit = context.mode === 'final' && (kind === 'test' || kind === 'command');
  const isWorthRun = ignoredFiles.length > 0 || mayAskGit || plain?.lacked;
  return isWorthRun ? { ...context, withIgnoredFiles: digest(ignoredFiles) } : undefined;
}

export const hasRun = (result: Result | undefined): result is Result & { status: 'passed' | 'failed' } =>
  result !== undefined && result.status !== 'unknown' && !result.failedBuild;
