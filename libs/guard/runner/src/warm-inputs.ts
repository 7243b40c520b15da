// A warm runner rereads edited modules. What its config and plugins read or listed, it keeps.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstChanged, observerEnvironment, readLog, readObserved } from '@oguard/git';
import type { Observed, RunSpec, Stamps } from '@oguard/model';
import type { Entry } from '@oguard/os';

/** Observes a warm runner over all its runs. */
export class WarmInputs {
  private readonly log: string;
  /** The runner's own reads, which every later run rests on too. */
  private kept: Entry[] = [];
  /** Each as it was when the runner first used it. */
  private stamps: Stamps = {};
  private isBlind = false;
  private startedAt = Date.now();

  constructor(
    private readonly root: string,
    scratch: string,
  ) {
    mkdirSync(scratch, { recursive: true });
    this.log = join(scratch, 'observed.log');
  }

  environment(env: NodeJS.ProcessEnv): Record<string, string> {
    return observerEnvironment({ root: this.root, log: this.log, runner: 'vitest', skipsPackages: true }, env);
  }

  /** What the run that has just answered was seen to use. */
  ofRun(observe: RunSpec['observe']): Observed {
    return readObserved([...this.kept, ...readLog(this.log)], this.root, this.startedAt, observe?.known);
  }

  /** Call it once a run has wound down, however it ended. */
  closeRun(): void {
    const own = readLog(this.log).filter(([access, , test]) => test === undefined && access !== 'load');
    const { stamps, runner } = readObserved(own, this.root, this.startedAt);
    this.kept.push(...own);
    this.stamps = { ...stamps, ...this.stamps };
    this.isBlind ||= runner.unseen !== undefined;
    writeFileSync(this.log, '');
  }

  /** Whether the runner can serve another run, which then begins. */
  openRun(): boolean {
    this.startedAt = Date.now();
    return !this.isBlind && firstChanged(this.root, this.stamps) === undefined;
  }
}
