// The CLI's commands and the worker in the test's own process, with real git, SQLite, Nx's graph and tools.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Trees } from '@oguard/git';
import { TaskHost } from '@oguard/nx';
import { packageVersion, workDirOf } from '@oguard/os';
import { Presence, Store } from '@oguard/store';
import { errorDocument } from '@oguard/util';
import { vi } from 'vitest';
import { runCommand } from '../../libs/guard/runner/src/command/command.ts';
import { runWatched } from '../../libs/guard/runner/src/command/watch.ts';
import { Dispatcher } from '../../libs/guard/runner/src/dispatcher.ts';
import { Worker } from '../../libs/guard/runner/src/worker.ts';
import { createProgram } from '../../libs/ui/cli/src/program.ts';
import { Repo } from './repo.ts';

/**
 * A `Repo` whose `run`, `fast`, `final` and `planned` start no CLI, worker or Nx task, and so take less than half the time.
 * Nothing outlives a call, and calls cannot overlap. Use `Repo` for work in the background, warm runners, signals, stderr,
 * usage errors, Nx's cache of tasks, and a state folder that is removed.
 */
export class InProcessRepo extends Repo {
  async run(...args) {
    if (this.node !== process.execPath) return super.run(...args);
    const { cwd = '.', env = {} } = typeof args.at(-1) === 'object' ? args.pop() : {};
    const leave = enter(join(this.dir, cwd), { ...this.env, ...env });
    const workers = new Workers();
    let printed = '';
    const standIns = [
      vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed += text))),
      vi.spyOn(TaskHost.prototype, 'run').mockImplementation(runWithoutNx),
      vi.spyOn(Dispatcher.prototype, 'ensureWorker').mockImplementation(function () {
        workers.ensure(this.root, this.store, this.environment);
      }),
    ];
    try {
      await createProgram(packageVersion()).parseAsync(args, { from: 'user' });
      return { ...JSON.parse(printed), exit: process.exitCode ?? 0 };
    } catch (error) {
      return { ...errorDocument(error), exit: 1 };
    } finally {
      await workers.stop();
      for (const standIn of standIns) standIn.mockRestore();
      leave();
    }
  }
}

/** Gives this process the folder and the variables that the CLI would have, and returns what undoes that. */
function enter(dir, variables) {
  const before = { dir: process.cwd(), variables: { ...process.env } };
  process.chdir(dir);
  setVariables(variables);
  return () => {
    process.chdir(before.dir);
    setVariables(before.variables);
    process.exitCode = undefined;
  };
}

function setVariables(variables) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(variables)) if (value !== undefined) process.env[name] = value;
}

/** What the executor does inside an Nx task. The evidence passes through JSON there too. */
async function runWithoutNx(key, spec, _cache, signal) {
  const run = () => runCommand(spec, join(workDirOf(spec.home), 'nx/tasks/out', randomUUID()), signal);
  const evidence = await (spec.watch ? runWatched(new Trees(spec.dir), spec.watch, run) : run());
  return { evidence: JSON.parse(JSON.stringify(evidence)), nx: { hash: key, hit: false } };
}

/** The workers of one call, of which one serves at a time. */
class Workers {
  serving = undefined;
  ended = Promise.resolve();

  ensure(root, callersStore, environment) {
    if (this.serving || !callersStore.jobs.hasLive(environment)) return;
    const store = new Store(callersStore.dir);
    const presence = new Presence(store.dir, { kind: 'worker', name: environment });
    this.serving = new Worker(root, store, environment, presence);
    this.ended = this.serving.serve().finally(() => {
      this.serving = undefined;
      store.close();
      presence.end();
    });
  }

  stop() {
    this.serving?.stop();
    return this.ended;
  }
}
