import { everyTest } from '@oguard/impact';
import { proposeTests } from '@oguard/javascript';
import { isCi } from '@oguard/os';
import { Gate, Keys, narrowByRecords, suitesOf } from '@oguard/planner';
import { ResultCache, runUntilSettled, whilePresent, type Waiting } from '@oguard/runner';
import type { Presence } from '@oguard/store';
import { unique } from '@oguard/util';
import { inspect } from '../pipeline/inspect.ts';
import type { Repository } from '../repository.ts';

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
  const commands = analysis.model.projects
    .flatMap((project) => project.commands)
    .filter(({ kind, when }) => kind === 'test' && (when !== 'ci' || isCi()));
  const { suites } = await suitesOf(inspection, commands);
  const gate = new Gate(inspection);
  const keys = new Keys(inspection, await gate.heldInputs());
  const planned = proposeTests(everyTest(analysis, suites)).map((proposal) => keys.plan(proposal));
  await gate.hold(planned);
  const able = planned.filter((check) => check.suite?.recorder && !check.obstacle);
  const due = narrowByRecords(inspection, keys, able).checks.flatMap((check) =>
    check.needsRecord || !waiting.cache ? { ...check, needsRecord: true } : [],
  );

  // A stored result says nothing of what ran.
  const resultCache = new ResultCache(repository, 'final', false);
  const ask = (): { checkOutcomes: { pending: boolean; introduced: [] }[] } => ({
    checkOutcomes: due.map((check) => ({
      pending: !resultCache.ask({ check, key: check.key, files: check.files }),
      introduced: [],
    })),
  });
  await runUntilSettled(inspection, resultCache, { ...waiting, cache: false, budgetMs: Infinity }, ask, () => false);
  // The first edit of a file is then as quick to judge as the next.
  const loaded = unique(
    able.flatMap(({ id, setting }) => Object.keys(store.records.execution(id, setting, 'final')?.files ?? {})),
  );
  for (const path of loaded.slice(0, MOST_OUTLINES)) analysis.outlines.of(path, inspection.subject.files.get(path), 'before');
  const missed = due.filter(({ id, setting, key }) => store.records.execution(id, setting, 'final')?.key !== key);
  const whyNot = (key: (typeof due)[0]['key']): string => {
    const result = store.results.get(key);
    return (
      result?.obstacle?.reason ??
      (result?.status === 'failed' ? 'it fails' : 'its runner left no record, or the tree changed meanwhile')
    );
  };
  const unable = planned.filter((check) => !able.includes(check));
  return {
    recorded: due.length - missed.length,
    up_to_date: able.length - due.length,
    failing: due.filter(({ key }) => store.results.get(key)?.status === 'failed').flatMap(({ files }) => files),
    unrecorded: [
      ...new Map(
        unable.map(({ command: { id }, obstacle }) => [
          id,
          { id, reason: obstacle?.reason ?? 'only Jest, and Vitest with each file isolated in Node, can be recorded' },
        ]),
      ).values(),
      ...missed.map(({ id, key }) => ({ id, reason: whyNot(key) })),
    ],
  };
}
