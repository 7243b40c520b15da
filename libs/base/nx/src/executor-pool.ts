import { fork, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { assetsDir } from '@oguard/os';
import type { TaskEnding } from './load.ts';

/** Long enough for the next stage of a check, such as a second run or the baseline's. */
const IDLE_MS = 3000;

/** The processes in which `oguard:run-check` runs. Each runs one task at a time, and is then kept a moment for the next. */
export class ExecutorPool {
  /** Each has the timer that will let it go. */
  private readonly idle = new Map<ChildProcess, NodeJS.Timeout>();

  constructor() {
    this.keep(this.start());
  }

  /** It never rejects. A process that is killed ends its task as a failure. */
  run(options: object): Promise<TaskEnding> {
    const child = this.take() ?? this.start();
    return new Promise((resolve) => {
      const finish = (ending: TaskEnding): void => {
        child.off('message', answered).off('exit', died).off('error', died);
        resolve(ending);
      };
      const answered = (ending: TaskEnding): void => {
        finish(ending);
        this.keep(child);
      };
      const died = (cause: unknown, signal?: unknown): void =>
        finish({ code: 1, terminalOutput: `Its process ended early (${String(signal ?? cause)}).` });
      child.on('message', answered).on('exit', died).on('error', died);
      child.send(options, () => {});
    });
  }

  private start(): ChildProcess {
    const child = fork(join(assetsDir(), 'nx-run-executor.cjs'), { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
    return child.on('exit', () => this.forget(child)).on('error', () => this.forget(child));
  }

  private keep(child: ChildProcess): void {
    const letGo = (): void => {
      this.forget(child);
      if (child.connected) child.disconnect();
    };
    this.idle.set(child, setTimeout(letGo, IDLE_MS));
  }

  private take(): ChildProcess | undefined {
    const [child] = this.idle.keys();
    if (child) this.forget(child);
    return child;
  }

  private forget(child: ChildProcess): void {
    clearTimeout(this.idle.get(child));
    this.idle.delete(child);
  }
}
