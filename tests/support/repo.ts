import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesRunning, sendSignal } from '@oguard/os';
import { onTestFinished } from 'vitest';
import { nodeOf } from '../../tools/nodes.mjs';
import { CLI, commitAll, git, linkPackage, linkWorkspaces, makeShop, ROOT } from '../../tools/scratch.mjs';
import { zoneAtNoon } from './clock.ts';

const TZ = zoneAtNoon(Date.now());

// Loaded into every Node process that a test starts, to count launches without making any test file opaque.
// It also gives a type checker its code cache.
const SPY = `try { require('fs').appendFileSync(__dirname + '/launches', process.argv.slice(1).join(' ') + '\\n'); } catch ({ code }) { if (code !== 'EROFS') throw new Error(code); }
if (/\\/tsc(-files\\.mjs)?$/.test(process.argv[1])) require(${JSON.stringify(join(import.meta.dirname, 'typescript-cache.cjs'))}).use();`;

/** A real git repository in a folder with a space in its name, and the built CLI to run in it. */
export class Repo {
  outside = realpathSync(mkdtempSync(join(tmpdir(), 'og-test-')));
  dir = join(this.outside, 'my repo');
  node = process.execPath;
  env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(
        ([name]) =>
          !/^(CI$|GITHUB_(ACTIONS|BASE_REF)$|GITLAB_CI$|CLAUDE|CODEX|OGUARD|NX_|VITEST|NODE_|GIT_|TEST$|npm_(?!config))/.test(
            name,
          ),
      ),
    ),
    // Only what a repository links is to be found, not our own tools.
    PATH: [process.env.OGUARD_TEST_PATH, ...process.env.PATH.split(':')]
      .filter((folder) => folder && !folder.includes('node_modules'))
      .join(':'),
    NODE_OPTIONS: `--require ${join(this.outside, 'spy.cjs')}`,
    TMPDIR: join(this.outside, 'tmp'),
    TZ,
    NX_DAEMON: 'false',
    // Breaking each changed line would double the time of a final check. The tests of line proof turn it on.
    OGUARD_PROOF_BUDGET: '0',
    // A final check in the background after each edit would only slow most tests.
    OGUARD_AHEAD: 'off',
    // Which reused files run again would differ from build to build.
    OGUARD_RERUN_SHARE: '0',
  };

  constructor(whenDone = onTestFinished) {
    for (const folder of [this.dir, this.env.TMPDIR]) mkdirSync(folder);
    writeFileSync(join(this.outside, 'spy.cjs'), SPY);
    whenDone(async () => {
      // A worker that is still at work would write into the folder while it is being removed.
      const workers = this.workers();
      for (const pid of workers) sendSignal(pid, 'SIGTERM');
      if (workers.length > 0) await until(() => this.workers().length === 0);
      rmSync(this.outside, { recursive: true, force: true, maxRetries: 10 });
    });
  }

  /** The process ids of this repository's workers. */
  workers() {
    return processesRunning(`worker.cjs ${this.dir}`, /^/);
  }

  /** `tools` name installed packages: ours, or `toolchain:name` from fixtures/toolchains. */
  static of(files, tools = [], whenDone = onTestFinished) {
    const repo = new this(whenDone).write({ '.gitignore': 'node_modules\ndist\n.nx\n', ...files }).install(...tools);
    repo.git('init', '--quiet', '--initial-branch=main');
    return repo.commit();
  }

  static shop() {
    const repo = new this();
    makeShop(repo.dir);
    return repo;
  }

  install(...tools) {
    linkWorkspaces(this.dir);
    for (const tool of tools) linkPackage(this.dir, toolPath(tool));
    return tools.some((tool) => tool.startsWith('newest:')) ? this.onNode(26) : this;
  }

  /** From now on, the guard and the repository's commands run under that major version of Node. */
  onNode(major) {
    this.node = nodeOf(major);
    this.env.PATH = `${dirname(this.node)}:${this.env.PATH}`;
    return this;
  }

  /** An object is written as JSON, and null removes the file. */
  write(files) {
    for (const [path, content] of Object.entries(files)) {
      const full = join(this.dir, path);
      mkdirSync(dirname(full), { recursive: true });
      if (content === null) rmSync(full, { recursive: true, force: true });
      else
        writeFileSync(full, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2));
    }
    return this;
  }

  read(path) {
    return readFileSync(join(this.dir, path), 'utf8');
  }

  has(path) {
    return existsSync(join(this.dir, path));
  }

  edit(path, before, after) {
    if (!this.read(path).includes(before)) throw new Error(`${path} does not hold ${before}`);
    return this.write({ [path]: this.read(path).replace(before, () => after) });
  }

  append(path, text) {
    return this.write({ [path]: this.read(path) + text });
  }

  git(...args) {
    return git(this.dir, ...args);
  }

  commit() {
    commitAll(this.dir);
    return this;
  }

  start(program, args, { cwd = '.', env = {}, input = false } = {}) {
    const child = spawn(program, args, {
      cwd: join(this.dir, cwd),
      env: { ...this.env, ...env },
      stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    });
    const text = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (text[name] += chunk));
    return { child, ended: once(child, 'close').then(([exit]) => ({ exit, ...text })) };
  }

  sh(line, options = {}) {
    return this.start('sh', ['-c', line], options).ended;
  }

  /** Runs the CLI as a person at a terminal would. Its streams only claim to be one: `inTerminal` has a real one. */
  atTerminal(...args) {
    return this.start(process.execPath, ['--require', join(import.meta.dirname, 'as-terminal.cjs'), CLI, ...args]).ended;
  }

  /** The CLI's `exit` code, `stdout` and `stderr`. A last argument may hold `cwd`, `env` and `node`. */
  cli(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return this.start(options.node ?? this.node, [CLI, ...args], options).ended;
  }

  /**
   * The one JSON document that the CLI printed, with its `exit` code and `stderr`. A verdict is asked for with `--full`,
   * unless the last argument holds `brief`.
   */
  async run(...args) {
    if (['check', 'finish', 'merge'].includes(args[0]) && !args.at(-1)?.brief) args.splice(1, 0, '--full');
    const { exit, stdout, stderr } = await this.cli(...args);
    return { ...JSON.parse(stdout), exit, stderr };
  }

  /** Fast mode, with time enough for a busy machine. */
  fast(...args) {
    return this.run('check', '--budget', '200', ...args);
  }

  final(...args) {
    return this.run('check', '--mode', 'final', ...args);
  }

  /** What the plan would run of one kind: test files, or the ids of other checks. */
  async planned(mode = 'fast', kind = 'test') {
    const plan = await this.run('plan', '--mode', mode);
    if (plan.error) throw new Error(plan.error.message);
    const checks = plan.checks.filter((check) => check.kind === kind);
    return checks.map((check) => (kind === 'test' && check.files[0]) || check.id).toSorted((a, b) => (a < b ? -1 : 1));
  }

  /** The Node processes started since the last call, as their arguments. */
  launches() {
    const path = join(this.outside, 'launches');
    const lines = existsSync(path) ? readFileSync(path, 'utf8').trim().split('\n') : [];
    rmSync(path, { force: true });
    return lines;
  }
}

export function toolPath(tool) {
  const [name, toolchain] = tool.split(':').toReversed();
  return join(ROOT, toolchain ? `fixtures/toolchains/${toolchain}` : '', 'node_modules', name);
}

export const rules = (verdict) => verdict.violations.map(({ severity, rule_id }) => `${severity} ${rule_id}`);

export async function until(condition) {
  while (!(await condition())) await sleep(50);
}

export function isRunning(pid) {
  const status = existsSync(`/proc/${pid}/stat`) ? readFileSync(`/proc/${pid}/stat`, 'utf8') : '';
  try {
    return !/\) Z /.test(status) && process.kill(pid, 0);
  } catch {
    return false;
  }
}
