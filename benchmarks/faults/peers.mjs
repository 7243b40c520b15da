// The tools that the guard is compared with, and the full suite. They run in copies of their own, so that the guard sees no Nx
// files, and a runner that starts with what failed last time learns nothing from the guard's runs.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { commitAll, git } from '../../tools/scratch.mjs';
import { linkNx, nx, NX_IGNORED } from '../nx.mjs';
import { node, succeeded } from '../processes.mjs';
import { digest } from '../truth/cache.mjs';
import { withEdit, withEdits } from './cases.mjs';
import { ANY_BUILD, HOME, kept, recall, remember } from './shelves.mjs';
import { copyFolder, copyFor, SUBJECTS } from './subjects.mjs';

/** A runner's line for a failed file or test, after the name of the project that Nx may put before it. */
const FAILURE = /^(\S+:)?\s*(❯ \S+\.test\.\w+ +\(|× |FAIL )/m;
const TEST_FILE = /\S+\.(test|spec)\.\w+/;
/** A suite that hangs has caught its fault. */
export const HANG_SECONDS = 240;
const TARGETS = ['test', 'typecheck', 'lint', 'build'];
const NX_JSON = {
  analytics: false,
  targetDefaults: Object.fromEntries(TARGETS.map((name) => [name, { cache: true, inputs: ['default', '^default'] }])),
};
const VITEST_5 = ['vitest@5.1.2', 'vite@8.4.6'];
const VITEST = 'node_modules/vitest/vitest.mjs';
const JEST = ['--experimental-vm-modules', 'node_modules/jest/bin/jest.js'];
const SINCE_LAST_RUN = ['run', '--since-last-run', '--passWithNoTests', '--reporter=default'];
/** Where Vitest keeps its results, and what each test file loaded. */
const RECORDS = 'node_modules/.vite';

/** The test file that failed first, which tells a fault from a test that timed out under load. */
function failedAt({ stdout, stderr }) {
  const text = stripVTControlCharacters(stdout + stderr);
  const at = text.search(FAILURE);
  return at < 0 ? undefined : TEST_FILE.exec(text.slice(at))?.[0];
}

function addNx(dir, suites) {
  linkNx(dir);
  appendFileSync(join(dir, '.gitignore'), NX_IGNORED);
  writeFileSync(join(dir, 'nx.json'), JSON.stringify(NX_JSON));
  if (suites.includes('.')) {
    const manifest = join(dir, 'package.json');
    writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), nx: {} }));
  }
  commitAll(dir, 'Add Nx');
}

function addVitest5(dir) {
  const flags = ['--save-dev', '--save-exact', '--legacy-peer-deps', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync('npm', ['install', ...flags, ...VITEST_5], { cwd: dir, stdio: 'pipe' });
  // With no tsconfig, Vite 8 has a field without a value hide the inherited one, which breaks Query.
  const tsconfig = join(dir, 'tsconfig.json');
  if (!existsSync(tsconfig)) writeFileSync(tsconfig, JSON.stringify({ compilerOptions: { useDefineForClassFields: false } }));
  commitAll(dir, 'Use Vitest 5');
}

export class Peers {
  #daemon = false;

  /** Makes the copies, which needs the network the first time. */
  constructor(name) {
    const { suites, runner } = SUBJECTS[name];
    Object.assign(this, { name, suites, runner });
    this.dir = copyFor('peers', name, (dir) => addNx(dir, suites));
    if (runner === 'vitest') this.newerDir = copyFor('vitest5', name, addVitest5);
  }

  /** `related`, or Jest's `--findRelatedTests`. A fault is timed to the first failure that is printed. */
  async related(change, limit) {
    await this.#warm();
    const path = join(this.dir, change.file);
    const args = this.runner === 'jest' ? ['--findRelatedTests', path, '--passWithNoTests'] : ['related', '--run', path];
    return withEdit(this.dir, change, () => this.#inTurn(this.dir, this.#suitesFrom(change), () => args, change.kind, limit));
  }

  /** Vitest 5's `--since-last-run`, as if its last run had been a whole one, just before the edit. */
  async since(change) {
    const { failing } = await this.#primeVitest5();
    for (const suite of this.suites) copyFolder(this.#savedRecords(suite), join(this.newerDir, suite, RECORDS));
    // It goes by the files' times, so an earlier edit that was undone must not look new.
    for (const file of git(this.newerDir, 'ls-files').split('\n')) utimesSync(join(this.newerDir, file), 1, 1);
    const args = (suite) => [...SINCE_LAST_RUN, ...failing[suite].flatMap((file) => ['--exclude', file])];
    const time = () => this.#inTurn(this.newerDir, this.#suitesFrom(change), args, change.kind);
    return withEdit(this.newerDir, change, time);
  }

  nx(change) {
    return this.#affected(change, ['test']);
  }

  nxAll(change) {
    return this.#affected(change, TARGETS);
  }

  /**
   * Whether the suite fails, which is kept for good. A failure must show twice, as some of these tests depend on timing. `blamed`
   * is a test file that failed under the guard, and `seen` one that failed under `related`.
   */
  catches(fault, blamed, seen) {
    const judge = async () => {
      if (blamed && (blamed === seen || (await this.#failsAlone(blamed)))) return { caught: true, at: blamed };
      const stem = basename(fault.file).split('.')[0];
      const namesakes = git(this.dir, 'ls-files', `*/${stem}.test.*`, `*/${stem}.spec.*`).split('\n');
      for (const file of namesakes.filter(Boolean))
        if ((await this.#failsAlone(file)) && (await this.#failsAlone(file))) return { caught: true, at: file };
      const wholeSuite = () => this.#inTurn(this.dir, this.#suitesFrom(fault), () => this.#runArgs(), 'fault');
      const { failed, at, hung } = await wholeSuite();
      const caught = hung || (failed && ((at && (await this.#failsAlone(at))) || (await wholeSuite()).failed));
      return { caught, at };
    };
    return kept('suite', fault.id, () => withEdit(this.dir, fault, judge), ANY_BUILD);
  }

  /** Whether the suite passes with all of these faults at once. */
  async passesWith(faults) {
    const run = () => this.#inTurn(this.dir, this.suites, () => this.#runArgs(), 'fault');
    return !(await withEdits(this.dir, faults, run)).failed;
  }

  /** Keeps, for each file, the number of test files that `related` picks and the number in the suite. */
  async count(files) {
    const key = (file) => digest(this.name, file);
    const lacking = [...new Set(files)].filter((file) => !recall('counts', key(file), ANY_BUILD));
    if (lacking.length > 0) {
      const { suite, related } = await (this.runner === 'jest' ? this.#countInJest(lacking) : this.#countInVitest(lacking));
      for (const file of lacking) remember('counts', key(file), { suite, related: related[file] }, ANY_BUILD);
    }
    return (file) => recall('counts', key(file), ANY_BUILD);
  }

  /** Nx's daemon wakes at every edit of its copy, so it runs only while it is needed. */
  async stopDaemon() {
    if (this.#daemon) await nx(this.dir, ['daemon', '--stop']);
    this.#daemon = false;
  }

  /** On its own, so that it descends from no command that is stopped half-way. */
  async #startDaemon() {
    if (this.#daemon) return;
    this.#daemon = true;
    await nx(this.dir, ['daemon', '--start']);
    await nx(this.dir, ['show', 'projects']);
  }

  /** Fills the caches of Nx, the runner and the compiler, once for each copy. */
  #warm() {
    const runAll = async () => {
      await this.#startDaemon();
      const { status, seconds } = await nx(this.dir, ['run-many', '-t', ...TARGETS]);
      await this.stopDaemon();
      console.log(`${this.name}: the untouched repository ${status === 0 ? 'passes' : 'FAILS, so a test may be flaky'}`);
      return { seconds };
    };
    return kept('primed', `${this.name}-peers`, runAll, ANY_BUILD);
  }

  /** The first run with the flag runs every file and records what it loads. Files that fail under Vitest 5 are left out later. */
  #primeVitest5() {
    const runAll = async () => {
      const failing = {};
      for (const suite of this.suites) {
        const folder = join(this.newerDir, suite);
        const report = join(HOME, 'vitest5-report.json');
        const args = [join(this.newerDir, VITEST), ...SINCE_LAST_RUN, '--reporter=json', `--outputFile.json=${report}`];
        writeFileSync(report, '');
        const result = await node(folder, args);
        if (!existsSync(join(folder, RECORDS))) throw new Error(`Vitest 5 recorded nothing:\n${result.stdout}${result.stderr}`);
        const files = JSON.parse(readFileSync(report, 'utf8')).testResults;
        failing[suite] = files.filter(({ status }) => status === 'failed').map(({ name }) => relative(folder, name));
        console.log(`${this.name} ${suite}: ${failing[suite].length} of ${files.length} test files fail under Vitest 5`);
        copyFolder(join(folder, RECORDS), this.#savedRecords(suite));
      }
      return { failing };
    };
    return kept('primed', `${this.name}-vitest5`, runAll, ANY_BUILD);
  }

  #savedRecords(suite) {
    return join(HOME, 'vitest5-records', digest(this.name, suite));
  }

  async #affected(change, targets) {
    await this.#warm();
    await this.#startDaemon();
    // Its cache may hold this very edit, from an earlier run.
    const args = ['affected', '-t', ...targets, '--base=HEAD', '--output-style=stream', '--skip-nx-cache'];
    const until = change.kind === 'fault' ? FAILURE : undefined;
    const result = await withEdit(this.dir, change, () => nx(this.dir, args, { until, limit: HANG_SECONDS }));
    const { seconds, status, stdout, stderr } = result;
    if (status !== null && !/RUN|Test Suites:/.test(stdout + stderr)) throw new Error(`Nx ran no tests:\n${stdout}${stderr}`);
    return { seconds, failed: status !== 0, at: failedAt(result) };
  }

  /** The file's own package and those after it, which are the only ones that can import it. */
  #suitesFrom({ file }) {
    return this.suites.slice(this.suites.findIndex((suite) => suite === '.' || file.startsWith(`${suite}/`)));
  }

  /** These runs are not timed, and one failure is all that they look for. */
  #runArgs(...files) {
    return this.runner === 'jest' ? files : ['run', '--bail=1', ...files];
  }

  async #failsAlone(file) {
    const [suite] = this.#suitesFrom({ file });
    const { failed, at, hung } = await this.#inTurn(this.dir, [suite], () => this.#runArgs(relative(suite, file)), 'fault');
    // A runner also fails where it finds no such test.
    return failed && (hung || at !== undefined);
  }

  /** `limit` is in seconds, for all the suites together. */
  async #inTurn(dir, suites, argsFor, kind, limit = HANG_SECONDS) {
    const program = this.runner === 'jest' ? JEST : [join(dir, VITEST)];
    const until = kind === 'fault' ? FAILURE : undefined;
    const total = { seconds: 0, failed: false, hung: false };
    for (const suite of suites) {
      const result = await node(join(dir, suite), [...program, ...argsFor(suite)], { until, limit: limit - total.seconds });
      const at = failedAt(result);
      total.seconds += result.seconds;
      total.failed ||= result.status !== 0;
      total.hung ||= result.status === null && !result.matched;
      total.at ??= at && join(suite, at);
      if (total.hung || total.seconds >= limit || (total.failed && until)) break;
    }
    return total;
  }

  async #countInVitest(files) {
    const total = { suite: 0, related: Object.fromEntries(files.map((file) => [file, 0])) };
    for (const folder of this.suites) {
      const args = [join(import.meta.dirname, 'related-files.mjs'), this.dir, ...files];
      const { stdout } = succeeded(await node(join(this.dir, folder), args));
      const { suite, related } = JSON.parse(stdout.trim().split('\n').at(-1));
      total.suite += suite;
      for (const [file, count] of Object.entries(related)) total.related[file] += count;
    }
    return total;
  }

  async #countInJest(files) {
    const listed = async (...args) =>
      JSON.parse(succeeded(await node(this.dir, [...JEST, '--listTests', '--json', ...args])).stdout).length;
    const related = {};
    for (const file of files) related[file] = await listed('--findRelatedTests', file);
    return { suite: await listed(), related };
  }
}
