// Whether a check's result can be reused, and which input stands in the way.
import type { Trees } from '@oguard/git';
import { pathsOf } from '@oguard/impact';
import type { CacheStatus, PlannedCheck, Result, Trace, TracedCheck, TreeId } from '@oguard/model';
import type { ResultCache } from '@oguard/runner';
import type { Repository } from '@oguard/store';
import { unique } from '@oguard/util';
import { settingParts } from '../verdicts/trace.ts';

interface Run extends TracedCheck {
  trace: Trace;
}

export function cacheStatus(
  { store, trees }: Repository,
  subject: TreeId,
  resultCache: ResultCache,
  traces: Trace[],
  check: PlannedCheck,
): CacheStatus {
  const stored = store.results.get(check.key);
  const isHit = resultCache.find({ check, key: check.key, files: check.files }) !== undefined;
  if (check.reuse) return { state: 'hit', reason: `its result is reused: ${check.reuse.reason}`, changed_inputs: [] };
  const { subset } = check;
  if (subset && !stored && resultCache.find({ check, key: subset.key, files: check.files, subset })?.status === 'passed')
    return { state: 'hit', reason: 'those of its tests that may notice the change have passed', changed_inputs: [] };
  if (stored && !isHit) return { state: 'miss', reason: whyNotReused(stored), changed_inputs: [] };

  if (isHit && !stored)
    return {
      state: 'hit',
      reason: 'it passed before, and executes none of the functions that changed since',
      changed_inputs: [],
    };

  const [earlier] = traces
    .flatMap((trace) => trace.checks.filter(({ id }) => id === check.id).map((traced): Run => ({ ...traced, trace })))
    .filter(({ key, finishedAt = Infinity }) => key !== check.key && finishedAt < (stored?.finishedAt ?? Infinity))
    .toSorted((a, b) => b.finishedAt! - a.finishedAt!);
  const changed_inputs = earlier ? differences(trees, subject, check, earlier) : [];
  if (stored) return { state: 'hit', reason: `it ${stored.status} with these very inputs`, changed_inputs };
  return {
    state: 'miss',
    reason: earlier ? 'its inputs differ from those of its last run' : 'no earlier run of it is on record',
    changed_inputs,
  };
}

function whyNotReused({ status, reuse, warm }: Result): string {
  if (status === 'unknown') return 'its last run with these inputs gave no result';
  if (reuse === 'never') return 'files changed during its last run, or that run failed as a whole';
  return warm
    ? 'its last run was in a warm runner or without some builds, and final mode trusts only a fresh one'
    : 'it failed with these inputs, and final mode runs a failure again';
}

function differences(trees: Trees, subject: TreeId, check: PlannedCheck, { trace, setting }: Run): string[] {
  const [before, now] = [trace.settings[setting] ?? {}, settingParts(check)];
  const parts = unique([...Object.keys(before), ...Object.keys(now)]).filter((name) => before[name] !== now[name]);
  const inputs = new Set(check.ingredients?.files);
  const changes = trees.exists(trace.tree) ? trees.changes(trace.tree, subject) : [];
  const read = changes.flatMap(pathsOf).filter((path) => inputs.has(path));
  if (read.length + parts.length > 0) return [...read, ...parts];
  // A file that is gone is no longer among the inputs, and the comparison of exports lists none.
  const gone = changes.filter(({ status }) => status === 'deleted' || !check.ingredients).map(({ path }) => path);
  return gone.length > 0 ? gone : ['the baseline, or the files that it is pointed at'];
}
