// As much of Mocha as the plugin uses. It is the same from version 8 to 12.
import type { EventEmitter } from 'node:events';

export interface Runnable {
  /** Undefined for what stands in for an error outside any test. */
  type?: 'test' | 'hook';
  title: string;
  parent?: Suite;
  /** Set once it has ended, but not for a hook that passed. */
  state?: string;
  isPending(): boolean;
  retries(): number;
}

export interface Test extends Runnable {
  parent: Suite;
  file?: string;
  titlePath(): string[];
  fullTitle(): string;
  /** The first try, of which this is a copy. */
  retriedTest(): Test | undefined;
}

export interface Suite {
  root: boolean;
  parent?: Suite;
  file?: string;
  tests: Test[];
  suites: Suite[];
  _onlyTests: Test[];
  _onlySuites: Suite[];
  hasOnly(): boolean;
  filterOnly(): unknown;
  bail(bails: boolean): unknown;
}

export interface Runner extends EventEmitter {
  failures: number;
  currentRunnable?: Runnable;
  abort(): unknown;
}

export interface Mocha {
  files: string[];
  suite: Suite;
  isWorker: boolean;
  options: {
    ui?: string;
    file?: string[];
    grep?: RegExp;
    invert?: boolean;
    fullTrace?: boolean;
    dryRun?: boolean;
    globalSetup?: unknown[];
  };
  ui(name: string | undefined): unknown;
  loadFilesAsync(this: Mocha, ...given: unknown[]): Promise<void>;
  run(this: Mocha, done: (failures: number) => void): Runner;
}

export interface MochaClass {
  prototype: Mocha;
  Runner: { prototype: { _uncaught?: (this: Runner, thrown: unknown) => void } };
  Suite: { prototype: { addTest(this: Suite, test: Test): unknown } };
}

/** What a recorder or an experiment is told of a run. Files are absolute paths, and no file means what serves them all. */
export interface Follower {
  loading?(file: string | undefined): void;
  /** Gives the positions of the tests to run, unless that is all of them. */
  choose?(file: string, tests: string[][]): ReadonlySet<number> | undefined;
  enter?(file: string | undefined): void;
  beginSharedHook?(): void;
  beginTest?(id: number, titles: string[]): void;
  /** True if the run is to stop here. */
  endTest?(id: number, titles: string[], hasFailed: boolean): boolean;
  /** `files` are those that were asked for. */
  end?(files: string[], mocha: Mocha): void;
}
