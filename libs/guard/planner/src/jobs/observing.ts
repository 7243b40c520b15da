// How a job is to be observed.
import { runnerOf } from '@oguard/javascript';
import type { Command, Job, Observing, RunRequest } from '@oguard/model';
import { unique } from '@oguard/util';

/** Another language has no Node process to observe, and Node's permission model would refuse the observer. */
const canPreload = ({ provided, line, expanded = line }: Command): boolean =>
  !provided && !/--(experimental-)?permission\b/.test(expanded);

const NO_FILES: string[] = [];
const filesOf = ({ check }: RunRequest): string[] => check.ingredients?.files ?? NO_FILES;
/** Tests that may read whole projects have the very same list. */
const listsOf = (batch: RunRequest[]): string[][] => unique(batch.map(filesOf));
const marksOf = (paths: string[], own: ReadonlySet<string>): string => paths.map((path) => (own.has(path) ? '1' : '0')).join('');

/** A second run is left alone, so that no failure is confirmed that the observer could have caused. */
export function observingOf(batch: [RunRequest, ...RunRequest[]]): Observing | undefined {
  const { check, repeat } = batch[0];
  const { kind } = check.command;
  if (repeat || check.command.experiment || !['test', 'typecheck', 'lint', 'command', 'build'].includes(kind)) return undefined;
  const runner = runnerOf(check.command)?.observedAs;
  const preloads = canPreload(check.command);
  const lists = listsOf(batch);
  const known = lists.length === 1 ? lists[0]! : unique(lists.flat());
  return {
    runner,
    preloads,
    blind: (runner === undefined || !preloads) && (kind === 'test' || kind === 'command'),
    known,
    shares: lists.map((list) => (list === known ? '1'.repeat(known.length) : marksOf(known, new Set(list)))),
  };
}

export function unitObserving(request: RunRequest, batch: RunRequest[]): Partial<Job['units'][number]> {
  const { check } = request;
  return {
    share: listsOf(batch).indexOf(filesOf(request)),
    absent: check.footprint.absent,
    surroundings: check.surroundings?.(),
    // A computed import of a module that an earlier file has loaded touches no file.
    unseen: check.footprint.opensUnseen || (runnerOf(check.command)?.observedAs === 'mocha' && check.footprint.opaque),
  };
}

/** A runner's own key serves only where it covers all that a transform can read. */
export function transformCacheOf({ check, repeat }: RunRequest, inPlace: boolean, cache: boolean): Job['transformCache'] {
  if (!runnerOf(check.command)?.hasTransformCache || check.command.experiment) return undefined;
  if (cache && !check.suite?.addsInputs && !check.suite?.doubt) return 'plain';
  return cache && inPlace && !repeat ? check.setting : 'none';
}
