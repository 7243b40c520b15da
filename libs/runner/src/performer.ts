import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, type Build, type Command, type Job, type JobOutcome, type Key, type RunSpec } from '@oguard/model';
import type { TaskHost } from '@oguard/nx';
import { ranOutOfDisk } from '@oguard/run-check';
import type { Store } from '@oguard/store';
import { digest, Trees } from '@oguard/system';
import { Copies } from './copies.ts';
import { stampOutputs } from './outputs.ts';
import type { WarmRunners } from './warm-runners.ts';

type Run = Awaited<ReturnType<TaskHost['run']>>;

const passed = ({ evidence }: Run): boolean => evidence.ending === 'exited' && evidence.exitCode === 0;

/** Carries out one job: its copy, its builds, then its command. */
export class Performer {
  private readonly copies: Copies;
  /** Builds under way or done, so that jobs share them. Undefined stands for one that was up to date. */
  private readonly builds = new Map<string, { inPlace: boolean; run: Promise<Run | undefined> }>();

  constructor(
    private readonly root: string,
    private readonly store: Store,
    private readonly host: TaskHost,
    private readonly warm: WarmRunners,
  ) {
    this.copies = new Copies(new Trees(root));
    this.copies.removeAll();
  }

  async perform(job: Job, signal: AbortSignal): Promise<JobOutcome> {
    try {
      const dir = job.copy ? await this.copies.dirFor(job.copy) : this.root;
      const built: string[] = [];
      let unconfined: boolean | undefined;
      // A project that this tree lacks has nothing to build.
      for (const build of job.builds.filter(({ command }) => existsSync(join(dir, command.cwd)))) {
        const run = await this.build(build, job, dir, signal);
        if (run && !passed(run)) return { ...run, build: build.command.id, built };
        if (run) built.push(build.command.id);
        unconfined ??= run?.evidence.unconfined;
      }
      if (!existsSync(join(dir, job.command.cwd))) throw new Error(`${job.command.cwd} does not exist there`);
      const spec = specOf(job.command, job.line, job, dir, this.root);
      const evidence = job.warm && (await this.warm.run(job, spec, signal));
      const run = evidence ? { evidence } : await this.runTask(job.key, spec, job.cache, signal);
      return { ...run, evidence: { ...run.evidence, unconfined: run.evidence.unconfined ?? unconfined }, built };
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
    for (const [name, { inPlace }] of this.builds) if (inPlace) this.builds.delete(name);
  }

  close(): void {
    this.copies.removeAll();
  }

  /** A task may have been killed, or its entry in Nx's cache may have lost its files. Neither says anything about the code. */
  private async runTask(key: Key, spec: RunSpec, cache: boolean, signal: AbortSignal): Promise<Run> {
    try {
      return await this.host.run(key, spec, cache, signal);
    } catch (error) {
      if (signal.aborted) throw error;
      return this.host.run(key, spec, false, signal);
    }
  }

  private async build(build: Build, job: Job, dir: string, signal: AbortSignal): Promise<Run | undefined> {
    const name = job.copy ? digest(dir, build.command.id) : digest(build.key, job.worktree);
    const shared = this.builds.get(name) ?? { inPlace: !job.copy, run: this.startBuild(build, name, job, dir, signal) };
    this.builds.set(name, shared);
    const run = await shared.run;
    if (run?.evidence.ending !== 'cancelled') return run;
    // The job that started it was cancelled, but this one still needs it.
    if (this.builds.get(name) === shared) this.builds.delete(name);
    return signal.aborted ? run : this.build(build, job, dir, signal);
  }

  /** A build is skipped only if its inputs and its outputs are both as it left them. Nx does not cache it, as its outputs may be undeclared. */
  private async startBuild(
    { command, key }: Build,
    name: Key,
    job: Job,
    dir: string,
    signal: AbortSignal,
  ): Promise<Run | undefined> {
    const { memos } = this.store;
    if (!job.copy) {
      const stamp = stampOutputs(dir, command);
      if (job.reuseBuilds && stamp !== undefined && memos.get('builds', command.id, key) === stamp) return undefined;
      memos.put('builds', command.id, key, 'started');
    }
    const run = await this.runTask(name, specOf(command, command.line, job, dir, this.root), false, signal);
    if (!job.copy && passed(run)) memos.put('builds', command.id, key, stampOutputs(dir, command) ?? 'none');
    return run;
  }
}

function specOf(
  { cwd, env, envFiles, requires, timeoutSeconds, memoryMb, offline, kind }: Command,
  line: string,
  job: Job,
  dir: string,
  home: string,
): RunSpec {
  return {
    dir,
    home,
    cwd,
    line,
    env,
    envFiles,
    requires,
    timeoutSeconds,
    memoryMb,
    offline,
    watch: job.copy ? undefined : { tree: job.worktree, rewritesAllowed: kind === 'build' },
  };
}
