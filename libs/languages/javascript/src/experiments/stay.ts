// The side of a test process that stays after its file has run, to load that file again for later trials.
import fs from 'node:fs';
import timers from 'node:timers/promises';
import type { TestReport } from '../checks/tests/report.ts';
import { Leftovers } from './leftovers.ts';
import type { Probes } from './probes.ts';
import { isReloadOf, loadedPath, permitPath, type Trial } from './protocol.ts';

// Taken now, as a test may mock them.
const { existsSync, renameSync, writeFileSync } = fs;
const { setTimeout: sleep } = timers;
const { stringify } = JSON;

/** The next reload comes at once or not at all, so after this many looks the process looks less often. */
const EAGER_POLLS = 50;
const [EAGER_MS, IDLE_MS] = [1, 10];

/** A document would keep what an earlier load put into it. */
export const mayStay = ({ folder, trial }: Probes, global: object): boolean =>
  trial !== undefined && existsSync(permitPath(folder, trial.id)) && !('document' in global);

export class Stay {
  private readonly leftovers: Leftovers;

  /** Make it before any of the repository's code runs in `global`. */
  constructor(
    private readonly probes: Probes,
    global: object,
  ) {
    this.leftovers = new Leftovers(global);
  }

  /** Says that a load has ended, and waits for the next trial. Undefined if that is not for this process. */
  async next(report?: TestReport): Promise<Trial | undefined> {
    const { id, files } = this.probes.trial!;
    const path = loadedPath(this.probes.folder, id);
    this.leftovers.remove();
    writeFileSync(`${path}.part`, stringify(report ?? null));
    renameSync(`${path}.part`, path);
    for (let polls = 0; ; polls++) {
      const trial = this.probes.readTrial();
      if (trial.id !== id) return isReloadOf(trial, files[0]!) ? trial : undefined;
      await sleep(polls < EAGER_POLLS ? EAGER_MS : IDLE_MS);
    }
  }
}
