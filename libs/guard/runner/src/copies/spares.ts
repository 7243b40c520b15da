// A real copy of the installed packages takes seconds to make and to remove. So one that has served is kept for the next copy.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isCi, makeTemporaryDir, removeDir } from '@oguard/os';

const MOST_SPARES = 4;
const IDLE_MS = 900_000;

/** The `node_modules` folders of one copy. */
export interface Stock {
  /** From the copy's root. */
  folders: string[];
  /** When they were last made equal to the user's. A file that was written later is a run's doing. */
  filledAt: number;
}

function move(folders: string[], from: string, to: string): void {
  for (const folder of folders.filter((each) => existsSync(join(from, each)))) {
    mkdirSync(dirname(join(to, folder)), { recursive: true });
    renameSync(join(from, folder), join(to, folder));
  }
}

export class Spares {
  private readonly kept: (Stock & { dir: string })[] = [];
  private usedAt = 0;

  constructor(private readonly root: string) {}

  /** Takes the packages out of a copy that is about to be removed. In CI no later check would use them. */
  keep(copyDir: string, stock: Stock): void {
    if (this.kept.length >= MOST_SPARES || isCi() || !existsSync(copyDir)) return;
    const dir = makeTemporaryDir(this.root);
    this.kept.push({ ...stock, dir });
    this.usedAt = Date.now();
    move(stock.folders, copyDir, dir);
  }

  /** Moves kept packages into a copy that has none of these folders yet, and gives the time at which they were filled. */
  lendTo(copyDir: string, folders: string[]): number | undefined {
    const isFree = new Set(folders).size === folders.length && folders.every((folder) => !existsSync(join(copyDir, folder)));
    const spare = isFree ? this.kept.pop() : undefined;
    if (!spare) return undefined;
    move(folders, spare.dir, copyDir);
    removeDir(spare.dir);
    return spare.filledAt;
  }

  /** Removes them once no check has come for a while. True while any is left. */
  tidy(): boolean {
    if (Date.now() - this.usedAt > IDLE_MS) this.close();
    return this.kept.length > 0;
  }

  close(): void {
    for (const { dir } of this.kept.splice(0)) removeDir(dir);
  }
}
