// The built CLI, its worker and its executor in the test's own process, with real git, SQLite and tools.
import { EventEmitter } from 'node:events';
import fs, { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../tools/scratch.mjs';
import { Children } from './pretend-children.ts';
import { PretendProcess } from './pretend-process.ts';
import { Repo } from './repo.ts';

/**
 * A `Repo` whose commands start no CLI, worker or Nx task, and so take less than half the time. Nothing outlives a command,
 * and commands take turns. Use `Repo` for work in the background, warm runners, signals and Nx's cache of tasks.
 */
export class InProcessRepo extends Repo {
  isSteady = false;

  async cli(...args) {
    if (this.node !== process.execPath || args.at(-1)?.node) return super.cli(...args);
    const { cwd = '.', env = {} } = typeof args.at(-1) === 'object' ? args.pop() : {};
    return inTurn(join(this.dir, cwd), { ...this.env, ...env }, () => runCli(args, false, new Children(this.isSteady)));
  }

  atTerminal(...args) {
    return inTurn(this.dir, this.env, () => runCli(args, true, new Children(this.isSteady)));
  }
}

/** The same for the hooks of an `Agent`. Use `Repo` for hooks that overlap or are killed. */
export class HookedRepo extends InProcessRepo {
  callHook(host, input, { env, args = [], begunIn = '.' } = {}) {
    const variables = { ...this.env, OGUARD_EDIT_BUDGET: '200', ...env };
    return inTurn(join(this.dir, begunIn), variables, () => runHook([host, ...args], input, new Children(this.isSteady)));
  }
}

/**
 * A `HookedRepo` for tests that give the same result each time. The guard runs a failing test up to six times to rule out
 * chance. Here a command really runs it once in each folder, and gets that evidence again for the repeats.
 */
export class SteadyRepo extends HookedRepo {
  isSteady = true;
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

async function runCli(args, isTTY, children) {
  const printed = { stdout: '', stderr: '' };
  const stream = (name) => Object.assign(new EventEmitter(), { isTTY, write: (text) => Boolean((printed[name] += text)) });
  const cli = new PretendProcess(
    {
      argv: [process.execPath, CLI, ...args],
      execArgv: [],
      stdin: { isTTY },
      stdout: stream('stdout'),
      // At a terminal, errors show among the output.
      stderr: stream(isTTY ? 'stdout' : 'stderr'),
    },
    { child_process: children.module },
  );
  await cli.load('cli-main.cjs').finished;
  await children.end();
  cli.process.exit();
  return { exit: await cli.exited, ...printed };
}

/** A hook reads and writes its streams by their numbers. */
async function runHook(args, input, children) {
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
  const hook = new PretendProcess(
    { argv: [process.execPath, CLI.replace(/cli\.cjs$/, 'hook.cjs'), ...args], execArgv: [] },
    { child_process: children.module, fs: { ...fs, ...streams } },
  );
  hook.load('hook-main.cjs');
  const exit = await hook.exited;
  await children.end();
  return { exit, stdout, stderr: '' };
}
