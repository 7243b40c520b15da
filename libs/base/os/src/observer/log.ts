// What the observer writes from inside a command's Node processes, and how it is told to.

import type { Observing } from '@oguard/model';

/** The variable that holds the observer's `Orders`. */
export const ORDERS = 'OGUARD_OBSERVE';

export interface Orders {
  /** The tree that the command runs in. */
  root: string;
  /** The file that every process appends its entries to. */
  log: string;
  runner?: Observing['runner'];
  searches?: Observing['searches'] | undefined;
  /** The files of installed packages are left out. */
  skipsPackages?: boolean;
  /** A second log, for what Jest's transformers read. It is kept with their cache. */
  transformLog?: string | undefined;
  /** Set inside a test file's process, for its threads. */
  test?: string | undefined;
}

/**
 * `load` is a runner's or Node's own read of a module, and `read` is any other. `probe` asks whether a path exists.
 * `write` replaces a file, and `alter` changes it in any other way. `unseen` has a reason in place of a path, and
 * `follows` the test file that ran before in the same process.
 */
export type Access = 'load' | 'read' | 'list' | 'probe' | 'write' | 'alter' | 'package' | 'unseen' | 'follows';

/** One line of the log. Paths are absolute. With no test, it was the runner's doing, and counts for every test. */
export type Entry = [access: Access, path: string, test?: string];

/** A line of the transformers' log: an entry, and the state of its file at that moment. */
export type TransformEntry = [entry: Entry, state: string];

/** A runner finds its tests by listing and reading much that no test uses. Our reporter says when it does. */
export const SEARCHING = Symbol.for('oguard.searching');

/** Names a global function, which a runner that serves several runs calls before each. */
export const NEXT_RUN = Symbol.for('oguard.next-run');

/** Names a global function, which a runner with one process calls with each test file that it enters, and with none as it leaves. */
export const ENTER_TEST = Symbol.for('oguard.enter-test');

export const requireFlag = (script: string): string => `--require ${JSON.stringify(script)}`;

export const stateOf = (stats: { size: number; ctimeMs: number } | undefined): string =>
  stats ? `${stats.size} ${stats.ctimeMs}` : 'missing';
