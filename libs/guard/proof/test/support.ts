// A review with no repository and no runner: a test says what each run gives.
import { blankCommand } from '@oguard/common';
import { reviewResults } from '../src/review.ts';

const NO_BASELINE_TESTS = {
  edited: [],
  deleted: [],
  inline: [],
  displaced: [],
  rewritten: [],
  renamed: [],
  moved: [],
  hollow: [],
  written: [],
};

export const NO_EDITS = {
  sources: [],
  hunks: () => [],
  emptyings: () => ({ functions: [], whole: [] }),
  crutchRemovals: () => [],
  newHelpers: () => ({ texts: [], isComplete: true }),
};

export function plannedCheck(id, kind, { command, ...rest } = {}) {
  return {
    id,
    key: `${id} now`,
    keyAtBaseline: `${id} then`,
    setting: `setting of ${id}`,
    command: { ...blankCommand(id, kind, { name: 'app', root: '.' }, id, 'a test'), ...command },
    files: [],
    covers: ['src/add.js'],
    distance: 1,
    footprint: { files: ['src/add.js'] },
    builds: [],
    ...rest,
  };
}

/** The check of one test file, which imports `src/add.js`. */
export const testFile = (file, rest = {}) =>
  plannedCheck(`test:${file}`, 'test', {
    command: { id: 'test:app', tool: 'node-test' },
    files: [file],
    footprint: { files: [file, 'src/add.js'] },
    ...rest,
  });

export const changed = (path, rest = {}) => ({
  path,
  status: 'modified',
  role: /\.test\./.test(path) ? 'test' : 'source',
  line: 1,
  added: [[1, 1]],
  newExports: [],
  ...rest,
});

export const added = (path, rest = {}) => changed(path, { status: 'added', ...rest });

export const criterion = (statement, ...require) => ({ id: statement, statement, require });

/** The result of a test file, from each test's title and its outcome: `passed`, `skipped`, or the message of its failure. */
export function ran(outcomes) {
  const entries = Object.entries<string>(outcomes);
  const statusOf = (outcome) => (outcome === 'passed' || outcome === 'skipped' ? outcome : 'failed');
  const failures = entries
    .filter(([, outcome]) => statusOf(outcome) === 'failed')
    .map(([title, message]) => ({ level: 'test', title, message, line: 3 }));
  return {
    status: failures.length > 0 ? 'failed' : 'passed',
    tests: entries.map(([title, outcome]) => ({ path: [title], status: statusOf(outcome), line: 3 })),
    failures,
  };
}

export const PASSED = { status: 'passed', tests: [], failures: [] };

/** A run that fails outside any test. */
export const failedWith = (message, level = 'output') => ({ status: 'failed', tests: [], failures: [{ level, message }] });

/**
 * A change, and the results known of it so far. A run's `tree` is `worktree`, `subject` (a copy of it), `baseline`,
 * `baseline with new tests` or `subject with old tests`.
 */
export class Scenario {
  /** Every run that was made, in order. */
  readonly runs = [];
  private readonly results = new Map();
  private readonly input;

  constructor({ mode = 'final', contract = {}, checks, files = [changed('src/add.js')], plan = {}, change = {}, trees = {} }) {
    const isNew = (path) => files.some((file) => file.path === path && (file.status === 'added' || file.from));
    this.input = {
      mode,
      contract: { kind: 'discovery', goal: '', acceptance: [], invariants: [], ...contract },
      plan: {
        checks,
        metrics: [],
        deletedTests: [],
        baselineChecks: [],
        settledBoundaries: { changes: [], unknowns: [] },
        postponed: new Map(),
        referenced: new Map(),
        sideSuites: [],
        experiments: () => undefined,
        ...plan,
      },
      change: {
        files,
        testSide: new Set(files.filter(({ role }) => role === 'test').map(({ path }) => path)),
        shortcuts: [],
        read: () => '',
        baselineHas: (path) => !isNew(path),
        mayHaveLostRows: () => false,
        testsUsingNewExports: () => [],
        isTypeTest: () => false,
        writtenSkips: () => [],
        unreported: () => [],
        harnessOf: () => [],
        testsIn: () => [],
        edits: NO_EDITS,
        ...change,
        baselineTests: { ...NO_BASELINE_TESTS, ...change.baselineTests },
      },
      trees: {
        subject: 'subject',
        subjectIsCopied: false,
        baseline: 'baseline',
        baselineWith(paths) {
          if (files.every(({ path }) => paths.includes(path))) return 'subject';
          return paths.length > 0 ? 'baseline with new tests' : 'baseline';
        },
        subjectWithOld: (paths) => (paths.length > 0 ? 'subject with old tests' : 'subject'),
        rewritten: (tree) => tree,
        ignoredFiles: () => [],
        ...trees,
      },
    };
  }

  /** Puts a result on record, as an earlier check would have. */
  remember(key, result) {
    const reuse = result.status === 'passed' ? 'always' : 'fast';
    this.results.set(key, { built: [], reuse, durationMs: 10, finishedAt: this.results.size, ...result });
    return this;
  }

  review() {
    return reviewResults(this.input, { find: ({ key }) => this.results.get(key), peek: (key) => this.results.get(key) });
  }

  /** Runs what the review lacks, once. A run for which `runner` gives nothing has not finished. */
  step(runner) {
    for (const request of this.review().lacking) {
      const run = { ...request, tree: request.tree ?? 'worktree' };
      const result = runner(run);
      if (!result) continue;
      this.runs.push(run);
      this.remember(request.key, result);
    }
    return this;
  }

  /** The review if each run ended the moment that it is asked for, so that none is asked for in vain. */
  reviewAtOnce(runner) {
    const find = (request) => {
      if (!this.results.has(request.key)) this.remember(request.key, runner({ ...request, tree: request.tree ?? 'worktree' }));
      return this.results.get(request.key);
    };
    return reviewResults(this.input, { find, peek: (key) => this.results.get(key) }).review;
  }

  /** The review once it lacks nothing. */
  settle(runner) {
    for (let round = 0; round < 50; round++) {
      const { review, lacking } = this.review();
      if (lacking.length === 0) return review;
      this.step(runner);
    }
    throw new Error('The review never has enough.');
  }
}

/** A runner with one result for the old code, and one for the new. */
export const bySide =
  (before, now) =>
  ({ tree }) =>
    tree.startsWith('baseline') ? before : now;
