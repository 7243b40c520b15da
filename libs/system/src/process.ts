import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { shellQuote } from '@oguard/model';
import { ancestors } from './files.ts';
import { withoutGitLocation } from './git.ts';

const OUTPUT_LIMIT = 4_000_000;
const MARK = 'OGUARD_PROCESS';
const GRACE_MS = 300;

export const cores = (): number => availableParallelism();

export const isCi = (): boolean => !['', '0', 'false'].includes(process.env.CI ?? '');

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Given the process, with a channel for messages to the Node program that it starts. */
  talk?(child: ChildProcess): void;
}

export interface ProcessResult {
  ending: 'exited' | 'timeout' | 'cancelled';
  exitCode: number | null;
  /** Both streams, in order of arrival. */
  output: string;
  truncated: boolean;
}

/** Our environment, without the signing key, and without what a shell, a git hook or an Nx task added on the way here. */
export function callerEnvironment(): NodeJS.ProcessEnv {
  const added =
    /^(_|SHLVL|PWD|OLDPWD|FORCE_COLOR|LERNA_PACKAGE_NAME|OGUARD_(NX_BASE|SIGNING_KEY)|NX_(TASK|TERMINAL|INVOCATION|WORKSPACE_ROOT|STREAM|PREFIX|CLI|SKIP|FORKED|LOAD|READY|RUN|BATCH|PSEUDO)\w*)$/;
  return Object.fromEntries(Object.entries(withoutGitLocation(process.env)).filter(([name]) => !added.test(name)));
}

/** The environment of a package script: local programs first, no colour, no watching and no network of the package manager's own. */
export function scriptEnvironment(cwd: string, own: Record<string, string> = {}): NodeJS.ProcessEnv {
  const bins = ancestors(cwd).map((folder) => join(folder, 'node_modules', '.bin'));
  const inherited = Object.entries(callerEnvironment()).filter(
    ([name]) => !/^(NODE_TEST_CONTEXT|VITEST\w*|JEST_WORKER_ID|UPDATE_SNAPSHOT|GITHUB_ACTIONS)$/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    PATH: [...bins, process.env.PATH, dirname(process.execPath)].join(delimiter),
    NO_COLOR: '1',
    NX_DAEMON: 'false',
    NX_NO_CLOUD: 'true',
    NX_USE_LOCAL: 'true',
    COREPACK_ENABLE_NETWORK: '0',
    npm_config_update_notifier: 'false',
    npm_config_yes: 'false',
    pnpm_config_verify_deps_before_run: 'false',
    ...own,
    CI: 'true',
  };
}

/** Under Yarn's Plug'n'Play there is no `node_modules`, and only Yarn can find a package. */
export const usesPlugAndPlay = (dir: string): boolean => existsSync(join(dir, '.pnp.cjs'));

export const withPackages = (dir: string, line: string): string =>
  usesPlugAndPlay(dir) ? `yarn exec sh -c ${shellQuote(line)}` : line;

/** Runs shell text. However it ends, nothing that it started is left running. */
export function runShell(line: string, options: ProcessOptions): Promise<ProcessResult> {
  const mark = randomUUID();
  const child = spawn(line, {
    shell: true,
    cwd: options.cwd,
    env: { ...options.env, [MARK]: `${options.env[MARK] ?? ''}${mark};` },
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'pipe', 'pipe', ...(options.talk ? (['ipc'] as const) : [])],
  });
  options.talk?.(child);
  let start = '';
  let end = '';
  let truncated = false;
  const collect = (text: string): void => {
    if (start.length < OUTPUT_LIMIT / 2) start += text;
    else end += text;
    if (end.length > OUTPUT_LIMIT) [end, truncated] = [end.slice(-OUTPUT_LIMIT / 2), true];
  };
  for (const stream of [child.stdout, child.stderr]) stream!.setEncoding('utf8').on('data', collect);

  let ending: ProcessResult['ending'] = 'exited';
  const kill = (): void => endTree(child.pid, mark, 'SIGKILL');
  const timers: NodeJS.Timeout[] = [];
  const stop = (why: ProcessResult['ending']): void => {
    ending = why;
    endTree(child.pid, mark, 'SIGTERM');
    timers.push(setTimeout(kill, GRACE_MS));
  };
  const cancel = (): void => stop('cancelled');
  timers.push(setTimeout(() => stop('timeout'), options.timeoutMs));
  options.signal?.addEventListener('abort', cancel);
  if (options.signal?.aborted) cancel();
  process.setMaxListeners(0).on('exit', kill);

  return new Promise((resolve) => {
    const finish = (exitCode: number | null): void => {
      timers.forEach(clearTimeout);
      options.signal?.removeEventListener('abort', cancel);
      process.off('exit', kill);
      for (const stream of [child.stdout, child.stderr]) stream!.destroy();
      resolve({ ending, exitCode, output: start + (truncated ? '\n[output cut]\n' : '') + end, truncated });
    };
    child.on('error', (error) => {
      collect(error.message);
      finish(127);
    });
    child.on('exit', (code) => {
      kill();
      // A survivor that we cannot find must not hold the pipes open for ever.
      timers.push(setTimeout(() => finish(code), 2000));
    });
    child.on('close', finish);
  });
}

function endTree(pid: number | undefined, mark: string, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    return;
  }
  for (const target of [...(process.platform === 'linux' ? marked(mark) : descendants(pid)), -pid]) {
    try {
      process.kill(target, signal);
    } catch {
      // It has ended already.
    }
  }
}

/** A process that left the group, or whose parent died, still carries the mark in its environment. */
function marked(mark: string): number[] {
  const carries = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/environ`).includes(mark);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && carries(name))
    .map(Number);
}

function descendants(root: number): number[] {
  const table = spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).stdout ?? '';
  const pairs = [...table.matchAll(/(\d+)\s+(\d+)/g)].map((match) => [Number(match[1]), Number(match[2])] as const);
  const found = new Set([root]);
  for (const parent of found) for (const [pid, ppid] of pairs) if (ppid === parent) found.add(pid);
  return [...found].slice(1);
}

/** Maps with no more calls under way than there are cores. */
export async function mapInParallel<T, R>(items: T[], task: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const drain = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await task(item);
  };
  await Promise.all(Array.from({ length: cores() }, drain));
  return results;
}
