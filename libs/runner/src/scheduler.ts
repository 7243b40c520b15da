import type { JobRow } from '@oguard/store';

/** The queued job to start now, if any. `running` includes cancelled jobs whose processes have not ended yet. */
export function nextJob(queued: JobRow[], running: JobRow[], slots: number): JobRow | undefined {
  if (running.length >= slots || running.some(({ job }) => job.command.serial)) return undefined;
  const clashes = ({ job }: JobRow): boolean =>
    running.some((other) => other.job.key === job.key || (job.group !== undefined && other.job.group === job.group));
  const next = queued.toSorted((a, b) => a.job.priority - b.job.priority).find((row) => !clashes(row));
  return next?.job.command.serial && running.length > 0 ? undefined : next;
}
