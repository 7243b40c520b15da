// In an Nx workspace, what runs whole is the repository's own task.
import type { Build, Job, NxRecord, RunSpec } from '@oguard/model';
import { asNxRuns } from '@oguard/nx';
import { parseJson } from '@oguard/os';
import type { Run } from './builder.ts';

/** Another tree's outputs must not enter the user's cache, where an undeclared input could give them today's hash. */
const mayShareCache = ({ reuseBuilds, copy, worktree }: Job): boolean => reuseBuilds && (!copy || copy.tree === worktree);

export function specOfBuild(spec: RunSpec, { command: { nx }, changed }: Build, job: Job): RunSpec {
  return nx ? asNxRuns(spec, nx, nx.isWhole, mayShareCache(job) ? changed : undefined) : spec;
}

export function specOfCheck(spec: RunSpec, job: Job): RunSpec {
  const { nx, tool, kind } = job.command;
  if (!nx) return spec;
  // Test runners and linters are asked for a report. Fast mode does not wait for Nx's graph where it need not.
  const needsNoFlag = tool === 'other' || (tool === 'tsc' && job.mode === 'final');
  const isWhole = nx.isWhole && needsNoFlag && kind !== 'metric' && job.units.every(({ files }) => files.length === 0);
  return asNxRuns(spec, nx, isWhole, mayShareCache(job) && job.cache ? job.changed : undefined);
}

/** The task's own hash and hit, in place of those of the task that started it. */
export function withOwnRecord(run: Run, { line }: RunSpec): Run {
  const own = line.includes('nx-target.cjs') ? (parseJson(run.evidence.report) as NxRecord | undefined) : undefined;
  return own ? { evidence: { ...run.evidence, report: undefined }, nx: { hash: own.hash, hit: own.hit || run.nx.hit } } : run;
}
