// Ends a command if this process is killed. Each command has a keeper: a small process that waits for ours to go.
import { spawn, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { assetsDir } from '../installation/installation.ts';
import { MARK, ProcessTree } from './process-tree.ts';

/** A waiting shell costs almost nothing, so Node is started only once the pipe from us has closed. */
const WAIT_THEN_REAP = 'read leader; read _; "$@" "$leader" </dev/null; [ -z "$leader" ] || kill -s KILL -- "-$leader"';

/** Make it before the command is started, so that no moment is left unguarded. */
export class Tether {
  private readonly mark = crypto.randomUUID();
  private readonly keeper: ChildProcess;
  private isReleased = false;
  private tree = new ProcessTree(this.mark, undefined);

  constructor() {
    const reap = [process.execPath, join(assetsDir(), 'reap.cjs'), this.mark];
    const [program, ...args] = process.platform === 'win32' ? reap : ['/bin/sh', '-c', WAIT_THEN_REAP, 'oguard-keeper', ...reap];
    this.keeper = spawn(program!, args, {
      cwd: assetsDir(),
      env: { PATH: process.env.PATH },
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      windowsHide: true,
    });
    // Without its keeper a command still runs, under our own limits.
    for (const source of [this.keeper, this.keeper.stdin]) source?.on('error', () => {});
    this.keeper.unref();
  }

  /** The command's environment. The marks of commands that we ourselves run under stay in it. */
  marking(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return { ...env, [MARK]: `${env[MARK] ?? ''}${this.mark};` };
  }

  /** `leader` must have been started in a group of its own. */
  attach(leader: number | undefined): ProcessTree {
    if (leader) this.keeper.stdin?.write(`${leader}\n`);
    return (this.tree = new ProcessTree(this.mark, leader, undefined, process.pid));
  }

  /** Ends whatever is left of the command, and then its keeper. */
  release(): void {
    if (this.isReleased) return;
    this.isReleased = true;
    this.tree.end('SIGKILL');
    this.keeper.kill('SIGKILL');
    this.keeper.stdin?.destroy();
  }
}
