// Runs shell text under limits of time, memory and output.
import { spawnSync, type ChildProcess } from 'node:child_process';
import { held, type Holding } from '../sandbox/confinement.ts';
import { loadExeca } from './execa.ts';
import { MOST_OUTPUT_MB, watchMemory } from './limits.ts';
import { Output } from './output.ts';
import { posixShell } from './posix-shell.ts';
import type { ProcessTree } from './process-tree.ts';
import { Tether } from './tether.ts';

/** How long a command has between SIGTERM and SIGKILL. */
const GRACE_MS = 300;
const PROGRESS_MS = 100;
/** How long to go on reading after a command has ended. A process that escaped may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 2000;

export interface ProcessOptions extends Holding {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs?: number;
  /** A time limit that depends on progress. It is asked several times a second, with the length of the output so far. */
  isOverdue?(printed: number): boolean;
  /** For all of its processes together. */
  memoryMb?: number | undefined;
  signal?: AbortSignal;
  /** Called with the process once it has started. It then has a channel for messages to the Node program that it runs. */
  talk?(child: ChildProcess): void;
}

export interface ProcessResult {
  ending: 'exited' | 'timeout' | 'memory' | 'output' | 'cancelled';
  exitCode: number | null;
  /** Both streams, in order of arrival, with colours taken out. */
  output: string;
  truncated: boolean;
}

function wordsFor(line: string, before: string[]): [program: string, args: string[]] {
  const [program, ...args] = [...before, posixShell(), '-c', line];
  return [program, args];
}

/** However it ends, and even if this process is killed, nothing that it started is left running. */
export async function runShell(line: string, options: ProcessOptions): Promise<ProcessResult> {
  const { before, env } = held(options.env, options);
  const execa = await loadExeca();
  const tether = new Tether();
  try {
    const child = execa(...wordsFor(line, before), {
      cwd: options.cwd,
      env: tether.marking(env),
      detached: process.platform !== 'win32',
      stdin: 'ignore',
      buffer: false,
      ipc: options.talk !== undefined,
      serialization: 'json',
    });
    const run = new LimitedRun(child, tether.attach(child.pid), options);
    child.on('exit', () => tether.release());
    if (child.pid !== undefined) options.talk?.(child);
    const { exitCode, cause } = await child;
    run.stopWatching();
    // Node reports a missing program or folder as an event. It throws for the rest, such as a line that is too long.
    if (child.pid === undefined && !run.failedToStart) throw cause;
    return run.result(exitCode ?? null);
  } finally {
    tether.release();
  }
}

/** Collects a running command's output, and ends its processes when it passes a limit or is cancelled. */
class LimitedRun {
  failedToStart = false;
  private ending: ProcessResult['ending'] = 'exited';
  private readonly output = new Output();
  private readonly timers: NodeJS.Timeout[] = [];
  private readonly stopWeighing: () => void;
  private readonly cancel = (): void => this.stop('cancelled');

  constructor(
    child: ChildProcess,
    private readonly tree: ProcessTree,
    private readonly options: ProcessOptions,
  ) {
    const { timeoutMs, memoryMb, signal } = options;
    if (timeoutMs !== undefined) this.after(timeoutMs, () => this.stop('timeout'));
    signal?.addEventListener('abort', this.cancel);
    if (signal?.aborted) this.cancel();
    this.stopWeighing = watchMemory(tree, memoryMb, () => this.stop('memory'));
    const checkProgress = (): void => {
      const isRunning = child.exitCode === null && child.signalCode === null;
      if (isRunning && options.isOverdue?.(this.output.length)) this.stop('timeout');
    };
    this.timers.push(setInterval(checkProgress, PROGRESS_MS));

    const streams = [child.stdout, child.stderr];
    for (const stream of streams) stream?.setEncoding('utf8').on('data', (text: string) => this.collect(text));
    child.on('exit', () => this.after(LAST_OUTPUT_MS, () => streams.forEach((stream) => stream?.destroy())));
    child.on('error', ({ message }) => {
      this.failedToStart = true;
      this.collect(message);
    });
  }

  stopWatching(): void {
    this.timers.forEach(clearTimeout);
    this.stopWeighing();
    this.options.signal?.removeEventListener('abort', this.cancel);
  }

  result(exitCode: number | null): ProcessResult {
    const { ending, output } = this;
    return { ending, exitCode: this.failedToStart ? 127 : exitCode, output: output.text(), truncated: output.truncated };
  }

  private collect(text: string): void {
    this.output.add(text);
    if (this.output.length > MOST_OUTPUT_MB * 2 ** 20) this.stop('output');
  }

  private stop(why: ProcessResult['ending']): void {
    if (this.ending !== 'exited') return;
    this.ending = why;
    // A leak is given no time to grow.
    this.tree.end(why === 'memory' ? 'SIGKILL' : 'SIGTERM');
    this.after(GRACE_MS, () => this.tree.end('SIGKILL'));
  }

  private after(milliseconds: number, action: () => void): void {
    this.timers.push(setTimeout(action, milliseconds));
  }
}

/** What a short command prints, for a caller that cannot wait in any other way. */
export function printedBy(line: string, { cwd, env, timeoutMs }: Pick<ProcessOptions, 'cwd' | 'env' | 'timeoutMs'>): string {
  const tether = new Tether();
  try {
    const limits = { timeout: timeoutMs, killSignal: 'SIGKILL' } as const;
    const { before, env: variables } = held(tether.marking(env));
    return spawnSync(...wordsFor(line, before), { cwd, env: variables, encoding: 'utf8', ...limits }).stdout;
  } finally {
    tether.release();
  }
}
