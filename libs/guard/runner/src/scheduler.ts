import { runsTheCode } from '@oguard/common';
import type { Job } from '@oguard/model';
import type { JobRow } from '@oguard/store';

/** A block waits for the repeat of a failure and for that check's run on the baseline. If they clash, each is run again. */
const isBaselineOf = ({ job, mode }: JobRow, repeat: Job): boolean =>
  mode === 'fast' && !job.alone && !repeat.copy && job.copy?.comparedWith !== undefined && job.command.id === repeat.command.id;

/** Whether a job that is to run alone must wait for another. Fast mode does not wait for a linter, a compiler or the baseline. */
const isInTheWay = (other: JobRow, { job, mode }: JobRow): boolean =>
  job.command.serial === true ||
  (job.alone === true && (mode === 'final' || (runsTheCode(other.job.command) && !isBaselineOf(other, job))));

/** The repeat of a failing test, or its run on the baseline. */
const confirmsFailure = ({ job, mode }: JobRow): boolean => mode === 'fast' && job.priority < 0 && runsTheCode(job.command);

const shareRunner = (a: Job, b: Job): boolean => a.key === b.key || (a.group !== undefined && a.group === b.group);

const byPriority = (rows: JobRow[]): JobRow[] => rows.toSorted((a, b) => a.job.priority - b.job.priority);

/** The queued job to start now, if any. `running` includes cancelled jobs whose processes have not ended yet. */
export function nextJob(queued: JobRow[], running: JobRow[], slots: number): JobRow | undefined {
  const mayJoin = (row: JobRow): boolean => !running.some((other) => shareRunner(other.job, row.job) || isInTheWay(row, other));
  const next = byPriority(queued).find(mayJoin);
  if (!next || running.some((other) => isInTheWay(other, next))) return undefined;
  // A cold compiler may hold its slot for a long time, and a block should not wait for that.
  const rivals = confirmsFailure(next) ? running.filter(({ job }) => runsTheCode(job.command)) : running;
  return rivals.length < slots ? next : undefined;
}

/** The running jobs that are put back into the queue, so that a fast check can confirm a failure at once. */
export function jobsToPostpone(queued: JobRow[], running: JobRow[]): JobRow[] {
  const [next] = byPriority(queued);
  if (!next?.job.alone || next.mode !== 'fast') return [];
  return running.filter((row) => row.mode === 'fast' && row.job.priority >= 0 && row.job.command.kind === 'test');
}
