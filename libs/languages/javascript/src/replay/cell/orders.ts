// Carries out an order inside the cell.
import { join } from 'node:path';
import type { Address, Callable, Replayed, ReplaySubject } from '@oguard/model';
import { getOrInsert, memoize, unique } from '@oguard/util';
import type { Repeated, RepeatOrder, SearchOrder } from '../cell.ts';
import { firstDifference } from '../values/differ.ts';
import { partAt } from '../values/parts.ts';
import type { Side } from './build.ts';
import { Signatures } from './domain.ts';
import { Files } from './files.ts';
import { observedAt, withCommonArguments } from './judge.ts';
import { Loader, whileLoading } from './loader.ts';
import { takeSpoiled } from './lock.ts';
import { play } from './play.ts';
import { Searcher, type Search } from './search.ts';
import { enter, realNow } from './world.ts';

const LONGEST_SEARCH_MS = 4000;
/** Many subjects turn out to be needless, so the time is not split among more than these. */
const LIKELY_SUBJECTS = 8;
const ENOUGH_CALLERS = 4;
const REPEAT_MS = 10_000;

/** It throws if the subject's module cannot be loaded. */
function sideOf(files: Files, callables: Record<number, Callable>, subject: number, addressOf: (id: number) => Address): Side {
  const loader = new Loader(files, Object.keys(callables).map(Number).map(addressOf));
  const side = memoize((id: number) => ({ ...loader.find(addressOf(id)), isClass: callables[id]!.isClass }));
  enter({ era: 0 });
  if (typeof side(subject).target !== 'function') throw new Error('It is no function.');
  return side;
}

export async function* searchAll(root: string, { replay, seeds, budgetMs }: SearchOrder): AsyncGenerator<Replayed> {
  const { callables, subjects, aliases, reshaped } = replay;
  const deadline = realNow() + budgetMs;
  const [before, now] = [new Files(root, { ...replay.now, ...replay.before }, aliases), new Files(root, replay.now, aliases)];
  const marked = new Files(root, { ...replay.now, ...replay.marked }, aliases);
  const known = new Map<string, ReturnType<Signatures['of']>>();
  let signatures: Signatures | undefined;
  const parametersOf: Search['parametersOf'] = (callable, step) =>
    getOrInsert(known, `${callables.indexOf(callable)} ${step}`, () =>
      whileLoading(() => (signatures ??= new Signatures(now, callables)).of(callable, step)),
    );
  const oldAddress = (id: number): Address => subjects.find(({ callable }) => callable === id)?.before ?? callables[id]!.address;

  async function compare(subject: ReplaySubject, shareMs: number): Promise<Omit<Replayed, 'callable'>> {
    const { callable } = subject;
    const load: Search['load'] = () => ({
      before: sideOf(before, callables, callable, oldAddress),
      now: sideOf(marked, callables, callable, (id) => callables[id]!.address),
    });
    const tests = unique(seeds[callable]!.map(({ testFile }) => join(root, testFile)))
      .map(now.readFile)
      .join('\n');
    const isRead = memoize((field: string) => tests.includes(`.${field}`) || tests.includes(`${field}:`));
    const search: Search = { subject, callables, parametersOf, load, leniency: { reshaped, isRead }, deadline };
    try {
      const searcher = new Searcher(search);
      parametersOf(callables[callable]!, undefined);
      search.deadline = Math.min(deadline, realNow() + shareMs);
      return await searcher.compare(seeds[callable]!);
    } catch (error) {
      if (process.env.OGUARD_DEBUG) console.error(error);
      return { inputs: 0, obstacle: takeSpoiled() ?? 'unloadable' };
    }
  }

  // By changed function: through how many callers it has been compared. As itself it counts for enough.
  const times = new Map<number, number>();
  for (const [index, subject] of subjects.entries()) {
    const { callable, reaches, own, passedOn } = subject;
    const shareMs = Math.min(LONGEST_SEARCH_MS, (deadline - realNow()) / Math.min(subjects.length - index, LIKELY_SUBJECTS));
    const isNeeded = reaches.some((each) => (times.get(each) ?? 0) < ENOUGH_CALLERS);
    if (!isNeeded || shareMs <= 0) {
      yield { callable, inputs: 0, obstacle: isNeeded ? 'no-time' : 'needless' };
      continue;
    }
    const found = await compare(subject, shareMs);
    const entered = found.entered && reaches.filter((each) => found.entered!.includes(each) || replay.unmarked.includes(each));
    for (const each of passedOn ? [] : (entered ?? []))
      times.set(each, (times.get(each) ?? 0) + (own.includes(each) ? ENOUGH_CALLERS : 1));
    yield { ...found, callable, entered };
  }
}

export async function repeat(root: string, { callables, subject, aliases, steps, difference }: RepeatOrder): Promise<Repeated> {
  let side: Side;
  try {
    side = sideOf(new Files(root, {}, aliases), callables, subject, (id) => callables[id]!.address);
  } catch {
    return { obstacle: takeSpoiled() ?? 'unloadable' };
  }
  const outcome = await play(side, subject, steps, { era: 0 }, REPEAT_MS);
  const whole = observedAt(outcome, difference);
  if (outcome.spoiled || whole === undefined) return { obstacle: outcome.spoiled ?? 'unbuildable' };
  const part = difference.keys.reduce(partAt, whole);
  const isAllCalls = difference.what === 'listener' && difference.keys.length === 0;
  const value = isAllCalls ? withCommonArguments(difference.before, part)[1] : part;
  return { value, isAsBefore: !firstDifference(difference.before, value, { reshaped: [], isRead: () => true }) };
}
