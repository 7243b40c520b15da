// Mocha puts an uncaught error down to whichever test is running. For an error that outlives its own test, that differs
// from run to run. Here it goes to the file that it came from.
import { AsyncResource, executionAsyncId } from 'node:async_hooks';
import { pathToFileURL } from 'node:url';
import type { TestReport } from '../../../checks/tests/report.ts';
import type { LoadedFile } from './loading.ts';
import { errorOf, firstTryOf } from './results.ts';
import type { Runnable, Runner, Test } from './types.ts';

// Taken now, as a test may fake the clock.
const { setTimeout, clearTimeout } = globalThis;
const exit = process.exit.bind(process);

/** A test that is still running this long after an error may be waiting for the code that threw, so it fails with the error. */
const GRACE_MS = 500;

/** A stretch of the run. Node numbers timers, sockets and requests as they are made, so each can be traced to one. */
interface Period {
  firstId: number;
  file: string | undefined;
  test: Test | undefined;
}

/** An error that is either late or the running test's own. */
interface Held {
  late: TestReport['errors'][number] | undefined;
  giveToMocha: () => void;
  timer: NodeJS.Timeout;
}

interface Scene {
  files: ReadonlyMap<string, LoadedFile>;
  lineOf(test: Test): number | undefined;
  hasFailed(test: Test): boolean;
  /** Whether another run answers for this file. */
  isLeftToOthers(file: string): boolean;
}

const linesIn = (stack: string, file: string): number[] =>
  [file, pathToFileURL(file).href].flatMap((name) =>
    stack
      .split(`${name}:`)
      .slice(1)
      .map((rest) => Number.parseInt(rest)),
  );

export class LateErrors {
  private readonly periods: Period[] = [];
  private readonly found = new Map<string, TestReport['errors'][number]>();
  private held: Held[] = [];
  private endedHook: Runnable | undefined;
  private hasEnded = false;

  constructor(private readonly scene: Scene) {}

  get errors(): TestReport['errors'] {
    return [...this.found.values()];
  }

  /** What is started from now on belongs to this file, and to this test of it. */
  beginPeriod(file: string | undefined, test?: Test): void {
    this.periods.push({ firstId: new AsyncResource('Period').asyncId(), file, test });
  }

  follow(runner: Runner): void {
    runner.on('hook', () => (this.endedHook = undefined));
    runner.on('hook end', (hook: Runnable) => (this.endedHook = hook));
    for (const event of ['pass', 'pending', 'hook end', 'fail']) runner.on(event, () => this.keepHeld());
    runner.prependListener('end', () => (this.hasEnded = true));
  }

  take(thrown: unknown, { currentRunnable: current }: Runner, giveToMocha: () => void): void {
    const stack = String((thrown as Partial<Error> | undefined)?.stack);
    // The id is 0 for a rejection, which only its stack can place.
    const id = executionAsyncId();
    const origin = this.periods.findLast(({ firstId }) => firstId <= id);
    const late = this.reportOf(thrown, stack, origin);
    if (this.hasEnded) {
      this.keep(late);
      // Mocha ends the process over it, with a status that must not speak of other files.
      return late ? giveToMocha() : exit();
    }
    // A retry may make up for the error, and `this.skip()` throws something that is none.
    if (!current || current.retries() > 0 || (thrown as object | undefined)?.constructor?.name.startsWith('Pending'))
      return giveToMocha();
    const isOver = current.state !== undefined || current.isPending() || current === this.endedHook;
    const now = this.periods.at(-1)!;
    const isOwn = origin === now || (now.test !== undefined && this.passesThrough(stack, now.test));
    if (isOwn && (!isOver || current.state === 'failed')) return giveToMocha();
    if (isOver) return this.keep(late);
    const timer = setTimeout(() => {
      const [first, ...others] = this.release();
      for (const other of others) this.keep(other.late);
      first?.giveToMocha();
    }, GRACE_MS);
    this.held.push({ late, giveToMocha, timer });
  }

  /** The test has ended without these errors, so they were not its own. */
  keepHeld(): void {
    for (const { late } of this.release()) this.keep(late);
  }

  /** Undefined if it needs no report, as when its test has failed already. */
  private reportOf(thrown: unknown, stack: string, origin: Period | undefined): Held['late'] {
    const { scene } = this;
    const named = [...scene.files.values()].find(({ file, declared }) => declared.length > 0 && linesIn(stack, file).length > 0);
    const file = named?.file ?? origin?.file;
    if (file !== undefined && scene.isLeftToOthers(file)) return undefined;
    if (origin?.test && origin.file === file && scene.hasFailed(origin.test)) return undefined;
    const error = errorOf(thrown);
    return { ...error, message: `${error.message}\nNothing caught it, and no test was waiting for it.`, file };
  }

  /** Whether the stack has a line between this test's first and the next test's. */
  private passesThrough(stack: string, test: Test): boolean {
    const { scene } = this;
    const loaded = scene.files.get(test.file ?? '');
    const first = scene.lineOf(firstTryOf(test));
    if (!loaded || first === undefined) return false;
    const next = Math.min(...loaded.declared.map((each) => scene.lineOf(each) ?? 0).filter((line) => line > first));
    return linesIn(stack, loaded.file).some((line) => first <= line && line < next);
  }

  private release(): Held[] {
    const { held } = this;
    this.held = [];
    for (const { timer } of held) clearTimeout(timer);
    return held;
  }

  private keep(late: Held['late']): void {
    if (late) this.found.set(`${late.file} ${late.message}`, late);
  }
}
