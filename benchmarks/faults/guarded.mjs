// The guard's copy of a repository, the states from which it is measured, and one timed check.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { commitAll, git } from '../../tools/scratch.mjs';
import { cool, forget, idle, learn, oguard, rulesOf, warmMegabytes } from '../guard.mjs';
import { edit } from '../measuring.mjs';
import { seconds } from '../table.mjs';
import { withEdit } from './cases.mjs';
import { HANG_SECONDS } from './peers.mjs';
import { BUILD, HOME, remember } from './shelves.mjs';
import { copyFolder, copyFor, SUBJECTS } from './subjects.mjs';

const FAST = ['check', '--budget', String(HANG_SECONDS)];
const FINAL = [...FAST, '--mode', 'final'];
/** Line proof runs beside other checks, so taking its time off the total would flatter the guard. It is turned off instead. */
const NO_LINE_PROOF = { OGUARD_PROOF_BUDGET: '0' };
/** A runner ends after five idle minutes, which the peers can take between two cases. */
const WARM_MS = 4 * 60_000;

const ONLY_TESTS = `version: 1
checks:
${['typecheck', 'lint', 'build'].map((kind) => `  ${kind}: { command: 'true', when: ci }\n`).join('')}`;

function leaveOnlyTests(dir) {
  mkdirSync(join(dir, '.oguard'));
  writeFileSync(join(dir, '.oguard/policy.yaml'), ONLY_TESTS);
  commitAll(dir, 'Leave all but the tests to CI');
}

export class Guarded {
  /** What the state was last made ready for. */
  #readyFor;
  #warmedAt = 0;

  /** With `onlyTests`, no compiler can hide that the wrong tests were chosen. Its checks are counted, and not timed. */
  constructor(name, { onlyTests = false } = {}) {
    Object.assign(this, { name, onlyTests });
    this.dir = onlyTests ? copyFor('tests', name, leaveOnlyTests) : copyFor('guard', name);
  }

  /** A fast check after `learn` and one earlier edit, whose runners are still warm. */
  async fast(change) {
    if (!this.onlyTests && Date.now() - this.#warmedAt > WARM_MS) await this.end();
    await this.#prepare('fast', async () => {
      await this.#restoreLearned();
      this.#warmedAt = Date.now();
      await this.withUsualEdit(() => this.#check(FAST));
    });
    return withEdit(this.dir, change, () => this.#check(FAST));
  }

  /** A fast check with no state at all. */
  async first(change) {
    await this.end();
    return withEdit(this.dir, change, () => this.#check(FAST));
  }

  /** A final check after `learn`. No other check has seen the edit, so nothing was done ahead. */
  async final(change) {
    await this.#prepare('final', () => this.#restoreLearned());
    return withEdit(this.dir, change, () => this.#check(FINAL, NO_LINE_PROOF));
  }

  /** The number of test files in fast mode's plan, where no test has ever run. */
  async selected(change) {
    await this.#prepare('plans', () => {});
    const { checks } = (await withEdit(this.dir, change, () => oguard(this.dir, ['plan']))).answer;
    return new Set(checks.filter(({ kind }) => kind === 'test').flatMap(({ files }) => files)).size;
  }

  /** The repository's own harmless edit, which is none of the cases. */
  async withUsualEdit(work) {
    const { file, harmless } = SUBJECTS[this.name];
    edit(this.dir, file, harmless);
    try {
      return await work();
    } finally {
      git(this.dir, 'checkout', '.');
    }
  }

  /** Ends the worker and removes the state. */
  async end() {
    this.#readyFor = undefined;
    await forget(this.dir);
  }

  async #prepare(purpose, makeReady) {
    if (this.#readyFor === purpose) return;
    await this.end();
    await makeReady();
    this.#readyFor = purpose;
  }

  /** `learn` runs once for each build. Its state is put back each time, so that no case meets a result of its own. */
  async #restoreLearned() {
    const state = join(this.dir, '.oguard/state');
    const shelf = join(HOME, 'learned', basename(this.dir));
    if (existsSync(join(shelf, BUILD))) return copyFolder(join(shelf, BUILD), state);
    const time = await learn(this.dir);
    if (!this.onlyTests) remember('learning', this.name, time);
    console.log(`${this.name} oguard learn: ${seconds(time)}`);
    await cool(this.dir);
    rmSync(shelf, { recursive: true, force: true });
    copyFolder(state, join(shelf, BUILD));
  }

  /** The milliseconds of each check that the last verdict ran, to show where the time went. */
  #checksRun() {
    const { checks } = JSON.parse(readFileSync(join(this.dir, '.oguard/state/verdict.json'), 'utf8'));
    return Object.fromEntries(
      checks.filter((each) => !each.cached && each.duration_ms).map((each) => [each.id, each.duration_ms]),
    );
  }

  /** An error of the guard is a result too, so that it is counted and the run goes on. */
  async #check(args, env) {
    try {
      const { seconds: time, answer } = await oguard(this.dir, args, { env });
      const blocks = rulesOf(answer, 'block');
      const ran = this.#checksRun();
      // Work that outlasted the budget would never end.
      if (blocks.length === 0 && !answer.complete) await oguard(this.dir, ['cancel']);
      if (!this.onlyTests) await idle(this.dir);
      const at = answer.violations.find(({ severity }) => severity === 'block')?.file;
      const failedTest = answer.violations.find(({ rule_id }) => rule_id === 'test.failed')?.file;
      return { seconds: time, blocks, at, failedTest, complete: answer.complete, ran, megabytes: warmMegabytes(this.dir) };
    } catch (error) {
      await this.end();
      return { seconds: HANG_SECONDS, blocks: [], complete: false, ran: {}, error: error.message };
    }
  }
}
