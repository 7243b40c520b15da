// Runs one input on one version, within a limit of time, and notes all that a caller could see.
import { types } from 'node:util';
import { Script } from 'node:vm';
import type { Difference, Incomparable, Step, Value } from '@oguard/model';
import { allIn, isTagged } from '../values/parts.ts';
import { Builder, takeStep, type Side } from './build.ts';
import { entered } from './loader.ts';
import { quit, spoil, takeSpoiled } from './lock.ts';
import { enter, fireNextTimer, isAccident, isWordedByEngine, realImmediate, realNow, realTimeout, type World } from './world.ts';

export interface Observation extends Pick<Difference, 'what' | 'step' | 'index'> {
  value: Value;
}

export interface Outcome {
  /** The results in the order of the steps, then the effects. */
  observed: Observation[];
  isAsync: boolean;
  /** The changed functions that it got to. */
  entered: number[];
  /** Set if it is no evidence. */
  spoiled?: Incomparable | undefined;
}

type Settled = { value: unknown } | { error: unknown };

const MOST_TIMERS = 200;
const MOST_YIELDS = 200;
const MOST_MEMORY = 2 ** 30;

const trampoline = new Script('globalThis.__ogTask()');

/** Even a loop that never yields is ended. */
function within<T>(timeout: number, task: () => T): T {
  Reflect.set(globalThis, '__ogTask', task);
  return trampoline.runInThisContext({ timeout }) as T;
}

function thrownValue(error: unknown, builder: Builder): Value {
  if (!(error instanceof Error))
    return { is: 'thrown', name: '', message: JSON.stringify(builder.snapshot(error)), isAccident: false };
  return {
    is: 'thrown',
    name: error.name,
    message: isWordedByEngine(error) ? undefined : error.message,
    isAccident: isAccident(error),
  };
}

const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  types.isPromise(value) || (!types.isProxy(value) && typeof (value as PromiseLike<unknown> | undefined)?.then === 'function');

/** It yields each promise that it must wait for, and gets back its value. A generator's items stand for it. */
function* resultOf(given: unknown): Generator<PromiseLike<unknown>, unknown, unknown> {
  const value = isThenable(given) ? yield given : given;
  if (!types.isGeneratorObject(value)) return value;
  const items: unknown[] = [];
  while (items.length < MOST_YIELDS) {
    const next: unknown = value.next();
    const item = (isThenable(next) ? yield next : next) as IteratorResult<unknown>;
    if (item.done) break;
    items.push(item.value);
  }
  return items;
}

function* scene(
  side: Side,
  callable: number,
  steps: Step[],
  observed: Observation[],
): Generator<PromiseLike<unknown>, void, unknown> {
  const builder = new Builder(side);
  const args = steps.map((step) => step.args?.map(builder.build));
  let holder: unknown;
  for (const [index, step] of steps.entries()) {
    let value: Value;
    try {
      const result = yield* resultOf(takeStep(side, callable, index === 0, holder, step, args[index]));
      if (index === 0) holder = result;
      value = builder.snapshot(result);
    } catch (error) {
      value = thrownValue(error, builder);
    }
    // Markup that is split into components in another way is the same to the user.
    if (allIn(value).some((each) => isTagged(each, 'object') && each.fields[0]?.[0] === '$$typeof')) spoil('renders');
    observed.push({ what: 'result', step: index, index: 0, value });
    if (index === 0 && isTagged(value, 'thrown')) break;
  }
  for (const [step, list = []] of args.entries())
    for (const [index, each] of list.entries()) observed.push({ what: 'argument', step, index, value: builder.snapshot(each) });
  for (const [index, calls] of builder.heard.entries()) observed.push({ what: 'listener', step: 0, index, value: [...calls] });
  if (steps.length > 1) observed.push({ what: 'state', step: 0, index: 0, value: builder.snapshot(holder) });
}

async function settle(promise: PromiseLike<unknown>, timeoutMs: number): Promise<Settled> {
  let settled: Settled | undefined;
  promise.then(
    (value) => (settled = { value }),
    (error: unknown) => (settled = { error }),
  );
  const deadline = realNow() + timeoutMs;
  for (let turn = 0; turn < MOST_TIMERS && realNow() < deadline; turn++) {
    await new Promise((resolve) => realImmediate(resolve));
    if (settled) return settled;
    if (!within(timeoutMs, fireNextTimer)) await new Promise((resolve) => realTimeout(resolve, 1));
  }
  return spoil('limit');
}

export async function play(side: Side, callable: number, steps: Step[], world: World, timeoutMs: number): Promise<Outcome> {
  const outcome: Outcome = { observed: [], isAsync: false, entered: [] };
  const running = scene(side, callable, steps, outcome.observed);
  enter(world);
  takeSpoiled();
  entered.clear();
  try {
    for (let next = within(timeoutMs, () => running.next()); !next.done;) {
      outcome.isAsync = true;
      const settled = await settle(next.value, timeoutMs);
      next = within(timeoutMs, () => ('value' in settled ? running.next(settled.value) : running.throw(settled.error)));
    }
  } catch (error) {
    const isLate = (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    outcome.spoiled = isLate ? 'limit' : 'unbuildable';
  }
  // The limit on the heap does not cover buffers.
  if (process.memoryUsage.rss() > MOST_MEMORY) quit();
  return { ...outcome, entered: [...entered], spoiled: takeSpoiled() ?? outcome.spoiled };
}
