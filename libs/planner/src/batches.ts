import { groupBy, type CheckKind, type Mode, type Trial } from '@oguard/model';

/** Trials of one command on one tree, to be run in one process. */
export interface Batch {
  trials: [Trial, ...Trial[]];
  priority: number;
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
};
const RUNNER_START_MS = 1000;
/** The cost of one step further from the change, since a far check is less likely to fail. */
const STEP_MS = 500;
const FIRST_BATCH = 3;
const MOST_FILES = 300;

/** Cheap and near checks go first. A runner's start-up is costly, so batches grow: a small one for a quick answer, then larger ones. */
export function batchTrials(
  trials: Trial[],
  mode: Mode,
  cores: number,
  lastDuration: (checkId: string) => number | undefined,
): Batch[] {
  const costOf = ({ check }: Trial): number => lastDuration(check.id) ?? FIRST_GUESS[check.command.kind];
  const groups = groupBy(trials, ({ check, tree, repeat, urgent, key }) => {
    const shares = check.command.kind === 'test' && check.files.length > 0;
    return JSON.stringify([shares ? check.command.id : key, tree, repeat, urgent, check.builds.map((build) => build.key)]);
  });
  return [...groups.values()].flatMap((group) => {
    const queue = group.toSorted((a, b) => a.check.distance - b.check.distance);
    const { urgent, check } = group[0];
    const batches: Batch[] = [];
    let spent = check.command.kind === 'test' ? RUNNER_START_MS : 0;
    // A final verdict waits for everything, so it splits only to keep two processes busy.
    let size =
      mode === 'fast' && !urgent
        ? FIRST_BATCH
        : Math.max(2 * FIRST_BATCH, Math.ceil(queue.length / (check.sequential || cores > 2 ? 1 : cores)));
    while (queue.length > 0) {
      const taken = queue.splice(0, Math.min(MOST_FILES, queue.length < size * 1.5 ? queue.length : size)) as Batch['trials'];
      spent += taken.reduce((sum, trial) => sum + costOf(trial), 0);
      batches.push({ trials: taken, priority: urgent ? -1 : spent + STEP_MS * taken[0].check.distance });
      if (mode === 'fast') size *= 3;
    }
    return batches;
  });
}
