import type { Key, PlannedCheck } from '@oguard/model';
import { planEveryTest, type PlanInput } from '@oguard/planner';
import { CheckRun, ResultCache, whilePresent, type Waiting } from '@oguard/runner';
import type { Presence, Repository } from '@oguard/store';
import { unique } from '@oguard/util';
import { inspect } from '../../inspection/inspect.ts';

const MOST_OUTLINES = 1000;

export interface Learned {
  /** Test files that were run and recorded now, and those whose record still held. */
  recorded: number;
  up_to_date: number;
  failing: string[];
  unrecorded: { id: string; reason: string }[];
}

/** Runs every test file whose execution record is missing or out of date. */
export function learn(repository: Repository, waiting: Omit<Waiting, 'budgetMs'>): Promise<Learned> {
  return whilePresent(repository.store.dir, { kind: 'check', name: 'learn' }, (presence) =>
    record(repository, { ...waiting, presence }),
  );
}

async function record(repository: Repository, waiting: Omit<Waiting, 'budgetMs'> & { presence: Presence }): Promise<Learned> {
  const { root, store } = repository;
  const inspection = await inspect(repository, { cwd: root, mode: 'final', forReading: true });
  const { analysis } = inspection;
  const { recordable, others } = await planEveryTest(inspection);
  const due = recordable
    .filter(({ needsRecord }) => needsRecord || !waiting.cache)
    .map((check) => ({ ...check, needsRecord: true }));
  await runAfresh(inspection, due, waiting);

  // The first edit of a file is then as quick to judge as the next.
  const loaded = unique(
    recordable.flatMap(({ id, setting }) => Object.keys(store.records.execution(id, setting, 'final')?.files ?? {})),
  );
  for (const path of loaded.slice(0, MOST_OUTLINES))
    analysis.outlines.of(path, inspection.change.subject.files.get(path), 'before');
  const missed = due.filter(({ id, setting, key }) => store.records.execution(id, setting, 'final')?.key !== key);
  const whyNot = (key: Key): string => {
    const result = store.results.get(key);
    return (
      result?.obstacle?.reason ??
      (result?.status === 'failed' ? 'it fails' : 'its runner left no record, or the tree changed meanwhile')
    );
  };
  return {
    recorded: due.length - missed.length,
    up_to_date: recordable.length - due.length,
    failing: due.filter(({ key }) => store.results.get(key)?.status === 'failed').flatMap(({ files }) => files),
    unrecorded: [
      ...new Map(
        others.map(({ command: { id }, obstacle }) => [
          id,
          { id, reason: obstacle?.reason ?? 'only Jest, Mocha, and Vitest with each file isolated in Node, can be recorded' },
        ]),
      ).values(),
      ...missed.map(({ id, key }) => ({ id, reason: whyNot(key) })),
    ],
  };
}

/** Runs past the cache, since a stored result says nothing of what ran. */
async function runAfresh(
  input: PlanInput,
  checks: PlannedCheck[],
  waiting: Omit<Waiting, 'budgetMs'> & { presence: Presence },
): Promise<void> {
  const results = new ResultCache(input.repository, 'final', false);
  const run = new CheckRun(input, results, { ...waiting, cache: false, budgetMs: Infinity });
  const requests = checks.map((check) => ({ check, key: check.key, files: check.files }));
  for (;;) {
    run.collect();
    const lacking = requests.filter((request) => !results.find(request));
    if (!(await run.start(lacking))) return;
    await run.wait(requests.length - lacking.length, requests.length);
  }
}
