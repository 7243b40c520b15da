import type { CheckKind, Mode, RunRequest, TrackRecord } from '@oguard/model';
import { groupBy } from '@oguard/util';

/** Requests of one command on one tree, to be run in one process. */
export interface Batch {
  requests: [RunRequest, ...RunRequest[]];
  priority: number;
  warm: boolean;
}

export interface Batching {
  mode: Mode;
  cores: number;
  trackOf(this: void, checkId: string): TrackRecord;
  isWarm(this: void, request: RunRequest): boolean;
  /** Whether a warm runner may stop at its first failure. */
  isDecisive(this: void, request: RunRequest): boolean;
}

/** Guesses in milliseconds, until a check has run here. For a test, of one file. */
const FIRST_GUESS: Record<CheckKind, number> = {
  test: 300,
  lint: 2500,
  typecheck: 5000,
  build: 5000,
  command: 10_000,
  boundary: 2000,
  metric: 10_000,
  api: 1500,
  coverage: 30_000,
};
/** What loading a test file adds to its tests' own time. */
const LOAD_MS = 400;
/** How many runs the distance from the change weighs as much as. */
const PRIOR_RUNS = 10;
/** A warm test answers within moments, so it goes first. Then comes a warm check of the edited files' types, which others wait for. */
const WARM_LEAD = { test: 100, types: 30 };
const FIRST_BATCH = 3;
const MOST_FILES = 300;
/** In a suite of this size, fast mode confirms the failure of one file before those of the others. */
const LARGE_SUITE = 10;
/** A file that takes this long would keep the answer waiting if it began last. */
const LONG_FILE_MS = 2000;

/** Later than any test. */
const AFTER_TESTS = Number.MAX_SAFE_INTEGER;

/** The likeliest failure for the least time goes first. A runner's start-up is costly, so batches grow: a small one for a quick answer, then larger ones. */
export function batchRequests(requests: RunRequest[], { mode, cores, trackOf, isWarm, isDecisive }: Batching): Batch[] {
  const msPerFailure = new Map(
    requests.map((request) => {
      const { id, command, distance } = request.check;
      const { runs, failures, durationMs = FIRST_GUESS[command.kind] } = trackOf(id);
      const isTest = command.kind === 'test';
      // A final verdict waits for everything, and comes soonest if no long check is left to run alone at the end.
      if (mode === 'final' && !isTest) return [request, AFTER_TESTS - durationMs];
      const prior = (isTest ? 1 : 0.25) / (2 + distance) ** 2;
      // A failure of some tests counts once the whole file has shown it, which takes half of that file's time on average.
      const ms = request.subset ? request.subset.ms + durationMs / 2 : durationMs;
      return [request, (ms + (isTest ? LOAD_MS : 0)) / ((failures + PRIOR_RUNS * prior) / (runs + PRIOR_RUNS))];
    }),
  );
  const groups = groupBy(requests, (request) => {
    const { check, tree, withIgnoredFiles, repeat, urgent, alone, key } = request;
    const shares = check.command.kind === 'test' && check.files.length > 0;
    return JSON.stringify([
      shares ? check.command.id : key,
      check.command.withWholeSuite,
      tree,
      withIgnoredFiles,
      request.hasTodaysCode,
      request.allowsAddedPackages,
      repeat,
      urgent,
      alone,
      isWarm(request),
      check.builds.map((build) => build.key),
    ]);
  });
  return [...groups.values()].flatMap((group) => {
    const queue = group.toSorted((a, b) => msPerFailure.get(a)! - msPerFailure.get(b)!);
    const { urgent, alone, check } = group[0];
    const warm = isWarm(group[0]);
    const leadIfWarm = check.command.kind === 'test' ? WARM_LEAD.test : check.distance === 0 ? WARM_LEAD.types : 1;
    const lead = warm ? leadIfWarm : 1;
    const batches: Batch[] = [];
    // A final verdict waits for everything, so it splits only to keep two processes busy.
    const share = Math.max(
      2 * FIRST_BATCH,
      Math.ceil(queue.length / (alone || check.suite?.sequential || cores > 2 ? 1 : cores)),
    );
    // A warm runner keeps the order, and reports a decisive failure as it happens. Any other waits for the end of its batch.
    const reportsAtOnce = warm && group.filter((request) => !isDecisive(request)).length <= FIRST_BATCH;
    if (reportsAtOnce && cores > 1) startLongestEarly(queue, ({ subset, check: { id } }) => subset?.ms ?? trackOf(id).durationMs);
    const confirmsOneFirst = urgent && mode === 'fast' && (check.suite?.tests.length ?? 0) >= LARGE_SUITE;
    if (confirmsOneFirst && queue.length > 1 && !check.command.withWholeSuite)
      batches.push({ requests: [queue.shift()!], warm, priority: -2 });
    // Files that run along with others would have those run again for each batch.
    let size = reportsAtOnce || check.command.withWholeSuite ? MOST_FILES : mode === 'fast' && !urgent ? FIRST_BATCH : share;
    while (queue.length > 0) {
      const taken = queue.splice(0, Math.min(MOST_FILES, queue.length < size * 1.5 ? queue.length : size)) as Batch['requests'];
      batches.push({ requests: taken, warm, priority: urgent ? -1 : msPerFailure.get(taken[0])! / lead });
      if (mode === 'fast') size *= 3;
    }
    return batches;
  });
}

/** It gets the second worker, while the first goes through the rest in their order. */
function startLongestEarly(queue: RunRequest[], msOf: (request: RunRequest) => number | undefined): void {
  const times = queue.map((request) => msOf(request) ?? 0);
  const longest = times.indexOf(Math.max(...times));
  if (longest > 1 && times[longest]! >= LONG_FILE_MS) queue.splice(1, 0, ...queue.splice(longest, 1));
}
