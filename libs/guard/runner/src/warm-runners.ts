import { freemem } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLink, Trees } from '@oguard/git';
import type { Job, RunEvidence, RunSpec, SinceBaseline, WarmRun } from '@oguard/model';
import { Scales, stateDirOf } from '@oguard/os';
import { allPresent, dismiss, Presence } from '@oguard/store';
import { digest, isCode, isGuardFile, isProse, isToolConfig } from '@oguard/util';
import { runWatched } from './command/watch.ts';
import { leastUsefulFirst, runnersOverLimit } from './warm-memory.ts';
import { WarmRunner } from './warm-runner.ts';

/** Of test runners, and of compilers: in a worktree, among all its workers. */
const MOST_RUNNERS = 4;
/** How long a new runner waits for an old one to make room. After that its job runs afresh. */
const ROOM_MS = 3000;
const IDLE_MS = 300_000;
const LEAST_FREE_BYTES = 512 * 2 ** 20;
/** After a run, its answer goes first. At rest, a process may still start a worker or give memory back. */
const WEIGH_MS = { afterRun: 100, atRest: 3000 };

interface Kept {
  runner: WarmRunner;
  presence: Presence;
  basis: string;
  usedAt: number;
  uses: number;
  isCompiler: boolean;
  busy: boolean;
}

/** The warm runners of one worker, one for each command. */
export class WarmRunners {
  private readonly kept = new Map<string, Kept>();
  /** Also those that were stopped, until their processes are gone. */
  private readonly endings = new Set<Promise<unknown>>();

  private weighAt = 0;

  /** `worker` is this process. `host` holds Nx for it. */
  constructor(
    private readonly root: string,
    private readonly worker: Presence,
    private readonly host: { pid: number | undefined },
  ) {}

  /** Undefined when a warm runner could not do it, and the job is to be run afresh. */
  async run(job: Job, spec: RunSpec, signal: AbortSignal): Promise<RunEvidence | undefined> {
    const trees = new Trees(this.root);
    const kept = await this.runnerFor(job, spec, trees);
    if (!kept) return undefined;
    const { runner, presence } = kept;
    presence.markUsed();
    const attempt = async (): Promise<RunEvidence> => {
      await runner.rested();
      const evidence = signal.aborted ? undefined : await runner.run(requestFor(job, trees), spec, signal);
      if (!evidence) throw new Error('The warm runner gave no report.');
      return evidence;
    };
    const evidence = await runWatched(trees, spec.watch!, attempt).catch(() => undefined);
    kept.busy = false;
    kept.usedAt = Date.now();
    kept.uses += 1 / (1 + job.warm!.distance);
    this.weighAt = Date.now() + WEIGH_MS.afterRun;
    return evidence;
  }

  /** Whether a runner that has started already would take the job. */
  isReadyFor({ warm, command }: Job): boolean {
    return warm !== undefined && this.kept.get(command.id)?.runner.alive === true;
  }

  /** Ends those that are no longer worth their memory. True while any is left. */
  tidy(): boolean {
    if (this.kept.size > 0 && Date.now() >= this.weighAt) this.keepWithinLimit();
    for (const [id, { runner, presence, usedAt, busy }] of this.kept) {
      if (!busy && (Date.now() - usedAt > IDLE_MS || presence.isDismissed)) runner.stop();
      if (!runner.alive) this.kept.delete(id);
    }
    return this.kept.size > 0;
  }

  /** Resolves once no test runner is winding down a run that it has already answered. */
  async rested(): Promise<void> {
    await Promise.all([...this.kept.values()].filter(({ isCompiler }) => !isCompiler).map(({ runner }) => runner.rested()));
  }

  async close(): Promise<void> {
    for (const { runner } of this.kept.values()) runner.stop();
    await Promise.all(this.endings);
  }

  /** A runner at work keeps its last weight: what it takes for a run, it gives back. Those of other workers are asked to end. */
  private keepWithinLimit(): void {
    this.weighAt = Date.now() + WEIGH_MS.atRest;
    const scales = new Scales();
    this.worker.noteWeight({ megabytes: Math.ceil(process.memoryUsage.rss() / 2 ** 20 + scales.alone(this.host.pid)) });
    for (const { runner, presence, busy, uses } of this.kept.values())
      if (!busy && runner.alive) presence.noteWeight({ megabytes: Math.ceil(runner.megabytesOn(scales)), uses });
    const stateDir = stateDirOf(this.root);
    for (const each of runnersOverLimit(allPresent(stateDir), Date.now())) dismiss(stateDir, each);
  }

  private async runnerFor({ command, worktree, warm }: Job, spec: RunSpec, trees: Trees): Promise<Kept | undefined> {
    const { line, setting, configFiles } = warm!;
    const basis = digest(line, setting, configFiles && keptOf(trees.list(worktree).files, configFiles));
    const known = this.kept.get(command.id);
    if (known?.basis === basis && !known.presence.isDismissed) {
      known.busy = true;
      await known.runner.rested();
      known.runner.stopIfStale();
    } else known?.runner.stop();
    if (freemem() < LEAST_FREE_BYTES) for (const other of this.kept.values()) if (other !== known) other.runner.stop();
    if (known?.runner.alive) return known;

    const presence = await this.takePlace(command.id, known);
    const details = { basis, usedAt: Date.now(), uses: known?.uses ?? 0, isCompiler: isCompilers(command.id), busy: true };
    return presence && this.keep(command.id, { ...details, presence }, { ...spec, line });
  }

  private keep(id: string, details: Omit<Kept, 'runner'>, spec: RunSpec): Kept {
    try {
      const kept = { ...details, runner: new WarmRunner(spec) };
      const ending = kept.runner.ended.finally(() => {
        details.presence.end();
        this.endings.delete(ending);
      });
      this.endings.add(ending);
      this.kept.set(id, kept);
      return kept;
    } catch (error) {
      details.presence.end();
      throw error;
    }
  }

  /** Makes room by ending the least useful runner. One worker runs jobs at a time, so those of the others are idle. */
  private async takePlace(name: string, replaced: Kept | undefined): Promise<Presence | undefined> {
    const stateDir = stateDirOf(this.root);
    for (const deadline = Date.now() + ROOM_MS; Date.now() < deadline; await sleep(20)) {
      const runners = allPresent(stateDir).filter(
        (each) => each.kind === 'warm-runner' && isCompilers(each.name) === isCompilers(name),
      );
      if (runners.length < MOST_RUNNERS) return new Presence(stateDir, { kind: 'warm-runner', name });
      // The runner that this one replaces is on its way out.
      if (runners.some(({ id }) => id === replaced?.presence.id)) continue;
      const busy = [...this.kept.values()].filter((each) => each.busy).map(({ presence }) => presence.id);
      const leaving = leastUsefulFirst(runners, Date.now()).find(({ id }) => !busy.includes(id));
      if (!leaving) return undefined;
      dismiss(stateDir, leaving);
      this.tidy();
    }
    return undefined;
  }
}

const isCompilers = (commandId: string): boolean => commandId.startsWith('typecheck:');

/** A test runner keeps where each import leads, and what its native parts read, which the observer cannot see. */
function keptOf(files: ReadonlyMap<string, string>, configFiles: string[]): string[] {
  const mayBeEdited = (path: string, blob: string): boolean =>
    (isCode(path) || isProse(path)) && !isLink(blob) && !isToolConfig(path) && !configFiles.includes(path);
  return [...files].filter(([path]) => !isGuardFile(path)).map(([path, blob]) => (mayBeEdited(path, blob) ? path : path + blob));
}

function requestFor({ units, warm }: Job, trees: Trees): WarmRun {
  const pathsOf = (some: Job['units']): string[] => some.flatMap(({ files }) => files).map((file) => join(trees.root, file));
  return {
    files: pathsOf(units),
    decisive: pathsOf(units.filter((unit) => unit.decisive)),
    since: warm!.since && withTexts(warm!.since, trees),
  };
}

function withTexts({ baseline, files, startsFrom, compare, comparesOnly }: SinceBaseline, trees: Trees): WarmRun['since'] {
  const absolute = (path: string): string => join(trees.root, path);
  const blobs = trees.list(baseline).files;
  const edited = files.map(({ path }) => path).filter((path) => blobs.has(path));
  const texts = trees.readBlobs(edited.map((path) => blobs.get(path)!));
  return {
    baseline,
    files: files.map((file) => ({ ...file, path: absolute(file.path) })),
    startsFrom: startsFrom?.map(absolute),
    compare: compare.map(absolute),
    comparesOnly,
    texts: Object.fromEntries(edited.map((path, index) => [absolute(path), texts[index]!])),
  };
}
