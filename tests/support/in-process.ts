// The built CLI, its worker and its executor in the test's own process, with real git, SQLite and tools.
import childProcess from 'node:child_process';
import { EventEmitter } from 'node:events';
import fs, { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../tools/scratch.mjs';
import { PretendProcess } from './pretend-process.ts';
import { Repo } from './repo.ts';

/**
 * A `Repo` whose commands start no CLI, worker or Nx task, and so take less than half the time. Nothing outlives a command,
 * and commands take turns. Use `Repo` for work in the background, warm runners, signals and Nx's cache of tasks.
 */
export class InProcessRepo extends Repo {
  async cli(...args) {
    if (this.node !== process.execPath || args.at(-1)?.node) return super.cli(...args);
    const { cwd = '.', env = {} } = typeof args.at(-1) === 'object' ? args.pop() : {};
    return inTurn(join(this.dir, cwd), { ...this.env, ...env }, () => runCli(args, false));
  }

  atTerminal(...args) {
    return inTurn(this.dir, this.env, () => runCli(args, true));
  }
}

/** The same for the hooks of an `Agent`. Use `Repo` for hooks that overlap or are killed. */
export class HookedRepo extends InProcessRepo {
  callHook(host, input, { env, args = [], begunIn = '.' } = {}) {
    const variables = { ...this.env, OGUARD_EDIT_BUDGET: '200', ...env };
    return inTurn(join(this.dir, begunIn), variables, () => runHook([host, ...args], input));
  }
}

let lastTurn = Promise.resolve();

/** The folder and the variables belong to the whole process, so each command waits for the one before it. */
function inTurn(dir, variables, work) {
  const turn = lastTurn.then(async () => {
    const before = { dir: process.cwd(), variables: { ...process.env } };
    enter(dir, variables);
    try {
      return await work();
    } finally {
      enter(before.dir, before.variables);
    }
  });
  lastTurn = turn.catch(() => {});
  return turn;
}

function enter(dir, variables) {
  process.chdir(dir);
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(variables)) if (value !== undefined) process.env[name] = value;
}

/** The `child_process` of a process that may start workers, which it adds to the list. */
function starterOf(workers) {
  const spawn = (program, words, options) => {
    if (words[0]?.endsWith('worker.cjs')) return startWorker(words, options.env, workers);
    return words.at(-1)?.includes('nx-query.cjs') ? askNx(program, words, options) : childProcess.spawn(program, words, options);
  };
  return { ...childProcess, spawn };
}

function endAll(workers) {
  for (const worker of workers) worker.process.emit('SIGTERM');
  return Promise.all(workers.map(({ exited }) => exited));
}

async function runCli(args, isTTY) {
  const printed = { stdout: '', stderr: '' };
  const stream = (name) => Object.assign(new EventEmitter(), { isTTY, write: (text) => Boolean((printed[name] += text)) });
  const workers = [];
  const cli = new PretendProcess(
    {
      argv: [process.execPath, CLI, ...args],
      execArgv: [],
      stdin: { isTTY },
      stdout: stream('stdout'),
      // At a terminal, errors show among the output.
      stderr: stream(isTTY ? 'stdout' : 'stderr'),
    },
    { child_process: starterOf(workers) },
  );
  await cli.load('cli-main.cjs').finished;
  await endAll(workers);
  cli.process.exit();
  return { exit: await cli.exited, ...printed };
}

/** A hook reads and writes its streams by their numbers. */
async function runHook(args, input) {
  let unread = Buffer.from(input);
  let stdout = '';
  const streams = {
    readSync(file, buffer, ...rest) {
      if (file !== 0) return fs.readSync(file, buffer, ...rest);
      const size = unread.copy(buffer);
      unread = unread.subarray(size);
      return size;
    },
    writeFileSync: (file, text, ...rest) => (file === 1 ? void (stdout += text) : writeFileSync(file, text, ...rest)),
  };
  const workers = [];
  const hook = new PretendProcess(
    { argv: [process.execPath, CLI.replace(/cli\.cjs$/, 'hook.cjs'), ...args], execArgv: [] },
    { child_process: starterOf(workers), fs: { ...fs, ...streams } },
  );
  hook.load('hook-main.cjs');
  const exit = await hook.exited;
  await endAll(workers);
  return { exit, stdout, stderr: '' };
}

function startWorker(words, env, workers) {
  const worker = new PretendProcess(
    { argv: [process.execPath, ...words], env: { ...env } },
    { child_process: { ...childProcess, fork: (_script, _words, options) => nxStandIn(options) } },
  );
  workers.push(worker);
  worker.load('worker-main.cjs');
  const child = Object.assign(new EventEmitter(), { ref() {}, unref() {}, kill: (signal) => worker.process.emit(signal) });
  void worker.exited.then((code) => child.emit('exit', code));
  return child;
}

/** Answers as Nx's process does when its cache is empty: it hands each task to the executor. */
function nxStandIn({ cwd, env }) {
  const nx = Object.assign(new EventEmitter(), {
    connected: true,
    disconnect: () => nx.emit('exit', 0),
    kill: () => nx.emit('exit', null),
    send({ key }) {
      const executor = new PretendProcess({ env: { ...env } }).load('run-check.cjs').default;
      const reply = (output) => nx.emit('message', { key, hash: key, hit: false, output });
      executor({ key }, { root: cwd }).then(
        () => reply(''),
        (error) => reply(String(error)),
      );
    },
  });
  return nx;
}

const MANIFEST = /^((package|project|lerna)\.json|pnpm-workspace\.yaml|\.(git|nx)ignore)$/;
const nxAnswers = new Map();

function manifestsIn(dir, folder = '.') {
  return readdirSync(join(dir, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(node_modules|\.git|\.oguard)$/.test(entry.name) ? [] : manifestsIn(dir, path);
    return entry.isFile() && MANIFEST.test(entry.name) ? [[path, readFileSync(join(dir, path), 'utf8')]] : [];
  });
}

/** Without an nx.json, Nx reads only manifests. So the real Nx is asked each question about the same manifests just once. */
function askNx(shell, words, options) {
  const [requestPath] = /\/[^']*\.json(?='?$)/.exec(words.at(-1).split('nx-query.cjs')[1]);
  const { query, answerPath } = JSON.parse(readFileSync(requestPath, 'utf8'));
  if (query.op === 'lockfile' || existsSync(join(options.cwd, 'nx.json'))) return childProcess.spawn(shell, words, options);
  const question = JSON.stringify([query.op, query.paths, manifestsIn(options.cwd)]);
  if (nxAnswers.has(question)) {
    writeFileSync(answerPath, nxAnswers.get(question));
    return childProcess.spawn(shell, ['-c', ':'], options);
  }
  return childProcess.spawn(shell, words, options).on('exit', () => {
    if (existsSync(answerPath)) nxAnswers.set(question, readFileSync(answerPath));
  });
}
