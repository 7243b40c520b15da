import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { firstChanged, Trees } from '@oguard/git';
import type { Command, Job, JobOutcome, Key, RunSpec } from '@oguard/model';
import type { TaskHost } from '@oguard/nx';
import { removeAbandoned } from '@oguard/os';
import type { Store } from '@oguard/store';
import { messageOf } from '@oguard/util';
import { Builder, type Run } from './builder.ts';
import { ranOutOfDisk } from './command/disk.ts';
import { Copies } from './copies.ts';
import type { Spares } from './copies/spares.ts';
import { specOfBuild, specOfCheck, withOwnRecord } from './nx-tasks.ts';
import type { WarmRunners } from './warm-runners.ts';

/** Carries out one job: its copy, its builds, then its command. */
export class Performer {
  private readonly copies: Copies;
  private readonly builder: Builder;

  constructor(
    private readonly root: string,
    store: Store,
    private readonly host: TaskHost,
    private readonly warm: WarmRunners,
    spares: Spares,
  ) {
    this.copies = new Copies(new Trees(root), spares);
    removeAbandoned();
    this.builder = new Builder(root, store.memos, this.copies, async (name, build, job, dir, signal) => {
      // Node's permission model would refuse the observer.
      const preloads = !/--(experimental-)?permission\b/.test(build.command.line);
      const observe = { preloads, searches: build.command.generates !== undefined, blind: false, known: [] };
      const spec = specOfBuild({ ...specOf(build.command, build.command.line, job, dir, root), observe }, build, job);
      return withOwnRecord(await this.runTask(name, spec, false, signal), spec);
    });
  }

  async perform(job: Job, signal: AbortSignal): Promise<JobOutcome> {
    try {
      if (!job.copy) return await this.performIn(undefined, job, signal);
      // Nx loads while the copy is made.
      this.host.prepare();
      const outcome = await this.copies.run(job, job.copy, (dir, guarded) => this.performIn(dir, guarded, signal));
      return this.builder.needsWorkingTree(job, outcome) ? await this.performIn(undefined, job, signal) : outcome;
    } catch (error) {
      const diskFull = ranOutOfDisk(this.root, [messageOf(error)]);
      return {
        diskFull,
        obstacle: {
          reason: job.copy ? messageOf(error) : `${job.command.id} could not be run: ${messageOf(error)}`,
          nextAction: diskFull ? 'Free some disk space, then check again.' : 'Check again.',
        },
      };
    }
  }

  /** While no job runs, anything may happen to the working tree's build outputs. */
  rest(): void {
    this.builder.rest();
  }

  close(): void {
    this.copies.removeAll();
  }

  private async performIn(copyDir: string | undefined, job: Job, signal: AbortSignal): Promise<JobOutcome> {
    const { dir, built, failed, whole } = await this.builder.prepare(job, copyDir, signal);
    if (failed) return { ...failed.run, build: failed.id, built };
    // A build's check has nothing of its own to run.
    if (job.command.kind === 'build' && whole) return { ...whole, built };
    if (!existsSync(join(dir, job.command.cwd))) throw new Error(`${job.command.cwd} does not exist there`);
    const { observe, transformCache, recording } = job;
    const spec = specOfCheck({ ...specOf(job.command, job.line, job, dir, this.root), observe, transformCache, recording }, job);
    const evidence = job.warm && dir === this.root && (await this.warm.run(job, spec, signal));
    if (evidence && !job.warm!.since?.comparesOnly) return { evidence, built };
    const run = withOwnRecord(await this.runTask(job.key, spec, job.cache, signal), spec);
    // Where a warm checker could only compare declarations, the command's own compiler has now found the errors.
    return { ...run, ...(evidence && { evidence: { ...run.evidence, report: evidence.report } }), built };
  }

  /** A task may have been killed, or its entry in Nx's cache may have lost its files. Neither says anything about the code. */
  private async runTask(key: Key, spec: RunSpec, cache: boolean, signal: AbortSignal): Promise<Run> {
    try {
      const run = await this.host.run(key, spec, cache, signal);
      // The key cannot hold what only the run itself showed to be an input.
      const isStale = run.nx.hit && firstChanged(spec.dir, run.evidence.observed?.stamps ?? {}) !== undefined;
      return isStale ? await this.host.run(key, spec, false, signal) : run;
    } catch (error) {
      if (signal.aborted) throw error;
      return this.host.run(key, spec, false, signal);
    }
  }
}

function specOf(
  { cwd, env, script, envFiles, requires, timeoutSeconds, memoryMb, offline, kind }: Command,
  line: string,
  job: Job,
  dir: string,
  home: string,
): RunSpec {
  return {
    dir,
    home,
    kind,
    cwd,
    line,
    env,
    script,
    envFiles,
    requires,
    timeoutSeconds,
    memoryMb,
    offline,
    lowPriority: job.ahead,
    watch: dir !== home ? undefined : { tree: job.worktree, rewritesAllowed: kind === 'build' },
  };
}
