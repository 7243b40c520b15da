// One run of one Mocha: which files it loads, whose tests it runs, and what becomes of them.
import fs from 'node:fs';
import { resolve } from 'node:path';
import { ENTER_TEST } from '@oguard/os';
import { note } from '../../../checks/tests/journal.ts';
import type { TestReport } from '../../../checks/tests/report.ts';
import type { Orders } from '../orders.ts';
import { LateErrors } from './late-errors.ts';
import { keepTestsOf, loadFile, now, testsIn, type LoadedFile } from './loading.ts';
import { firstTryOf, Results } from './results.ts';
import type { Follower, Mocha, Runnable, Runner, Suite, Test } from './types.ts';

// Taken now, as a test may change or mock them.
const home = process.cwd();
const { existsSync } = fs;

const absolute = (paths: string[] = []): string[] => paths.map((path) => resolve(home, path));
const tellObserver = (file: string | undefined): void =>
  (Reflect.get(globalThis, ENTER_TEST) as ((file: string | undefined) => void) | undefined)?.(file);

/** Of the files that Mocha found, those to report on. A file that only another config finds is run too. */
export function askedAmong(found: string[], { files }: Orders): string[] {
  if (files.length === 0) return found;
  const asked = absolute(files);
  return [...found.filter((file) => asked.includes(file)), ...asked.filter((file) => !found.includes(file) && existsSync(file))];
}

export class Run {
  /** Some files' tests are left out. */
  isNarrowed = false;
  readonly lateErrors: LateErrors;
  private asked: string[] = [];
  private readonly files = new Map<string, LoadedFile>();
  /** By test, and by suite of the root. */
  private readonly owners = new Map<Test | Suite, LoadedFile>();
  private readonly begun = new Set<Test | Suite>();
  private readonly results: Results;
  private staying: ReadonlySet<Test> = new Set();
  private loading: string | undefined;
  private current: LoadedFile | undefined;
  private test: Test | undefined;
  private since = 0;
  private hasEnded = false;
  /** The process exited outside the files that were asked for. */
  private exitElsewhere: TestReport['errors'][number] | undefined;

  constructor(
    private readonly mocha: Mocha,
    private readonly orders: Orders,
    private readonly follower: Follower,
    lineOf: (test: Test) => number | undefined,
  ) {
    const { options, suite } = mocha;
    const matches = (test: Test): boolean => !options.grep || test.fullTitle().search(options.grep) >= 0 !== !!options.invert;
    this.results = new Results(lineOf, (test) => this.staying.has(test) && !test.isPending() && matches(test));
    this.lateErrors = new LateErrors({
      files: this.files,
      lineOf,
      hasFailed: (test) => this.results.hasFailed(test),
      isLeftToOthers: (file) => Boolean(orders.withWholeSuite) && !this.asked.includes(file),
    });
    // Every test is to have a result, and a short trace has lost its folders.
    suite.bail(false);
    Object.assign(options, { fullTrace: true, dryRun: false });
  }

  /** Files are loaded and run in Mocha's own order. */
  async load(load: () => Promise<void>): Promise<void> {
    const { mocha, orders, follower } = this;
    const found = [...new Set(absolute(mocha.files))];
    this.asked = mocha.isWorker ? found : askedAmong(found, orders);
    const all = [...new Set([...found, ...this.asked])];
    const company = new Set(orders.withWholeSuite ? all : this.asked);
    // What comes after the last file that is asked for cannot act on it, but gives its late errors time to come.
    const last = orders.withWholeSuite === 'to the end' ? all.length : all.findLastIndex((file) => this.asked.includes(file));
    const running = all.filter((file, index) => company.has(file) && index <= last);
    const setup = new Set(absolute([...(orders.setupTests ?? []), ...(mocha.options.file ?? [])]));
    this.isNarrowed = running.length < all.length;

    for (const file of all.filter((each) => company.has(each) || setup.has(each))) {
      const owner = setup.has(file) ? undefined : file;
      this.loading = file;
      note({ started: file });
      tellObserver(file);
      follower.loading?.(owner);
      this.lateErrors.beginPeriod(owner);
      this.files.set(file, await loadFile(mocha, file, load));
      note({ paused: file });
    }
    this.loading = undefined;
    tellObserver(undefined);
    follower.loading?.(undefined);
    this.lateErrors.beginPeriod(undefined);
    mocha.files = running;
    if (orders.files.length > 0)
      keepTestsOf(
        mocha.suite,
        running.map((file) => this.files.get(file)!),
        follower,
      );
  }

  follow(runner: Runner): void {
    const { results, follower, lateErrors } = this;
    const abort = runner.abort.bind(runner);
    // Mocha gives up on a late error in a test that has passed. The other files still need their results.
    runner.abort = (): Runner => runner;
    const endTest = (test: Test): void => {
      if (follower.endTest?.(this.idOf(test), test.titlePath(), results.hasFailed(test))) abort();
    };
    runner.on('start', () => this.begin());
    runner.on('suite', (suite: Suite) => {
      if (this.owners.has(suite)) this.reach(suite, runner);
    });
    runner.on('hook', ({ title, parent }: Runnable) => {
      if (!/^"(before|after) all"/.test(title)) return;
      if (parent?.root) this.moveTo(undefined);
      else follower.beginSharedHook?.();
      lateErrors.beginPeriod(this.current?.file);
    });
    runner.on('test', (test: Test) => {
      this.reach(firstTryOf(test), runner);
      this.test = test;
      lateErrors.beginPeriod(this.current?.file, test);
      follower.beginTest?.(this.idOf(test), test.titlePath());
    });
    runner.on('pass', (test: Test) => results.note(test, 'passed'));
    runner.on('pending', (test: Test) => results.note(test, 'skipped'));
    runner.on('fail', (failed: Runnable, error: unknown) => results.noteFailure(failed, error, this.current?.file, this.test));
    runner.on('retry', endTest);
    runner.on('test end', (test: Test) => {
      note();
      if (test === this.test) endTest(test);
    });
    lateErrors.follow(runner);
    runner.prependListener('end', () => {
      this.moveTo(undefined);
      this.hasEnded = true;
      // The exit code is to say nothing of files that were not asked for.
      if (this.orders.files.length > 0) runner.failures = countFailures(this.report());
    });
  }

  end(): void {
    this.follower.end?.(this.asked, this.mocha);
  }

  /** For a process that exits. The file that it was in fails, and those that it had not finished are left out. */
  noteExit(code: number): void {
    if (this.hasEnded) return;
    this.lateErrors.keepHeld();
    const during = this.loading ?? this.current?.file;
    const what = this.loading
      ? 'as the file loaded'
      : `before ${this.test ? `the test "${this.test.title}"` : 'its tests'} had ended`;
    const error = { message: `The process exited with ${code} ${what}.` };
    const isAsked = during !== undefined && this.asked.includes(during);
    if (isAsked) this.results.noteEarlyEnd(during, error);
    else this.exitElsewhere = { ...error, file: during };
    if (this.loading) this.files.set(this.loading, { file: this.loading, tests: [], suites: [], declared: [], ms: 0 });
    const isOver = (loaded: LoadedFile): boolean => this.staying.size > 0 && this.hasBegunAll(loaded);
    for (const [file, loaded] of this.files) if (file !== during && !isOver(loaded)) this.files.delete(file);
  }

  report(): TestReport {
    const files = this.asked.flatMap((file) => (this.files.has(file) ? this.results.reportOf(this.files.get(file)!) : []));
    // A worker has one file, and its report is joined with those of the others.
    const late = this.lateErrors.errors.map((error) => (this.mocha.isWorker ? { ...error, file: this.asked[0] } : error));
    return { files, errors: this.results.errorsOfRun().concat(late, this.exitElsewhere ?? []), incomplete: !this.hasEnded };
  }

  /** Under `--delay`, suites are declared after their files have loaded. */
  private begin(): void {
    const { suite: root } = this.mocha;
    for (const loaded of this.files.values())
      for (const each of [...loaded.suites, ...loaded.declared]) this.owners.set(each, loaded);
    for (const late of [...root.tests, ...root.suites].filter((each) => !this.owners.has(each))) {
      const loaded = this.files.get(late.file ?? '') ?? [...this.files.values()].at(-1)!;
      const tests = 'suites' in late ? testsIn(late) : [late];
      loaded.declared.push(...tests);
      for (const each of [late, ...tests]) this.owners.set(each, loaded);
    }
    this.staying = new Set(testsIn(root));
  }

  private idOf(test: Test): number {
    return this.current?.declared.indexOf(firstTryOf(test)) ?? -1;
  }

  private reach(item: Test | Suite, runner: Runner): void {
    const loaded = this.owners.get(item) ?? this.current;
    // A suite that bails is to mind only its own file's failures.
    if (loaded !== this.current && this.orders.files.length > 0) runner.failures = 0;
    this.moveTo(loaded);
    this.begun.add(item);
  }

  /** Tests outside any suite run first, so a file may be left and entered again. */
  private hasBegunAll({ tests, suites }: LoadedFile): boolean {
    const last = suites.findLast((suite) => testsIn(suite).length > 0) ?? tests.findLast((test) => !test.isPending());
    return last === undefined || this.begun.has(last);
  }

  private moveTo(next: LoadedFile | undefined): void {
    const { current } = this;
    if (next === current) return;
    if (current) {
      current.ms += now() - this.since;
      const isOver = this.hasBegunAll(current) && this.asked.includes(current.file);
      note(isOver ? { ended: this.results.reportOf(current) } : { paused: current.file });
    }
    [this.current, this.test] = [next, undefined];
    if (next) note({ started: next.file });
    tellObserver(next?.file);
    this.follower.enter?.(next?.file);
    this.since = now();
  }
}

const countFailures = ({ files, errors }: TestReport): number =>
  errors.length + files.filter((file) => file.errors.length > 0 || file.tests.some(({ status }) => status === 'failed')).length;
