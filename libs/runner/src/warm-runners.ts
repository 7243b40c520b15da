import { freemem } from 'node:os';
import { join } from 'node:path';
import { isCode, isGuardFile, isProse, isToolConfig, type Job, type RunEvidence, type RunSpec } from '@oguard/model';
import { runWatched } from '@oguard/run-check';
import { digest, isLink, Trees } from '@oguard/system';
import { WarmRunner } from './warm-runner.ts';

const MOST_RUNNERS = 4;
const IDLE_MS = 300_000;
const LEAST_FREE_BYTES = 512 * 2 ** 20;

/** The warm runners of one worker, one for each test command. */
export class WarmRunners {
  /** The least recently used comes first. */
  private readonly kept = new Map<string, { runner: WarmRunner; basis: string; usedAt: number }>();

  constructor(private readonly root: string) {}

  /** Undefined when a warm runner could not do it, and the job is to be run afresh. */
  async run(job: Job, spec: RunSpec, signal: AbortSignal): Promise<RunEvidence | undefined> {
    const trees = new Trees(this.root);
    const runner = await this.runnerFor(job, spec, trees);
    const pathsOf = (units: Job['units']): string[] => units.flatMap(({ files }) => files).map((file) => join(this.root, file));
    const request = { files: pathsOf(job.units), decisive: pathsOf(job.units.filter((unit) => unit.decisive)) };
    const attempt = async (): Promise<RunEvidence> => {
      await runner.rested();
      const evidence = signal.aborted ? undefined : await runner.run(request, spec.observe, signal);
      if (!evidence) throw new Error('The warm runner gave no report.');
      return evidence;
    };
    return runWatched(trees, spec.watch!, attempt).catch(() => undefined);
  }

  /** Ends those that are no longer worth their memory. True while any is left. */
  tidy(): boolean {
    for (const [id, { runner, usedAt }] of this.kept) {
      if (Date.now() - usedAt > IDLE_MS || this.kept.size > MOST_RUNNERS) runner.stop();
      if (!runner.alive) this.kept.delete(id);
    }
    return this.kept.size > 0;
  }

  /** Resolves once no runner is winding down a run that it has already answered. */
  async rested(): Promise<void> {
    await Promise.all([...this.kept.values()].map(({ runner }) => runner.rested()));
  }

  async close(): Promise<void> {
    await Promise.all([...this.kept.values()].map(({ runner }) => (runner.stop(), runner.ended)));
  }

  private async runnerFor({ command, worktree, warm }: Job, spec: RunSpec, trees: Trees): Promise<WarmRunner> {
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
    if (known?.basis === basis) {
      await known.runner.rested();
      known.runner.stopIfStale();
    } else known?.runner.stop();
    if (freemem() < LEAST_FREE_BYTES) for (const other of this.kept.values()) if (other !== known) other.runner.stop();
    const runner = known?.runner.alive ? known.runner : new WarmRunner({ ...spec, line });
    this.kept.delete(command.id);
    this.kept.set(command.id, { runner, basis, usedAt: Date.now() });
    this.tidy();
    return runner;
  }
}
