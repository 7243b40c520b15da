import { readEvidence } from '@oguard/javascript';
import { withoutTags } from '@oguard/masking';
import type { Job, JobOutcome, Reading, Result } from '@oguard/model';
import type { Repository, Store } from '@oguard/store';
import { JobInputs } from './observed-inputs.ts';
import { holdsOnlyInSandbox, withoutDenials } from './sandbox-denials.ts';

/** Turns finished jobs, whoever asked for them, into one result for each test file. */
export function absorb(repository: Repository): void {
  const { store } = repository;
  if (store.jobs.states().includes('done')) store.transaction(() => absorbAll(repository));
}

function absorbAll(repository: Repository): void {
  const { store } = repository;
  for (const { id, job, outcome, finishedAt } of store.jobs.done()) {
    const evidence = 'evidence' in outcome ? outcome.evidence : undefined;
    // An edit or a full disk during an earlier check keeps its old time, so that this check runs the job again.
    const isPast = 'obstacle' in outcome ? outcome.diskFull : ['moved', 'disk'].includes(outcome.evidence.ending);
    const when = isPast ? finishedAt : Date.now();
    const span: Result['span'] = evidence && [finishedAt - evidence.durationMs, finishedAt];
    // A build that failed is not the command that was to be observed.
    const seen = evidence?.observed && !('build' in outcome) ? new JobInputs(repository, job, evidence.observed) : undefined;
    resultsOf(store, job, outcome).forEach((result, index) => {
      const unit = job.units[index]!;
      // The files that a run did not get to are asked for again.
      if (result.unreached || (evidence?.partial && result.status !== 'failed')) return;
      if ('withdrawn' in outcome && result.reuse !== 'always') return;
      const inputs = result.status === 'unknown' ? undefined : seen?.of(unit, result.status === 'passed');
      // A final check may have run it afresh meanwhile.
      const known = result.warm && store.results.get(unit.key);
      const isFresher = known && known.reuse === 'always' && !known.warm && known.span && span && known.span[1] >= span[0];
      if (!(isFresher && result.status === 'passed'))
        store.results.put(unit.key, unit.checkId, { ...result, inputs, finishedAt: when, span });
      if (job.copy || result.sandboxed || result.reuse === 'never' || result.failedBuild) return;
      store.records.noteRun(unit.checkId, result.status === 'failed', result.partial ? undefined : result.durationMs);
      const executed = evidence?.executed?.[unit.files[0] ?? ''];
      if (executed) keepRecord(repository, job, unit, result, executed);
    });
    seen?.rememberForSelection();
    store.jobs.remove(id);
  }
}

function keepRecord(
  { store, trees }: Repository,
  job: Job,
  { checkId, setting, key }: Job['units'][0],
  { status, failures }: Reading,
  executed: Record<string, string>,
): void {
  const passed = status === 'passed';
  // A failure is usually mended, and the record from before it then holds again.
  if (!passed && (failures.some(({ level }) => level !== 'test') || store.records.execution(checkId, setting, job.mode)?.passed))
    return;
  const blobs = trees.list(job.worktree).files;
  const files = Object.entries(executed).flatMap(([path, spans]) =>
    blobs.has(path) ? [[path, [blobs.get(path)!, spans] as [string, string]] as const] : [],
  );
  store.records.putExecution(checkId, setting, job.mode, { key, passed, files: Object.fromEntries(files) });
}

function resultsOf(store: Store, job: Job, outcome: JobOutcome): Omit<Result, 'finishedAt'>[] {
  if ('obstacle' in outcome)
    return job.units.map(() => ({
      status: 'unknown',
      tests: [],
      failures: [],
      obstacle: outcome.obstacle,
      built: [],
      reuse: 'never',
    }));
  const { evidence, nx, built } = outcome;
  const build = job.builds.find(({ command }) => command.id === outcome.build)?.command;
  const readings = readEvidence(
    build ?? job.command,
    job.units.map((unit) => unit.files),
    evidence,
  ).map((reading) => withoutDenials(reading, job, evidence));
  const log =
    readings.some(({ status }) => status !== 'passed') && evidence.output !== ''
      ? `.oguard/state/${store.putBlob(withoutTags(evidence.output))}`
      : undefined;
  const disagrees = job.command.kind === 'test' && evidence.exitCode === 0 && readings.some(({ status }) => status === 'failed');
  const reuseOf = ({ status, failures }: Reading): Result['reuse'] => {
    // A failure of the whole run may be the doing of another file in it.
    if (status === 'unknown' || !evidence.steady || disagrees || failures.some(({ level }) => level === 'run')) return 'never';
    return status === 'passed' ? 'always' : 'fast';
  };
  return readings.map((reading) => ({
    ...reading,
    nx,
    outsideCi: job.outsideCi,
    warm: nx ? job.lacksBuilds : true,
    crowded: outcome.crowded,
    partial: evidence.partial,
    sandboxed: holdsOnlyInSandbox(reading, job) ? job.sandbox?.of : undefined,
    built,
    lacked: reading.status === 'passed' ? undefined : outcome.lacked,
    reuse: reuseOf(reading),
    log: reading.status === 'passed' ? undefined : log,
    failedBuild: reading.status === 'failed' ? build?.id : undefined,
  }));
}
