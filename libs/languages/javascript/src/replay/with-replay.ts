// Adds a replay to an experiment. The trials with nothing broken record the arguments, so it seldom needs a run of its own.
import { maskingIn } from '@oguard/masking';
import type { Experiment, ExperimentReport, Replay, Replayed } from '@oguard/model';
import { conduct, type Limits } from '../experiments/conduct.ts';
import type { RunTrial } from '../experiments/trial.ts';
import { Cell } from './cell.ts';
import { Seeds } from './seeds.ts';

/** The part of the budget that breaking lines leaves to the replay. */
const SHARE = 1 / 3;
/** Test files are run in batches of these sizes, while some changed function has not been called. */
const BATCHES = [3, 9];
/** The cell keeps its own time. This is for one that hangs. */
const LONGEST_SUBJECT_MS = 12_000;
const GRACE_MS = 3000;

export async function conductWithReplay(
  experiment: Experiment,
  replay: Replay,
  runTrial: RunTrial,
  limits: Limits,
  { copy, home }: { copy: string; home: string },
): Promise<ExperimentReport> {
  const { now, budgetMs } = limits;
  const seeds = new Seeds();
  const ran = new Set<string>();
  const run: RunTrial = async (order) => {
    const result = await runTrial(order);
    seeds.add(result.notes);
    for (const file of order.files) ran.add(file);
    return result;
  };
  // It gets ready while the tests run.
  const cell = new Cell(copy);
  try {
    const report = await conduct(experiment, run, { ...limits, budgetMs: budgetMs * (1 - SHARE) });
    const startedAt = now();
    const deadline = startedAt + Math.max(budgetMs * SHARE, budgetMs - report.spentMs);
    for (const size of BATCHES) {
      const files = experiment.files.filter((file) => !ran.has(file)).slice(0, size);
      if (files.length > 0 && lacksCalls(replay, seeds)) await run({ files, programs: [], timeoutMs: (deadline - now()) / 2 });
    }
    const replayed = await search(cell, copy, replay, seeds, maskingIn(home), () => deadline - now());
    const tookMs = Math.round(now() - startedAt);
    return { ...report, replayed, spentMs: report.spentMs + tookMs };
  } finally {
    cell.end();
  }
}

function lacksCalls({ subjects }: Replay, seeds: Seeds): boolean {
  const reached = new Set(subjects.flatMap(({ callable, reaches }) => (seeds.has(callable) ? reaches : [])));
  return subjects.some(({ reaches }) => reaches.some((changed) => !reached.has(changed)));
}

async function search(
  first: Cell,
  copy: string,
  replay: Replay,
  recorded: Seeds,
  mask: (text: string) => string,
  timeLeft: () => number,
): Promise<Replayed[]> {
  const waiting = replay.subjects.filter(({ callable }) => recorded.has(callable));
  const seeds = Object.fromEntries(waiting.map((subject) => [subject.callable, recorded.of(subject, mask)]));
  const results = new Map<number, Replayed>();
  // A function that exhausts the cell's time or memory ends it, and the rest get a new one.
  while (waiting.length > 0 && timeLeft() > 0) {
    const cell = results.size === 0 ? first : new Cell(copy);
    cell.send({ replay: { ...replay, subjects: waiting }, seeds, budgetMs: timeLeft() });
    for (let isAlive = true; isAlive && waiting.length > 0;) {
      const { callable } = waiting.shift()!;
      const reply = await cell.reply<Replayed>(Math.min(LONGEST_SUBJECT_MS, timeLeft() + GRACE_MS));
      results.set(callable, reply ?? { callable, inputs: 0, obstacle: 'limit' });
      isAlive = reply !== undefined;
    }
    cell.end();
  }
  return replay.subjects.map(
    ({ callable }) => results.get(callable) ?? { callable, inputs: 0, obstacle: callable in seeds ? 'no-time' : 'uncalled' },
  );
}
