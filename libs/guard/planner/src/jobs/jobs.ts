// Turns run requests into jobs for the worker: what runs together, in which copy, and by which runner.
import { providerOf } from '@oguard/javascript';
import type { Job, PlannedCheck, RunRequest } from '@oguard/model';
import { cores, isCi } from '@oguard/os';
import { digest, memoize } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import { isRecording, recorderOrders } from '../tests/recording.ts';
import { batchRequests, type Batch, type Batching } from './batches.ts';
import { copiesFor } from './copies.ts';
import { observingOf, transformCacheOf, unitObserving } from './observing.ts';
import { currentSandbox } from './sandbox.ts';
import { mayStayWarm, suitsWarmRunner, warmOrderFor } from './warm.ts';

export type JobInput = Pick<PlanInput, 'repository' | 'mode' | 'change' | 'analysis'>;

/** `cache` says whether earlier results and builds may be reused. */
export function jobsFor(input: JobInput, requests: RunRequest[], cache: boolean): Job[] {
  const { repository, mode, analysis } = input;
  const mayBeWarm = cache && mayStayWarm(input);
  const changed = new Set(analysis.changes.map(({ path }) => path));
  const passedAtBaseline = ({ files, key, keyAtBaseline }: PlannedCheck): boolean =>
    !changed.has(files[0]!) && keyAtBaseline !== key && repository.store.results.get(keyAtBaseline)?.status === 'passed';
  const isDecisive = memoize(({ subset, check }: RunRequest) => subset !== undefined || passedAtBaseline(check));
  const batches = batchRequests(cache ? requests.map(withBuildsRead) : requests, {
    mode,
    cores: cores(),
    isWarm: (request) => mayBeWarm && suitsWarmRunner(request),
    isDecisive,
    trackOf: (id) => repository.store.records.track(id),
  });
  const shared = { cache, sandbox: currentSandbox(), changed, isDecisive };
  return batches.map((batch) => jobFor(input, batch, shared));
}

const withBuildsRead = (request: RunRequest): RunRequest =>
  request.check.buildsRead ? { ...request, check: { ...request.check, builds: request.check.buildsRead } } : request;

interface Shared extends Pick<Batching, 'isDecisive'> {
  cache: boolean;
  sandbox: Job['sandbox'];
  changed: ReadonlySet<string>;
}

function jobFor(input: JobInput, { requests, priority, warm }: Batch, { cache, sandbox, changed, isDecisive }: Shared): Job {
  const { results } = input.repository.store;
  const [first] = requests;
  const { suite, builds, ingredients } = first.check;
  // On old or edited code each file has a time limit of its own.
  const command = requests.map(({ check }) => check.command).toSorted((a, b) => b.timeoutSeconds - a.timeoutSeconds)[0]!;
  const provider = providerOf(command);
  const { copy, spare } = copiesFor(input, requests);
  const observe = observingOf(requests);
  const units = requests.map((request) => ({
    ...(observe && unitObserving(request, requests)),
    key: request.key,
    files: request.files,
    keyAlone: request.check.alone?.key,
    checkId: request.check.id,
    setting: request.check.setting,
    decisive: warm && isDecisive(request),
    subset: request.subset && { ...request.subset, wholeKey: request.check.key },
  }));
  // Recording slows a run, so a repeat that confirms a failure is never recorded.
  const records = !copy && !first.repeat && isRecording() && (warm || requests.some(({ check }) => check.needsRecord));
  const recorder = records ? suite?.recorder : undefined;
  const files = units.flatMap((unit) => unit.files);
  const lacksBuilds = requests.some(({ check }) => check.builds === check.buildsRead) || undefined;
  return {
    // Nx's cache must not hand CI a developer's run, nor one from a sandbox to a caller outside it.
    key: digest(units.map((unit) => unit.key).toSorted(), isCi(), sandbox, ...(lacksBuilds ? ['lacks builds'] : [])),
    sandbox,
    outsideCi: !isCi(),
    command,
    line: provider.line(command, files, recorder),
    warm: warm ? warmOrderFor(requests, recorder) : undefined,
    units,
    observe,
    recording: recorder && recorderOrders(requests),
    transformCache: transformCacheOf(first, !copy, cache),
    builds,
    lacksBuilds,
    changed: command.nx && ingredients?.files.filter((path) => changed.has(path)),
    worktree: input.change.worktree,
    copy,
    spare,
    mode: input.mode,
    // A result that is stored and not used is stale, and so is Nx's copy of it.
    cache: cache && !first.repeat && !units.some(({ key }) => results.inputsOf(key)),
    reuseBuilds: cache,
    priority,
    alone: first.alone,
    group: warm ? `warm ${command.id}` : suite?.sequential ? command.id : undefined,
  };
}
