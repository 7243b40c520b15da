import { freemem } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLink, Trees } from '@oguard/git';
import type { Job, RunEvidence, RunSpec } from '@oguard/model';
import { stateDirOf } from '@oguard/os';
import { allPresent, dismiss, Presence } from '@oguard/store';
import { digest, isCode, isGuardFile, isProse, isToolConfig } from '@oguard/util';
import { runWatched } from './command/watch.ts';
import { WarmRunner } from './warm-runner.ts';

/** In a worktree, among all its workers. */
const MOST_RUNNERS = 4;
/** How long a new runner waits for an old one to make room. After that its job runs afresh. */
const ROOM_MS = 3000;
const IDLE_MS = 300_000;
const LEAST_FREE_BYTES = 512 * 2 ** 20;

interface Kept {
  runner: WarmRunner;
  presence: Presence;
  basis: string;
  usedAt: number;
  busy: boolean;
}

/** The warm runners of one worker, one for each test command. */
export class WarmRunners {
  private readonly kept = new Map<string, Kept>();
  /** Also those that were stopped, until their processes are gone. */
  private readonly endings = new Set<Promise<unknown>>();

  constructor(private readonly root: string) {}

  /** Undefined when a warm runner could not do it, and the job is to be run afresh. */
  async run(job: Job, spec: RunSpec, signal: AbortSignal): Promise<RunEvidence | undefined> {
    const trees = new Trees(this.root);
    const kept = await this.runnerFor(job, spec, trees);
    if (!kept) return undefined;
    const { runner, presence } = kept;
    presence.markUsed();
    const pathsOf = (units: Job['units']): string[] => units.flatMap(({ files }) => files).map((file) => join(this.root, file));
    const request = { files: pathsOf(job.units), decisive: pathsOf(job.units.filter((unit) => unit.decisive)) };
    const attempt = async (): Promise<RunEvidence> => {
      await runner.rested();
      const evidence = signal.aborted ? undefined : await runner.run(request, spec.observe, signal);
      if (!evidence) throw new Error('The warm runner gave no report.');
      return evidence;
    };
    const evidence = await runWatched(trees, spec.watch!, attempt).catch(() => undefined);
    kept.busy = false;
    kept.usedAt = Date.now();
    return evidence;
  }

  /** Ends those that are no longer worth their memory. True while any is left. */
  tidy(): boolean {
    for (const [id, { runner, presence, usedAt, busy }] of this.kept) {
      if (!busy && (Date.now() - usedAt > IDLE_MS || presence.isDismissed)) runner.stop();
      if (!runner.alive) this.kept.delete(id);
    }
    return this.kept.size > 0;
  }

  /** Resolves once no runner is winding down a run that it has already answered. */
  async rested(): Promise<void> {
    await Promise.all([...this.kept.values()].map(({ runner }) => runner.rested()));
  }

  async close(): Promise<void> {
    for (const { runner } of this.kept.values()) runner.stop();
    await Promise.all(this.endings);
  }

  private async runnerFor({ command, worktree, warm }: Job, spec: RunSpec, trees: Trees): Promise<Kept | undefined> {
    const { line, setting, configFiles } = warm!;
    // A runner keeps where each import leads, and what its native parts read, which the observer cannot see.
    const mayBeEdited = (path: string, blob: string): boolean =>
      (isCode(path) || isProse(path)) && !isLink(blob) && !isToolConfig(path) && !configFiles.includes(path);
    const files = [...trees.list(worktree).files].filter(([path]) => !isGuardFile(path));
    const basis = digest(
      line,
      setting,
      files.map(([path, blob]) => (mayBeEdited(path, blob) ? path : path + blob)),
    );
    const known = this.kept.get(command.id);
    if (known?.basis === basis && !known.presence.isDismissed) {
      known.busy = true;
      await known.runner.rested();
      known.runner.stopIfStale();
    } else known?.runner.stop();
    if (freemem() < LEAST_FREE_BYTES) for (const other of this.kept.values()) if (other !== known) other.runner.stop();
    if (known?.runner.alive) return known;

    const presence = await this.takePlace(command.id, known);
    return presence && this.keep(command.id, { presence, basis, usedAt: Date.now(), busy: true }, { ...spec, line });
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

  /** Makes room by ending the least recently used runner. One worker runs jobs at a time, so those of the others are idle. */
  private async takePlace(name: string, replaced: Kept | undefined): Promise<Presence | undefined> {
    const stateDir = stateDirOf(this.root);
    for (const deadline = Date.now() + ROOM_MS; Date.now() < deadline; await sleep(20)) {
      const runners = allPresent(stateDir).filter(({ kind }) => kind === 'warm-runner');
      if (runners.length < MOST_RUNNERS) return new Presence(stateDir, { kind: 'warm-runner', name });
      // The runner that this one replaces is on its way out.
      if (runners.some(({ id }) => id === replaced?.presence.id)) continue;
      const busy = [...this.kept.values()].filter((each) => each.busy).map(({ presence }) => presence.id);
      const oldest = runners.find(({ id }) => !busy.includes(id));
      if (!oldest) return undefined;
      dismiss(stateDir, oldest);
      this.tidy();
    }
    return undefined;
  }
}
