// `nx affected -t test`, `vitest related` and the full suite. They run in a copy of the repository, so that the guard sees no
// Nx files, and Vitest, which runs what failed last time first, learns nothing from the guard's runs.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { commitAll } from '../../tools/scratch.mjs';
import { linkNx, nx, NX_IGNORED } from '../nx.mjs';
import { node, succeeded } from '../processes.mjs';
import { REPOSITORIES } from '../real-code.mjs';

/** Vitest's line for a failed file or test, after the name of the project that Nx may put before it. */
const FAILURE = /^(\S+:)?\s*(❯ \S+\.test\.\w+ +\(|× |FAIL )/m;
/** A suite that hangs has caught its fault. */
const HANG_SECONDS = 300;
const NX_JSON = { analytics: false, targetDefaults: { test: { cache: true, inputs: ['default', '^default'] } } };

/** The test file that failed first, which tells a fault from a test that timed out under load. */
function failedAt(output) {
  const text = stripVTControlCharacters(output);
  const at = text.search(FAILURE);
  return at < 0 ? undefined : /\S+\.test\.\w+/.exec(text.slice(at))?.[0];
}

export class Peers {
  constructor(name, source) {
    this.suites = REPOSITORIES[name].suites;
    this.dir = `${source}-peers`;
    rmSync(this.dir, { recursive: true, force: true });
    cpSync(source, this.dir, { recursive: true, verbatimSymlinks: true });
    linkNx(this.dir);
    writeFileSync(join(this.dir, '.gitignore'), NX_IGNORED);
    writeFileSync(join(this.dir, 'nx.json'), JSON.stringify(NX_JSON));
    if (this.suites.includes('.')) {
      const manifest = join(this.dir, 'package.json');
      writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), nx: {} }));
    }
    commitAll(this.dir, 'Add Nx');
  }

  /** Fills the caches of Nx and Vitest. Says whether the untouched suite passes. */
  async warm() {
    return (await nx(this.dir, ['run-many', '-t', 'test'])).status === 0;
  }

  /** Until the first failure that it prints, or else to its end. */
  async affected(until = FAILURE) {
    const args = ['affected', '-t', 'test', '--base=HEAD', '--output-style=stream'];
    const { seconds, status, stdout, stderr } = await nx(this.dir, args, { until, limit: HANG_SECONDS });
    if (status !== null && !stdout.includes('RUN')) throw new Error(`Nx ran no tests:\n${stdout}${stderr}`);
    return { seconds, failed: status !== 0, at: failedAt(stdout + stderr) };
  }

  /** The same, in the file's own package first and then in those after it, which are the only ones that can import it. */
  related(file, until = FAILURE) {
    const owner = this.suites.findIndex((suite) => suite === '.' || file.startsWith(`${suite}/`));
    return this.#inTurn(this.suites.slice(owner), ['related', '--run', join(this.dir, file)], until);
  }

  /** A failure must show twice, as some of these tests depend on timing. */
  async suiteFails() {
    const fails = async () => (await this.#inTurn(this.suites, ['run'], FAILURE)).failed;
    return (await fails()) && fails();
  }

  /** The number of test files in the suite, and of those that `vitest related` picks for each file. */
  async count(files) {
    const total = { suite: 0, related: Object.fromEntries(files.map((file) => [file, 0])) };
    for (const folder of this.suites) {
      const args = [join(import.meta.dirname, 'related-files.mjs'), this.dir, ...new Set(files)];
      const { stdout } = succeeded(await node(join(this.dir, folder), args));
      const { suite, related } = JSON.parse(stdout.trim().split('\n').at(-1));
      total.suite += suite;
      for (const [file, count] of Object.entries(related)) total.related[file] += count;
    }
    return total;
  }

  async #inTurn(suites, args, until) {
    const vitest = join(this.dir, 'node_modules/vitest/vitest.mjs');
    const total = { seconds: 0, failed: false };
    for (const suite of suites) {
      const { seconds, status, stdout, stderr } = await node(join(this.dir, suite), [vitest, ...args], {
        until,
        limit: HANG_SECONDS,
      });
      total.seconds += seconds;
      total.failed ||= status !== 0;
      total.at ??= failedAt(stdout + stderr);
      if (total.failed && until) break;
    }
    return total;
  }
}
