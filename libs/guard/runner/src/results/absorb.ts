import { readEvidence } from '@oguard/javascript';
import { withoutTags } from '@oguard/masking';
import type { ExecutedFile, Job, JobOutcome, Key, Reading, Result } from '@oguard/model';
import type { Repository, Store } from '@oguard/store';
import { digest } from '@oguard/util';
import { JobInputs } from './observed-inputs.ts';
import { holdsOnlyInSandbox, withoutDenials } from './sandbox-denials.ts';
import { judgeSubset } from './subsets.ts';

export const failedAheadKey = (key: Key): Key => digest('failed ahead', key);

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
    resultsOf(store, job, outcome).forEach((found, index) => {
      const unit = job.units[index]!;
      const { subset, files, checkId } = unit;
      // The files that a run did not get to are asked for again.
      if (found.unreached || (evidence?.partial && found.status !== 'failed')) return;
      if ('withdrawn' in outcome && (found.reuse !== 'always' || subset)) return;
      // At low priority a test may fail for want of time, which must not make it flaky.
      if (job.ahead && found.reuse !== 'always')
        return keepResult(store, failedAheadKey(unit.key), checkId, { ...found, finishedAt: when });
      const executed = evidence?.recorded?.[files[0] ?? ''];
      const { result, standsForWhole } = subset
        ? judgeSubset(subset, files[0]!, found, executed)
        : { result: found, standsForWhole: true };
      const inputs = result.status === 'unknown' ? undefined : seen?.of(unit, result.status === 'passed');
      const wholeKey = subset?.wholeKey ?? unit.key;
      for (const key of new Set([unit.key, standsForWhole ? wholeKey : unit.key]))
        keepResult(store, key, checkId, { ...result, inputs, finishedAt: when, span });
      if (job.copy || result.sandboxed || result.reuse === 'never' || result.failedBuild) return;
      if (standsForWhole)
        store.records.noteRun(checkId, result.status === 'failed', result.partial ? undefined : result.durationMs);
      if (executed) keepRecord(repository, job, { ...unit, key: unit.keyAlone ?? wholeKey }, result, executed);
    });
    seen?.rememberForSelection();
    store.jobs.remove(id);
  }
}

function keepResult(store: Store, key: Key, checkId: string, result: Result): void {
  const { span } = result;
  // A final check may have run it afresh meanwhile.
  const known = result.warm && store.results.get(key);
  const isFresher = known && known.reuse === 'always' && !known.warm && known.span && span && known.span[1] >= span[0];
  if (!(isFresher && result.status === 'passed')) store.results.put(key, checkId, result);
}

function keepRecord(
  { store, trees }: Repository,
  job: Job,
  { checkId, setting, key, subset }: Job['units'][0],
  { status, failures }: Reading,
  { spans, detail, finished }: ExecutedFile,
): void {
  const passed = status === 'passed';
  const [shelf, tests] = finished ? ['subset' as const, subset?.tests] : [job.mode];
  // A failure is usually mended, and the record from before it then holds again.
  const mayKeepFailure = (): boolean =>
    !finished && failures.every(({ level }) => level === 'test') && !store.records.execution(checkId, setting, shelf)?.passed;
  if (!passed && !mayKeepFailure()) return;
  const blobs = trees.list(job.worktree).files;
  const files = Object.entries(spans).flatMap(([path, ran]) =>
    blobs.has(path) ? [[path, [blobs.get(path)!, ran] as [string, string]] as const] : [],
  );
  store.records.putExecution(checkId, setting, shelf, { key, passed, files: Object.fromEntries(files), tests }, detail);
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
  const reuseOf = ({ status, failures, unchecked }: Reading): Result['reuse'] => {
    // What the machine lacked may be installed at any time.
    if (unchecked) return 'never';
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
