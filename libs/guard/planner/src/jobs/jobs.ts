import { providerOf } from '@oguard/javascript';
import type { Job, RunRequest } from '@oguard/model';
import { backgroundEndsWithCommand, cores, isCi, usesPlugAndPlay } from '@oguard/os';
import { digest, unique } from '@oguard/util';
import type { Inspection } from '../input.ts';
import { canBorrow, mayRunOnInstalled } from '../installed-packages.ts';
import { batchRunRequests } from './batches.ts';
import { observingOf, transformCacheOf, unitObserving } from './observing.ts';
import { currentSandbox } from './sandbox.ts';

/** A smaller suite gains little from a runner that holds memory for minutes, and its fresh results serve final mode too. */
const FEWEST_FILES_TO_WARM = 10;

/** Builds get a copy of their own, with the ignored files and git's history, since they may write anywhere in it. */
const FOR_BUILDS = digest('builds');

/** The copy that stands in for a worktree has all that the worktree has. */
const FOR_WORKTREE = digest('worktree');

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

export function jobsFor(inspection: Inspection, runRequests: RunRequest[], cache: boolean): Job[] {
  const { store, mode, subject, worktree, baseline, lender } = inspection;
  const changed = new Set(inspection.analysis.changes.map(({ path }) => path));
  const isDecisive = ({ check }: RunRequest): boolean =>
    !changed.has(check.files[0]!) &&
    check.keyAtBaseline !== check.key &&
    store.results.get(check.keyAtBaseline)?.status === 'passed';
  const mayBeWarm =
    mode === 'fast' &&
    cache &&
    subject.id === worktree &&
    !lender &&
    !isCi() &&
    !backgroundEndsWithCommand() &&
    !isOff('OGUARD_WARM') &&
    !usesPlugAndPlay(inspection.root);
  const sandbox = currentSandbox();
  const isWarm = (runRequest: RunRequest): boolean => mayBeWarm && suitsWarmRunner(runRequest);
  return batchRunRequests(runRequests, { mode, cores: cores(), isWarm, trackOf: (id) => store.records.track(id) }).map(
    ({ runRequests: batch, priority, warm }) => {
      const { check, repeat, hasTodaysCode } = batch[0];
      const provider = providerOf(check.command);
      // Another checkout's packages would lead to that checkout's code. Other languages do not use them.
      const standsIn = lender !== undefined && !batch[0].tree && subject.id === worktree && !check.command.provided;
      // APIs are compared in git's objects, and need no copy.
      const isBuild = check.command.kind === 'build';
      const fixesFiles = !isBuild && check.command.editsFiles === true;
      const inPlace = subject.id === worktree && !fixesFiles && !standsIn && (!isBuild || usesPlugAndPlay(inspection.root));
      const tree = batch[0].tree ?? (inPlace || check.command.kind === 'api' ? undefined : subject.id);
      const withIgnoredFiles = isBuild ? FOR_BUILDS : standsIn ? FOR_WORKTREE : batch[0].withIgnoredFiles;
      const ignored = unique(batch.flatMap((runRequest) => runRequest.check.footprint.ignored));
      const observe = observingOf(batch);
      const units = batch.map((runRequest) => ({
        ...unitObserving(runRequest, observe),
        key: runRequest.key,
        files: runRequest.files,
        checkId: runRequest.check.id,
        setting: runRequest.check.setting,
        decisive: warm && isDecisive(runRequest),
      }));
      // Recording slows a run, which a second opinion on a failure must not be.
      const records =
        !tree && !repeat && !isOff('OGUARD_RECORD') && (warm || batch.some((runRequest) => runRequest.check.needsRecord));
      const recorder = records ? check.suite?.recorder : undefined;
      return {
        // Nx's cache must not hand CI a developer's run, nor one from a sandbox to a caller outside it.
        key: digest(units.map((unit) => unit.key).toSorted(), isCi(), sandbox),
        sandbox,
        outsideCi: !isCi(),
        command: check.command,
        line: provider.line(
          check.command,
          units.flatMap((unit) => unit.files),
          recorder,
        ),
        warm: warm
          ? {
              line: provider.warmLine!(check.command, recorder),
              setting: check.runnerSetting!,
              configFiles: check.suite!.configFiles,
            }
          : undefined,
        units,
        observe,
        transformCache: transformCacheOf(batch[0], !tree, cache),
        builds: check.builds,
        changed: check.command.nx && check.ingredients?.files.filter((path) => changed.has(path)),
        worktree,
        copy: tree && {
          tree,
          owner: fixesFiles ? batch[0].key : undefined,
          withIgnoredFiles,
          ignored,
          comparedWith:
            batch[0].tree && !hasTodaysCode ? { baseline, holdsRecent: batch[0].withIgnoredFiles !== undefined } : undefined,
          // Boundaries are about the repository's own files.
          borrowsPackages:
            check.command.kind === 'boundary' ||
            canBorrow(inspection, tree) ||
            (mayRunOnInstalled(inspection) && 'as-last-resort'),
        },
        spare:
          tree || check.builds.length === 0
            ? undefined
            : { tree: worktree, withIgnoredFiles: FOR_BUILDS, ignored, borrowsPackages: canBorrow(inspection, worktree) },
        mode,
        // A result that is stored and not used is stale, and so is Nx's copy of it.
        cache: cache && !repeat && !units.some(({ key }) => store.results.inputsOf(key)),
        reuseBuilds: cache,
        priority,
        alone: batch[0].alone,
        group: warm ? `warm ${check.command.id}` : check.suite?.sequential ? check.command.id : undefined,
      };
    },
  );
}
