// Starts the only process in which a user's function is called with new arguments. It cannot write, spawn or reach the network.
import { spawn, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Counterexample, Replay, Replayed, Value } from '@oguard/model';
import { assetsDir, canStartWith, MARK, offlineWords, parseJson, ProcessTree, sandboxWords } from '@oguard/os';
import type { Seed } from './seeds.ts';

/** Compare the subjects, in their order. `seeds` are by callable. */
export interface SearchOrder {
  replay: Replay;
  seeds: Record<number, Seed[]>;
  budgetMs: number;
}

/** Run a counterexample on the files as they are. The callable at `subject` is the one to call. */
export interface RepeatOrder extends Pick<Replay, 'aliases'>, Pick<Counterexample, 'steps' | 'difference'> {
  callables: Record<number, Replay['callables'][number]>;
  subject: number;
}

export type Repeated = { value: Value; isAsBefore: boolean } | { obstacle: Replayed['obstacle'] };

const HEAP_MB = 512;
const LIMITS = ['prlimit', `--data=${2 ** 31}`, '--cpu=120'];
/** The rest may be private, or may tell a program where to connect. */
const KEPT_VARIABLES = ['PATH', 'TZ', 'LANG', 'LC_ALL', 'SystemRoot', 'OGUARD_DEBUG', MARK];

/** Node's permission model holds files, programs, threads and addons. The system holds more where it can, and `lock.ts` the rest. */
function cellWords(script: string): string[] {
  return [
    ...(canStartWith(LIMITS) ? LIMITS : []),
    ...(sandboxWords({ writable: [], readOnly: [], network: false }) ?? offlineWords() ?? []),
    process.execPath,
    '--no-warnings',
    `--max-old-space-size=${HEAP_MB}`,
    process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission',
    '--allow-fs-read=*',
    script,
  ];
}

export class Cell {
  private readonly child: ChildProcess;
  private readonly lines: AsyncIterator<string>;

  /** It loads the compiler, and waits for its order. */
  constructor(root: string) {
    const [program, ...words] = cellWords(join(assetsDir(), 'replay-cell.cjs'));
    const kept = Object.entries(process.env).filter(([name]) => KEPT_VARIABLES.includes(name));
    this.child = spawn(program!, [...words, root], {
      env: { ...Object.fromEntries(kept), NODE_ENV: 'test' },
      stdio: ['pipe', 'ignore', process.env.OGUARD_DEBUG ? 'inherit' : 'ignore', 'pipe'],
      detached: process.platform !== 'win32',
    }).on('error', () => {});
    this.child.stdin!.on('error', () => {});
    this.lines = createInterface({ input: this.child.stdio[3] as Readable })[Symbol.asyncIterator]();
  }

  send(order: SearchOrder | RepeatOrder): void {
    this.child.stdin!.end(JSON.stringify(order));
  }

  /** Its next reply. Undefined if it died or took too long. */
  async reply<Reply extends Replayed | Repeated>(timeoutMs: number): Promise<Reply | undefined> {
    const timer = setTimeout(() => this.end(), timeoutMs);
    const line = await this.lines.next();
    clearTimeout(timer);
    return line.done ? undefined : (parseJson(line.value) as Reply | undefined);
  }

  end(): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid && exitCode === null && signalCode === null) new ProcessTree(`replay cell ${pid}`, pid).end('SIGKILL');
  }
}
