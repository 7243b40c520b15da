// What a command that runs in the test's process starts. Its worker and its executor run there too, and tools are real.
import childProcess from 'node:child_process';
import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PretendProcess } from './pretend-process.ts';

/** The children of one command. With `isSteady`, the repeat of a test run gets the evidence of the first. */
export class Children {
  workers = [];
  sweepers = [];

  constructor(isSteady) {
    const earlierRuns = isSteady ? new Map() : undefined;
    /** It stands in for `node:child_process`. */
    this.module = { ...childProcess, spawn: (...args) => this.spawn(...args) };
    this.workersModule = { ...this.module, fork: (_script, _words, options) => nxStandIn(options, earlierRuns) };
  }

  spawn(program, words, options) {
    if (words.at(-1)?.includes('nx-query.cjs')) return askNx(program, words, options);
    const isWorker = words[0]?.endsWith('worker.cjs');
    const child = isWorker ? startWorker(words, options.env, this.workersModule) : childProcess.spawn(program, words, options);
    if (isWorker) this.workers.push(child);
    if (words.includes('oguard-sweeper')) this.sweepers.push(child);
    return child;
  }

  async end() {
    await Promise.all(this.workers.map((worker) => worker.stop()));
    // They would wait for the test's process to end, and keep this command's modules in memory until then.
    for (const sweeper of this.sweepers) sweeper.kill('SIGKILL');
  }
}

/** It starts a moment later, as a real one does, so a command that waits for nothing starts no tool. */
function startWorker(words, env, child_process) {
  const worker = new PretendProcess({ argv: [process.execPath, ...words], env: { ...env } }, { child_process });
  const starting = setImmediate(() => worker.load('worker-main.cjs'));
  const kill = (signal) => {
    clearImmediate(starting);
    if (!worker.process.emit(signal)) worker.process.exit(0);
  };
  const stop = () => {
    kill('SIGTERM');
    return worker.exited;
  };
  const child = Object.assign(new EventEmitter(), { ref() {}, unref() {}, kill, stop });
  void worker.exited.then((code) => child.emit('exit', code));
  return child;
}

/** Answers as Nx's process does when its cache is empty: it hands each task to the executor. */
function nxStandIn({ cwd, env }, earlierRuns) {
  let executor;
  const execute = (key) => {
    executor ??= new PretendProcess({ env: { ...env } }).load('run-check.cjs').default;
    return executor({ key }, { root: cwd });
  };
  const nx = Object.assign(new EventEmitter(), {
    connected: true,
    disconnect: () => nx.emit('exit', 0),
    kill: () => nx.emit('exit', null),
    send({ key }) {
      const reply = (output) => nx.emit('message', { key, hash: key, hit: false, output });
      (earlierRuns ? executeOnce(execute, key, cwd, earlierRuns) : execute(key)).then(
        () => reply(''),
        (error) => reply(String(error)),
      );
    },
  });
  return nx;
}

/** Tests that have already run to their end, in the same folder and on the same tree, leave the same evidence. */
async function executeOnce(execute, key, workspace, earlierRuns) {
  const { kind, dir, cwd, line, watch } = JSON.parse(readFileSync(join(workspace, 'specs', `${key}.json`), 'utf8'));
  const run = JSON.stringify([dir, cwd, line, watch?.tree]);
  const evidencePath = join(workspace, 'out', key, 'evidence.json');
  if (earlierRuns.has(run)) {
    mkdirSync(dirname(evidencePath), { recursive: true });
    return writeFileSync(evidencePath, earlierRuns.get(run));
  }
  await execute(key);
  if (kind !== 'test' || !existsSync(evidencePath)) return;
  const evidence = readFileSync(evidencePath, 'utf8');
  const { ending, steady } = JSON.parse(evidence);
  if (ending === 'exited' && steady) earlierRuns.set(run, evidence);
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
