// The workings of a verdict that the page and `explain` ask for later.
import type { Analysis } from '@oguard/impact';
import type { PlannedCheck, Skipped, Trace, TracedProject, Verdict } from '@oguard/model';
import type { ChangeSet } from '@oguard/planner';
import { traceName } from '@oguard/store';
import { digest } from '@oguard/util';
import type { Workings } from '../../pipeline/check.ts';

const SKIPPED_FILES_KEPT = 10_000;
const COVERS_KEPT = 10;

/** A check with nothing new costs one look-up here. */
export function keepTrace(workings: Workings, verdict: Verdict): void {
  const { repository, contract, policy, change } = workings.inspection;
  const results = workings.reviewed.checkOutcomes.map(({ check, result }) => [check.key, result?.finishedAt]);
  repository.store.history.keepTrace(
    traceName(verdict),
    digest(contract, policy.provisions, results, otherThanWorktree(change)),
    () => traceOf(workings),
  );
}

/** Values may be secrets, so only a digest of each is kept. */
export const settingParts = ({ ingredients }: PlannedCheck): Record<string, string> =>
  Object.fromEntries(
    Object.entries(ingredients?.parts() ?? {}).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, digest(value).slice(0, 6)]],
    ),
  );

const otherThanWorktree = ({ commit, subject, worktree }: ChangeSet): Trace['other'] =>
  commit ? `commit ${commit.slice(0, 10)}` : subject.id === worktree ? undefined : 'the index';

function traceOf({ inspection, plan, reviewed }: Workings): Trace {
  const { analysis, change, mode, contract, policy } = inspection;
  const bySetting = new Map(reviewed.checkOutcomes.map(({ check }) => [check.setting, check]));
  const places = new Map(plan.impact.changes.map(({ path }, index) => [path, index]));
  return {
    tree: change.subject.id,
    baselineTree: change.baseline.tree,
    mode,
    other: otherThanWorktree(change),
    contract,
    provisions: policy.provisions,
    changes: plan.impact.changes.map(({ path, status, from, project, symbols }) => ({ path, status, from, project, symbols })),
    ...projectsOf(analysis, plan.impact.modules),
    checks: reviewed.checkOutcomes.map(({ check: { id, command, files, reason, key, setting, covers }, result }) => ({
      id,
      project: command.kind === 'test' && files[0] ? analysis.ownerOf(files[0]) : command.project,
      reason: result?.reused ? `${reason}. Its result was reused: ${result.reused}` : reason,
      key,
      setting,
      covers: covers.slice(0, COVERS_KEPT).flatMap((path) => places.get(path) ?? []),
      finishedAt: result?.finishedAt,
      span: result?.span,
    })),
    skipped: skippedOf([...plan.skipped, ...reviewed.needless]),
    settings: Object.fromEntries(Array.from(bySetting, ([setting, check]) => [setting, settingParts(check)])),
  };
}

function skippedOf(skipped: Skipped[]): Trace['skipped'] {
  let room = SKIPPED_FILES_KEPT;
  return skipped.map(({ files, ...rest }) => {
    const kept = files.slice(0, Math.max(1, room));
    room -= kept.length;
    return { ...rest, files: kept, count: Math.max(1, files.length) };
  });
}

function projectsOf({ graph }: Analysis, affected: string[]): Pick<Trace, 'projects' | 'projectCount'> {
  const places = new Map(affected.map((name, index) => [name, index]));
  const projects = affected.map((name): TracedProject => {
    const { root, dependencies } = graph.projects.get(name)!;
    const used = new Set([...dependencies, ...graph.imported.get(name)!]);
    return { name, root, uses: [...used].flatMap((each) => places.get(each) ?? []) };
  });
  // A workspace's root counts as a project only when the change makes it one.
  const idleRoot = graph.projects.size > 1 && !places.has(graph.root.name);
  return { projects, projectCount: graph.projects.size - Number(idleRoot) };
}
