// Mocha loads this as a `--require`: in its main process, and under `--parallel` in each worker.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TestReport } from '../../../checks/tests/report.ts';
import { ORDERS, UNKNOWN_INSIDES, type Orders } from '../orders.ts';
import { errorOf } from './results.ts';
import { askedAmong, Run } from './run.ts';
import type { Follower, Mocha, MochaClass, Runnable, Runner, Test } from './types.ts';

// Taken now, as a test may mock them.
const { appendFileSync, existsSync, readFileSync, writeFileSync } = fs;
const { parse, stringify } = JSON;
const { setTimeout } = globalThis;
const exit = process.exit.bind(process);
const fromHere = createRequire(resolve('package.json'));

/** A file that was left out may be the one that closes a server. So a run of some files is ended this long after its tests. */
const LINGER_MS = 1000;
const FRAMES_TO_TEST = 8;

/** In a trial of broken code it matters only that some test fails, and soon. */
export function attach(follower: Follower, { isTrial = false } = {}): void {
  const out = process.env.OGUARD_REPORT!;
  const orders = parse(process.env[ORDERS]!) as Orders;
  const found = findMocha();
  if (!found) {
    writeFileSync(out, stringify({ problem: UNKNOWN_INSIDES }));
    return exit(1);
  }
  for (const name of orders.preloads ?? []) fromHere(existsSync(name) || existsSync(`${name}.js`) ? resolve(name) : name);

  const { prototype } = found;
  // oxlint-disable-next-line typescript/unbound-method
  const { loadFilesAsync, run: start } = prototype;
  const lineOf = watchDeclarations(found);
  const runs = new Map<Mocha, Run>();
  // A test may make a Mocha of its own, which is none of our business.
  let hasBegun = false;
  const followed = new WeakMap<Runner, Run>();
  if (!isTrial) divertUncaught(found, followed);

  prototype.loadFilesAsync = function (...given) {
    const load = (): Promise<void> => loadFilesAsync.apply(this, given);
    if (hasBegun && !this.isWorker) return load();
    hasBegun = true;
    const run = new Run(this, orders, follower, lineOf);
    runs.set(this, run);
    if (!this.isWorker) writeAtExit(out, run);
    return run.load(load);
  };

  prototype.run = function (done) {
    const run = runs.get(this);
    if (!run && hasBegun) return start.call(this, done);
    hasBegun = true;
    if (!run) return leadWorkers(this, orders, out, () => start.call(this, done));
    const runner = start.call(this, (failures) => {
      runs.delete(this);
      run.end();
      if (this.isWorker) {
        followed.delete(runner);
        appendFileSync(partsOf(out), `${stringify(run.report())}\n`);
      } else if (run.isNarrowed || isTrial) setTimeout(() => exit(), isTrial ? 0 : LINGER_MS).unref();
      done(failures);
    });
    run.follow(runner);
    followed.set(runner, run);
    return runner;
  };
}

/** The one that is running, wherever it is installed. */
function findMocha(): MochaClass | undefined {
  return Object.entries(fromHere.cache)
    .filter(([path]) => /[\\/]lib[\\/]mocha\.c?js$/.test(path))
    .map(([, module]) => module?.exports as Partial<MochaClass> | undefined)
    .find((each): each is MochaClass => {
      const { loadFilesAsync, parallelMode } = (each?.prototype ?? {}) as Record<string, unknown>;
      return Boolean(loadFilesAsync && parallelMode && each?.Suite);
    });
}

/** Mocha does not keep the line of a test, so the stack is asked as each is declared. */
function watchDeclarations({ Suite: { prototype } }: MochaClass): (test: Test) => number | undefined {
  const lines = new WeakMap<Test, number>();
  // oxlint-disable-next-line typescript/unbound-method
  const { addTest } = prototype;
  prototype.addTest = function (test) {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = FRAMES_TO_TEST;
    const stack = String(new Error().stack);
    Error.stackTraceLimit = limit;
    const names = test.file ? [test.file, pathToFileURL(test.file).href] : [];
    const line = names.map((name) => Number.parseInt(stack.split(`${name}:`)[1] ?? '')).find(Boolean);
    if (line) lines.set(test, line);
    return addTest.call(this, test);
  };
  return (test) => lines.get(test);
}

function divertUncaught({ Runner: { prototype } }: MochaClass, followed: WeakMap<Runner, Run>): void {
  const { _uncaught: handle } = prototype;
  if (!handle) return;
  prototype._uncaught = function (thrown) {
    const giveToMocha = (): void => handle.call(this, thrown);
    const run = followed.get(this);
    if (run) run.lateErrors.take(thrown, this, giveToMocha);
    else giveToMocha();
  };
}

/** A test can still fail after the last one has ended, so the report waits for the exit. */
function writeAtExit(out: string, run: Run): void {
  process.on('exit', (code) => {
    run.noteExit(code);
    writeFileSync(out, stringify(run.report()));
  });
}

const partsOf = (out: string): string => `${out}.parts`;

/** Under `--parallel` the main process loads no test file. It chooses them, and joins what its workers report. */
function leadWorkers(mocha: Mocha, orders: Orders, out: string, start: () => ReturnType<Mocha['run']>): ReturnType<Mocha['run']> {
  const errors: TestReport['errors'] = [];
  mocha.files = askedAmong([...new Set(mocha.files)], orders);
  Object.assign(mocha.options, { bail: false });
  writeFileSync(partsOf(out), '');
  process.on('exit', () => {
    const lines = readFileSync(partsOf(out), 'utf8').split('\n').slice(0, -1);
    const parts = lines.map((line) => parse(line) as TestReport);
    const report: TestReport = {
      files: parts.flatMap(({ files }) => files),
      errors: [...errors, ...parts.flatMap((part) => part.errors)],
    };
    // With nothing to say, the output says more.
    if (report.files.length + report.errors.length > 0) writeFileSync(out, stringify(report));
  });
  // A worker that dies is reported as a failure outside any test.
  return start().on('fail', (failed: Runnable, error: unknown) => {
    if (failed.title.startsWith('Uncaught error outside test suite')) errors.push(errorOf(error));
  });
}
