// A warm runner rereads edited modules. What its config and plugins read or listed, it keeps.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstChanged, observerEnvironment, readLog, readObserved } from '@oguard/git';
import type { Observed, RunSpec, Stamps } from '@oguard/model';
import { pathWithin, type Entry } from '@oguard/os';
import { transformCacheFor } from './command/observing.ts';

/** Observes a warm runner over all its runs. */
export class WarmInputs {
  private readonly log: string;
  /** The runner's own reads, which every later run rests on too. */
  private kept: Entry[] = [];
  /** Each as it was when the runner first used it. */
  private stamps: Stamps = {};
  private isBlind = false;
  private startedAt = Date.now();

  private readonly root: string;
  private readonly transforms: ReturnType<typeof transformCacheFor>;

  constructor(
    private readonly spec: RunSpec,
    scratch: string,
  ) {
    mkdirSync(scratch, { recursive: true });
    this.root = spec.dir;
    this.log = join(scratch, 'observed.log');
    this.transforms = transformCacheFor(spec, scratch);
  }

  /** Only a test runner is observed. Any other tool says what it read. */
  environment(env: NodeJS.ProcessEnv): Record<string, string> {
    const { runner, preloads } = this.spec.observe ?? {};
    const { forJest, cache } = this.transforms;
    const orders = { root: this.root, log: this.log, runner, skipsPackages: true, transformLog: cache?.log };
    this.isBlind = runner !== undefined && !preloads;
    return { ...forJest, ...(runner && preloads && observerEnvironment(orders, env)) };
  }

  /** What the run that has just answered was seen to use, or said that it `read`. */
  ofRun(observe: RunSpec['observe'], read: string[] = []): Observed {
    const known = new Set(observe?.known);
    const told = read.flatMap((path): Entry[] => {
      const inner = pathWithin(this.root, path);
      if (inner === undefined || /(^|\/)node_modules\//.test(inner)) return [['package', path]];
      return known.has(inner) ? [] : [['load', path]];
    });
    return readObserved([...this.kept, ...this.entries(), ...told], this.root, this.startedAt, observe?.known);
  }

  /** Call it once a run has wound down, however it ended. */
  closeRun(): void {
    const own = this.entries().filter(([access, , test]) => test === undefined && access !== 'load');
    const { stamps, runner } = readObserved(own, this.root, this.startedAt);
    this.kept = [...new Map([...this.kept, ...own].map((entry) => [String(entry), entry])).values()];
    this.stamps = { ...stamps, ...this.stamps };
    this.isBlind ||= runner.unseen !== undefined;
    writeFileSync(this.log, '');
  }

  /** Whether the runner can serve another run, which then begins. */
  openRun(): boolean {
    this.startedAt = Date.now();
    return !this.isBlind && firstChanged(this.root, this.stamps) === undefined;
  }

  /** A module that comes from Jest's cache rests on what its transformer read when it was made. */
  private entries(): Entry[] {
    return [...readLog(this.log), ...(this.transforms.cache?.entries() ?? [])];
  }
}
