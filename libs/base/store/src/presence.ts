// Lists the checks, workers and runners at work in a worktree. Each holds a lock, which the system frees when its process dies,
// and has a note beside it that says what it is.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { processSpace, readJson } from '@oguard/os';
import { Lock } from './lock.ts';

export interface Activity {
  kind: 'check' | 'homework' | 'worker' | 'warm-runner';
  /** A check's mode, a watcher's id, a worker's environment, or the id of a warm runner's command. */
  name: string;
}

/** What a worker or a warm runner held when it was last weighed at rest. */
interface Weight {
  megabytes: number;
  /** How many runs it has served. One far from the change counts for less. */
  uses?: number;
}

export interface Present extends Activity, Partial<Weight> {
  id: string;
  /** Unknown for a process in another sandbox or container, where the same number is some other process here. */
  pid: number | undefined;
  startedAt: number;
  usedAt: number;
}

/** A note is renamed from the first ending to the second to ask its owner to stop. */
const [RUNNING, DISMISSED] = ['.note', '.dismissed'];
const WEIGHT = '.weight';

const pathOf = (stateDir: string, id: string, ending = ''): string => join(stateDir, 'locks', id + ending);

function forget(stateDir: string, id: string): void {
  for (const ending of [RUNNING, DISMISSED, WEIGHT, '', '-journal']) rmSync(pathOf(stateDir, id, ending), { force: true });
}

/** The sign that something of this process is running. It needs no signal, so it works across sandboxes and on Windows. */
export class Presence {
  readonly id = `present-${crypto.randomUUID()}`;
  private readonly lock: Lock | undefined;

  constructor(
    private readonly stateDir: string,
    activity: Activity,
  ) {
    // The lock comes first, since a note without one is taken for a dead process's.
    this.lock = Lock.take(stateDir, this.id);
    const note = { ...activity, id: this.id, pid: process.pid, space: processSpace(), startedAt: Date.now() };
    writeFileSync(pathOf(stateDir, this.id, RUNNING), JSON.stringify(note), { mode: 0o600 });
  }

  /** It was asked to stop, or the state was removed. */
  get isDismissed(): boolean {
    return !existsSync(pathOf(this.stateDir, this.id, RUNNING));
  }

  markUsed(): void {
    try {
      utimesSync(pathOf(this.stateDir, this.id, RUNNING), new Date(), new Date());
    } catch {
      // It was dismissed, which its owner is about to see.
    }
  }

  noteWeight(weight: Weight): void {
    try {
      writeFileSync(pathOf(this.stateDir, this.id, WEIGHT), JSON.stringify(weight), { mode: 0o600 });
    } catch {
      // The state was removed, which its owner is about to see.
    }
  }

  end(): void {
    this.lock?.release();
    forget(this.stateDir, this.id);
  }
}

/** All that runs now, the least recently used first. The notes of dead processes are removed on the way. */
export function allPresent(stateDir: string): Present[] {
  const folder = join(stateDir, 'locks');
  const notes = (existsSync(folder) ? readdirSync(folder) : []).filter(
    (name) => name.endsWith(RUNNING) || name.endsWith(DISMISSED),
  );
  return notes
    .flatMap((name): Present[] => {
      const id = name.slice(0, name.indexOf('.'));
      try {
        if (Lock.isHeld(stateDir, id)) {
          const { space, pid, ...note } = JSON.parse(readFileSync(join(folder, name), 'utf8')) as Present & { space: string };
          const weight = readJson(pathOf(stateDir, id, WEIGHT)) as Weight | undefined;
          return [
            { ...note, ...weight, pid: space === processSpace() ? pid : undefined, usedAt: statSync(join(folder, name)).mtimeMs },
          ];
        }
        forget(stateDir, id);
      } catch {
        // It is just starting or ending.
      }
      return [];
    })
    .toSorted((a, b) => a.usedAt - b.usedAt);
}

/** Asks it to stop. It stays among those present until it has. */
export function dismiss(stateDir: string, { id }: Present): void {
  try {
    renameSync(pathOf(stateDir, id, RUNNING), pathOf(stateDir, id, DISMISSED));
  } catch {
    // It has ended, or was asked already.
  }
}
