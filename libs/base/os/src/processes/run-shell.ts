// Runs shell text under limits of time, memory and output.
import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { held, type Holding } from '../sandbox/confinement.ts';
import { defaultMemoryMb, MOST_OUTPUT_MB } from './limits.ts';
import { posixShell } from './posix-shell.ts';
import { Tether } from './tether.ts';

/** Past this, the start and the end are kept. */
const OUTPUT_KEPT = 4_000_000;
const GRACE_MS = 300;
const WEIGH_MS = 250;
const PROGRESS_MS = 100;

export interface ProcessOptions extends Holding {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs?: number;
  /** A time limit that depends on progress. It is asked several times a second, with the length of the output so far. */
  isOverdue?(printed: number): boolean;
  /** For all of its processes together. */
  memoryMb?: number | undefined;
  signal?: AbortSignal;
  /** Given the process, with a channel for messages to the Node program that it starts. */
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

function start(line: string, { cwd, ...options }: ProcessOptions, tether: Tether): ChildProcess {
  const settings: SpawnOptions = {
    cwd,
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'pipe', 'pipe', ...(options.talk ? (['ipc'] as const) : [])],
    windowsHide: true,
  };
  try {
    const { before, env } = held(tether.marking(options.env), options);
    return spawn(...wordsFor(line, before), { ...settings, env });
  } catch (error) {
    tether.release();
    throw error;
  }
}

const isRunning = ({ exitCode, signalCode }: ChildProcess): boolean => exitCode === null && signalCode === null;

/** However it ends, and even if this process is killed, nothing that it started is left running. */
export function runShell(line: string, options: ProcessOptions): Promise<ProcessResult> {
  const tether = new Tether();
  const child = start(line, options, tether);
  const tree = tether.attach(child.pid);
  options.talk?.(child);

  let ending: ProcessResult['ending'] = 'exited';
  const timers: NodeJS.Timeout[] = [];
  const stop = (why: ProcessResult['ending']): void => {
    if (ending !== 'exited') return;
    ending = why;
    // A leak is given no time to grow.
    tree.end(why === 'memory' ? 'SIGKILL' : 'SIGTERM');
    timers.push(setTimeout(() => tree.end('SIGKILL'), GRACE_MS));
  };
  const cancel = (): void => stop('cancelled');
  if (options.timeoutMs !== undefined) timers.push(setTimeout(() => stop('timeout'), options.timeoutMs));
  options.signal?.addEventListener('abort', cancel);
  if (options.signal?.aborted) cancel();

  let scale: NodeJS.Timeout;
  const weigh = (): void => {
    const began = performance.now();
    if (tree.holdsMoreThan(options.memoryMb ?? defaultMemoryMb())) stop('memory');
    // Where a look is slow, looks are rarer, so that they take little from the command.
    else scale = setTimeout(weigh, Math.min(Math.max(WEIGH_MS, 50 * (performance.now() - began)), 8 * WEIGH_MS));
  };
  scale = setTimeout(weigh, WEIGH_MS);

  let [first, last, truncated, printed] = ['', '', false, 0];
  const collect = (text: string): void => {
    if (first.length < OUTPUT_KEPT / 2) first += text;
    else last += text;
    if (last.length > OUTPUT_KEPT) [last, truncated] = [last.slice(-OUTPUT_KEPT / 2), true];
    if ((printed += text.length) > MOST_OUTPUT_MB * 2 ** 20) stop('output');
  };
  timers.push(setInterval(() => isRunning(child) && options.isOverdue?.(printed) && stop('timeout'), PROGRESS_MS));
  const streams = [child.stdout!, child.stderr!];
  for (const stream of streams) stream.setEncoding('utf8').on('data', collect);

  return new Promise((resolve) => {
    const finish = (exitCode: number | null): void => {
      [scale, ...timers].forEach(clearTimeout);
      options.signal?.removeEventListener('abort', cancel);
      for (const stream of streams) stream.destroy();
      const output = stripVTControlCharacters(first + (truncated ? '\n[output cut]\n' : '') + last);
      resolve({ ending, exitCode, output, truncated });
    };
    child.on('error', (error) => {
      tether.release();
      collect(error.message);
      finish(127);
    });
    child.on('exit', (code) => {
      tether.release();
      // A survivor that we cannot find must not hold the pipes open for ever.
      timers.push(setTimeout(() => finish(code), 2000));
    });
    child.on('close', finish);
  });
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
