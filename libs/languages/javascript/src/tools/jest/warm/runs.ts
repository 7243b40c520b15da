import type { WarmRun } from '@oguard/model';
import { NEXT_RUN } from '@oguard/os';
import { AFTER_FAILED_FILE_MS, NO_ANSWER, reply, type Answer } from '../../serve-warm.ts';
import type { FileResult } from '../results.ts';
import { partOfJest, type AllResults, type GlobalConfig, type Test } from './loaded.ts';
import { forgetTransforms, OwnModules } from './memory.ts';
import { Traces } from './traces.ts';

/** More files than this are worth the start of Jest's workers. */
const MOST_IN_BAND = 6;

/** Keeps Jest's config, its map of files and its transformers. Each test file still gets a new environment and new modules. */
export class Runs {
  private readonly ownModules = new OwnModules();

  constructor(
    private readonly globalConfig: GlobalConfig,
    private readonly tests: Test[],
  ) {
    this.ownModules.haveChanged();
  }

  async run({ files, decisive }: WarmRun, cancelled: AbortSignal): Promise<Answer> {
    const chosen = files.map((file) => this.tests.filter(({ path }) => path === file));
    if (this.ownModules.haveChanged() || chosen.some((tests) => tests.length === 0)) return { ...NO_ANSWER, isSpent: true };
    (Reflect.get(globalThis, NEXT_RUN) as (() => void) | undefined)?.();
    await forgetTransforms(chosen.flat());
    const traces = new Traces();

    const watcher = new (partOfJest('jest-watcher').TestWatcher)({ isWatchMode: false });
    let isStopped = false;
    const stop = (): void => {
      isStopped = true;
      void watcher.setState({ interrupted: true });
    };
    cancelled.addEventListener('abort', stop);
    const scheduler = await partOfJest('@jest/core').createTestScheduler({ ...this.globalConfig, nonFlagArgs: files }, {});
    const stopAt = (results: AllResults): void => {
      if (isStopped) return;
      reply({ report: reportOf(results), failed: true, partial: true });
      stop();
    };
    let earlyAnswer: NodeJS.Timeout | undefined;
    scheduler.addReporter({
      onTestFileResult({ path }: Test, result: FileResult, all: AllResults): void {
        const hasFailed = result.numFailingTests > 0 || Boolean(result.testExecError);
        if (!hasFailed || files.length === 1) return;
        if (decisive.includes(path)) stopAt({ ...all, testResults: [result] });
        else earlyAnswer ??= setTimeout(() => stopAt(all), AFTER_FAILED_FILE_MS);
      },
    });
    if (cancelled.aborted) return NO_ANSWER;
    // Jest starts no workers for files that it knows to be quick.
    const duration = files.length <= MOST_IN_BAND ? 1 : undefined;
    const results = await scheduler.scheduleTests(
      chosen.flat().map((test) => ({ ...test, duration })),
      watcher,
    );
    clearTimeout(earlyAnswer);
    const isSpent = this.ownModules.haveChanged() || (await traces.areLeft());
    return { report: isStopped ? undefined : reportOf(results), failed: !results.success, isSpent };
  }
}

/** As `--json` writes it. */
const reportOf = (results: AllResults): string =>
  JSON.stringify(partOfJest('@jest/test-result').formatTestResults(results), (key, value: unknown) =>
    // These hold the values that a matcher was given, which may not be JSON.
    key === 'failureDetails' || key === 'openHandles' ? undefined : value,
  );
