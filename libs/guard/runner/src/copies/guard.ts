// Runs inside a copy's Node processes. It ends one that could write through a link, and notes what they look for.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { relative, sep } from 'node:path';
import { beforePrograms, beforeReads, beforeWrites, isUnder, realPlace, type ProgramStart } from '@oguard/os';
import type { CopyOrders, Note } from './orders.ts';
import { lineWritesUnseen, programWritesUnseen } from './programs.ts';

// Taken now, as they are about to be wrapped, and a test may mock them.
const { openSync, writeSync } = fs;

export class CopyGuard {
  private readonly ignored: Set<string>;
  private readonly noted = new Set<string>();
  private descriptor: number | undefined;

  /** `variable` names the orders in the environment. */
  constructor(
    private readonly orders: CopyOrders,
    private readonly variable: string,
  ) {
    this.ignored = new Set(orders.ignored);
  }

  install(): void {
    beforeReads((path) => this.onRead(path));
    if (this.orders.originals.length > 0) {
      beforeWrites((path) => this.onWrite(path));
      beforePrograms((start) => this.onProgram(start));
    }
    syncBuiltinESMExports();
  }

  private onProgram({ program, line, env }: ProgramStart): void {
    const isGuarded = env[this.variable] !== undefined && /copy-guard/.test(env.NODE_OPTIONS ?? '');
    const setting = { path: env.PATH, isGuarded, starter: process.argv[1] };
    if (line === undefined ? programWritesUnseen(program, setting) : lineWritesUnseen(line, setting))
      this.stop(`start ${line ?? program}`);
  }

  private onWrite(path: string): void {
    const real = realPlace(path);
    const isOurs = isUnder(real, this.orders.dir) || real.includes(`${sep}.oguard${sep}`);
    const isTemporary = (folder: string): boolean => isUnder(tmpdir(), folder) && isUnder(real, tmpdir());
    if (!isOurs && this.orders.originals.some((folder) => isUnder(real, folder) && !isTemporary(folder)))
      this.stop(`write ${real}`);
  }

  private onRead(path: string): void {
    if (this.ignored.size === 0 && isUnder(path, this.orders.dir)) return;
    const parts = relative(this.orders.dir, path).split(sep);
    const isBeside = parts[0] === '..' && !parts.includes('node_modules');
    if (isBeside || parts.some((_, index) => this.ignored.has(parts.slice(0, index + 1).join('/'))))
      this.note(['sought', parts.join('/')]);
  }

  /** The worker then runs the command again, in a copy that has no links. */
  private stop(deed: string): never {
    this.note(['stopped', deed]);
    process.kill(process.pid, 'SIGKILL');
    throw new Error(`A command in a copy may not ${deed}`);
  }

  private note(note: Note): void {
    const line = `${JSON.stringify(note)}\n`;
    if (this.noted.has(line)) return;
    this.noted.add(line);
    try {
      writeSync((this.descriptor ??= openSync(this.orders.log, 'a')), line);
    } catch {
      // The copy is gone, and nobody will read the note.
    }
  }
}
