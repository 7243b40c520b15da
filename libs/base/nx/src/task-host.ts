import { fork, type ChildProcess } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Key, NxRecord, RunEvidence, RunSpec } from '@oguard/model';
import { assetsDir, packageDir, readJson, removeDir, writeAtomically } from '@oguard/os';
import { clip, digest } from '@oguard/util';
import { locateNx, nxEnvironment } from './installation.ts';
import type { TaskReply, TaskRequest } from './protocol.ts';
import { REMOTE_CACHE } from './remote-cache.ts';

// The key is the task's one option and already covers every input, so Nx has no files to hash.
const PROJECT = {
  name: 'checks',
  targets: { run: { executor: 'oguard:run-check', cache: true, inputs: [], outputs: ['{workspaceRoot}/out/{options.key}'] } },
};

/**
 * Runs commands as Nx tasks, in a one-project workspace inside the state folder. That keeps Nx's files out of
 * the repository, keeps its start-up apart from the repository's size, and gives the same hashes in every clone.
 */
export class TaskHost {
  private readonly workspace: string;
  private readonly waiting = new Map<string, (reply: TaskReply) => void>();
  private child: ChildProcess | undefined;

  constructor(
    private readonly root: string,
    private readonly workDir: string,
  ) {
    this.workspace = join(workDir, 'nx/tasks');
  }

  /** Of the process that holds Nx, while there is one. */
  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Starts Nx, unless it is running. */
  prepare(): ChildProcess {
    return (this.child ??= this.start());
  }

  async run(key: Key, spec: RunSpec, cache: boolean, signal: AbortSignal): Promise<{ evidence: RunEvidence; nx: NxRecord }> {
    const child = this.prepare();
    const out = join(this.workspace, 'out', key);
    const specPath = join(this.workspace, 'specs', `${key}.json`);
    // The executor stops when its spec is gone.
    const withdraw = (): void => rmSync(specPath, { force: true });
    removeDir(out);
    if (!signal.aborted) writeAtomically(specPath, JSON.stringify({ ...spec, owner: process.pid, nxVariables: nxVariables() }));
    signal.addEventListener('abort', withdraw);
    try {
      const reply = await new Promise<TaskReply>((resolve) => {
        this.waiting.set(key, resolve);
        child.send({ key, cache } satisfies TaskRequest, () => {});
      });
      if ('error' in reply) throw new Error(reply.error);
      const evidence = readJson(join(out, 'evidence.json')) as RunEvidence | undefined;
      if (!evidence) throw new Error(`the task left no evidence. ${clip(reply.output, 300)}`);
      return { evidence, nx: { hash: reply.hash, hit: reply.hit } };
    } finally {
      signal.removeEventListener('abort', withdraw);
      this.waiting.delete(key);
      withdraw();
      removeDir(out);
    }
  }

  /** Resolves once Nx has left, and so can no longer write to the state. */
  async stop(): Promise<void> {
    const { child } = this;
    if (!child?.connected) return;
    const ended = new Promise((resolve) => child.once('exit', resolve));
    child.disconnect();
    await ended;
  }

  private start(): ChildProcess {
    const files = { 'nx.json': {}, 'package.json': { name: 'oguard-tasks', private: true }, 'project.json': PROJECT };
    for (const [name, content] of Object.entries(files)) writeAtomically(join(this.workspace, name), JSON.stringify(content));
    // Nx would otherwise take over the state folder's own rule and find no project.
    writeAtomically(join(this.workspace, '.gitignore'), '*\n!project.json\n');
    mkdirSync(join(this.workspace, 'node_modules'), { recursive: true });
    rmSync(join(this.workspace, 'node_modules/oguard'), { force: true });
    symlinkSync(packageDir(), join(this.workspace, 'node_modules/oguard'), 'junction');

    const nx = locateNx(this.root).dir;
    const dataDir = join(this.workDir, 'nx', `cache-${digest(nx).slice(0, 8)}`);
    const child = fork(join(assetsDir(), 'nx-tasks.cjs'), [nx], {
      cwd: this.workspace,
      execArgv: [],
      // Results reach the remote cache one by one, under the policy's trust. A task's own entry would get round that.
      env: {
        ...process.env,
        [REMOTE_CACHE]: undefined,
        // A failure, a time-out or a run on a moving tree must never be replayed.
        NX_CACHE_FAILURES: undefined,
        ...nxEnvironment(this.workspace, dataDir),
      },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let complaint = '';
    child.stderr?.on('data', (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-2000)));
    let failure: string | undefined;
    child.on('message', (reply: TaskReply) => {
      if (!('error' in reply)) return this.waiting.get(reply.key)?.(reply);
      failure ??= reply.error;
      child.kill('SIGKILL');
    });
    const ended = (code: unknown): void => {
      if (this.child === child) this.child = undefined;
      // Nx never mends a database that a kill or a full disk left half made, so after a fault of its own it starts afresh.
      if (failure ?? code) removeDir(dataDir);
      for (const [key, resolve] of this.waiting)
        resolve({ key, error: failure ?? `Nx ended early. ${/^\w*Error.*/m.exec(complaint)?.[0] ?? ''}` });
    };
    return child.on('exit', ended).on('error', ended);
  }
}

/** The names of the caller's own Nx variables, so that the executor can tell them from those that Nx adds. */
function nxVariables(): string[] {
  return Object.keys(process.env).filter((name) => name.startsWith('NX_'));
}
