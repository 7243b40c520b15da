// Turns run requests into jobs for the worker: what runs together, in which copy, and by which runner.
import { providerOf } from '@oguard/javascript';
import type { Job, PlannedCheck, RunRequest } from '@oguard/model';
import { backgroundEndsWithCommand, cores, isCi, usesPlugAndPlay } from '@oguard/os';
import { digest } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import { batchRequests, type Batch } from './batches.ts';
import { copiesFor } from './copies.ts';
import { observingOf, transformCacheOf, unitObserving } from './observing.ts';
import { currentSandbox } from './sandbox.ts';

/** A smaller suite gains little from a runner that holds memory for minutes, and its fresh results serve final mode too. */
const FEWEST_FILES_TO_WARM = 10;

const isOff = (variable: string): boolean => /^(off|0|false)$/i.test(process.env[variable] ?? '');

const suitsWarmRunner = ({ tree, repeat, files, check: { suite, builds, command } }: RunRequest): boolean =>
  !tree &&
  !repeat &&
  files.length > 0 &&
  suite?.staysWarm === true &&
  suite.tests.length >= FEWEST_FILES_TO_WARM &&
  builds.every((build) => build.command.generates) &&
  command.launcher.join(' ') === 'vitest' &&
  !command.requires &&
  !command.serial;

export type JobInput = Pick<PlanInput, 'repository' | 'mode' | 'change' | 'analysis'>;

/** `cache` says whether earlier results and builds may be reused. */
export function jobsFor(input: JobInput, requests: RunRequest[], cache: boolean): Job[] {
  const { repository, mode, change, analysis } = input;
  const mayBeWarm =
    mode === 'fast' &&
    cache &&
    change.subject.id === change.worktree &&
    !change.lender &&
    !isCi() &&
    !backgroundEndsWithCommand() &&
    !isOff('OGUARD_WARM') &&
    !usesPlugAndPlay(repository.root);
  const batches = batchRequests(requests, {
    mode,
    cores: cores(),
    isWarm: (request) => mayBeWarm && suitsWarmRunner(request),
    trackOf: (id) => repository.store.records.track(id),
  });
  const shared = { cache, sandbox: currentSandbox(), changed: new Set(analysis.changes.map(({ path }) => path)) };
  return batches.map((batch) => jobFor(input, batch, shared));
}

function jobFor(
  input: JobInput,
  { requests, priority, warm }: Batch,
  { cache, sandbox, changed }: { cache: boolean; sandbox: Job['sandbox']; changed: ReadonlySet<string> },
): Job {
  const { results } = input.repository.store;
  const [first] = requests;
  const { command, suite, builds, runnerSetting, ingredients } = first.check;
  const provider = providerOf(command);
  const { copy, spare } = copiesFor(input, requests);
  const observe = observingOf(requests);
  const passedAtBaseline = ({ files, key, keyAtBaseline }: PlannedCheck): boolean =>
    !changed.has(files[0]!) && keyAtBaseline !== key && results.get(keyAtBaseline)?.status === 'passed';
  const units = requests.map((request) => ({
    ...unitObserving(request, observe),
    key: request.key,
    files: request.files,
    checkId: request.check.id,
    setting: request.check.setting,
    decisive: warm && passedAtBaseline(request.check),
  }));
  // Recording slows a run, so a repeat that confirms a failure is never recorded.
  const records = !copy && !first.repeat && !isOff('OGUARD_RECORD') && (warm || requests.some(({ check }) => check.needsRecord));
  const recorder = records ? suite?.recorder : undefined;
  const files = units.flatMap((unit) => unit.files);
  return {
    // Nx's cache must not hand CI a developer's run, nor one from a sandbox to a caller outside it.
    key: digest(units.map((unit) => unit.key).toSorted(), isCi(), sandbox),
    sandbox,
    outsideCi: !isCi(),
    command,
    line: provider.line(command, files, recorder),
    warm: warm
      ? { line: provider.warmLine!(command, recorder), setting: runnerSetting!, configFiles: suite!.configFiles }
      : undefined,
    units,
    observe,
    transformCache: transformCacheOf(first, !copy, cache),
    builds,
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
