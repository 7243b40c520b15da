import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { firstChanged } from '@oguard/git';
import type { Build, Job, JobOutcome, Key, Stamps } from '@oguard/model';
import type { TaskHost } from '@oguard/nx';
import { namesIn, temporaryRoot } from '@oguard/os';
import type { Memos } from '@oguard/store';
import { digest, unique } from '@oguard/util';
import type { Copies } from './copies.ts';
import { hasDevServer } from './dev-servers.ts';
import { Generated } from './generated.ts';
import { inputsOfBuild, stampOutputs, stampSources } from './outputs.ts';

export type Run = Awaited<ReturnType<TaskHost['run']>>;

type RunBuild = (name: Key, build: Build, job: Job, dir: string, signal: AbortSignal) => Promise<Run>;

/** Where a job is to run, and how its builds went there. */
interface Prepared {
  dir: string;
  built: string[];
  /** The run of the last build, with the inputs of those before it too. */
  whole?: Run | undefined;
  failed?: { id: string; run: Run };
}

const passed = ({ evidence }: Run): boolean => evidence.ending === 'exited' && evidence.exitCode === 0;

function withInputsOf(earlier: Run | undefined, run: Run): Run {
  const [before, now] = [earlier?.evidence.observed, run.evidence.observed];
  if (!before || !now) return run;
  const runner = {
    inputs: unique([...before.runner.inputs, ...now.runner.inputs]),
    unseen: now.runner.unseen ?? before.runner.unseen,
  };
  return { ...run, evidence: { ...run.evidence, observed: { ...now, runner, stamps: { ...before.stamps, ...now.stamps } } } };
}

/** Runs the builds that jobs need, in the working tree only where that does no harm. */
export class Builder {
  /** Builds under way or done, so that jobs share them. Undefined stands for one that was up to date. */
  private readonly runs = new Map<string, { inPlace: boolean; run: Promise<Run | undefined> }>();
  /** The last build of each copy. They run in turn there, so that each one's writes can be told apart. */
  private readonly turns = new Map<string, Promise<unknown>>();
  private readonly generated: Generated;

  constructor(
    private readonly root: string,
    private readonly memos: Memos,
    private readonly copies: Copies,
    private readonly runBuild: RunBuild,
  ) {
    this.generated = new Generated(root, memos);
  }

  /** `copyDir` is the job's own copy, if it has one. */
  async prepare(job: Job, copyDir: string | undefined, signal: AbortSignal): Promise<Prepared> {
    const dir =
      copyDir ??
      ((await this.hasStaleCode(job, signal)) || (await this.mustMove(job, signal))
        ? await this.copies.dirFor(job.spare!)
        : this.root);
    return this.buildAll(job.builds, job, dir, signal);
  }

  /** Whether a build's own check failed in its copy for want of a folder beside the repository, and can do no harm in place. */
  needsWorkingTree(job: Job, outcome: JobOutcome): boolean {
    if (job.command.kind !== 'build' || job.copy?.tree !== job.worktree || !('evidence' in outcome) || !outcome.build)
      return false;
    const neighbours = namesIn(dirname(this.root)).filter((name) => name !== basename(this.root));
    // A copy lies directly in the temporary folder.
    const sought = outcome.evidence.output.replaceAll(`${temporaryRoot()}/`, '../').matchAll(/\.\.\/([\w@-][\w@.-]*)/g);
    if (![...sought].some(([, name]) => neighbours.includes(name!))) return false;
    return !job.builds.some((build) => this.writesSources(build)) && !hasDevServer(this.root);
  }

  /** While no job runs, anything may happen to the working tree's build outputs. */
  rest(): void {
    for (const [name, { inPlace }] of this.runs) if (inPlace) this.runs.delete(name);
  }

  /** Whether the change has outdated a generator's output. Only a run in the copy can tell what that would be now. */
  private async hasStaleCode(job: Job, signal: AbortSignal): Promise<boolean> {
    const generators = job.builds.filter(({ command }) => command.generates);
    for (const generator of generators.filter((each) => !this.generated.isKnown(each))) {
      const dir = await this.copies.dirFor(job.spare!).catch(() => undefined);
      if (dir) await this.shared(generator, job, dir, signal);
    }
    return generators.some((each) => this.generated.isStale(each));
  }

  /** Whether a build would write the user's own files, or pull its output from under a dev server. A run in the copy tells the first. */
  private async mustMove(job: Job, signal: AbortSignal): Promise<boolean> {
    const due = job.builds.filter(
      (build) => !build.command.generates && !this.runs.has(this.nameOf(build, job, this.root)) && !this.isUpToDate(build, job),
    );
    if (due.length === 0 || !job.spare) return false;
    const writes = (build: Build): unknown => this.writesSources(build);
    if (due.some(writes) || hasDevServer(this.root)) return true;
    // Fast mode goes by the last such run.
    if (job.mode === 'fast' && due.every((build) => writes(build) === false)) return false;
    // Where no copy can be made, a build that does write is still noticed, and its evidence is void.
    const dir = await this.copies.dirFor(job.spare).catch(() => undefined);
    if (dir) await this.buildAll(job.builds.slice(0, job.builds.indexOf(due.at(-1)!) + 1), job, dir, signal);
    return due.some(writes);
  }

  /** Undefined until a run in a copy has shown it. */
  private writesSources({ command }: Build): unknown {
    return command.editsFiles ?? this.memos.get('build-writes', command.id, digest(command.line));
  }

  private async buildAll(builds: Build[], job: Job, dir: string, signal: AbortSignal): Promise<Prepared> {
    const prepared: Prepared = { dir, built: [] };
    // A project that this tree lacks has nothing to build.
    for (const build of builds.filter(({ command }) => existsSync(join(dir, command.cwd)))) {
      const { generates } = build.command;
      if (generates && dir === this.root) continue;
      const run = await this.shared(build, job, dir, signal);
      // One that needs a service may fail here, and the output at hand then serves as it does the user.
      if (generates && this.generated.changedInputs(build).length === 0) continue;
      if (run && !passed(run)) return { ...prepared, failed: { id: build.command.id, run } };
      if (run) prepared.built.push(build.command.id);
      prepared.whole = run && withInputsOf(prepared.whole, run);
    }
    return prepared;
  }

  private nameOf({ command, key }: Build, job: Job, dir: string): Key {
    return dir === this.root ? digest(key, job.worktree) : digest(dir, command.id);
  }

  private async shared(build: Build, job: Job, dir: string, signal: AbortSignal): Promise<Run | undefined> {
    const name = this.nameOf(build, job, dir);
    const inPlace = dir === this.root;
    const shared = this.runs.get(name) ?? {
      inPlace,
      run: inPlace ? this.runInPlace(build, job, signal) : this.inTurn(dir, () => this.runInCopy(build, job, dir, signal)),
    };
    this.runs.set(name, shared);
    const run = await shared.run;
    if (run?.evidence.ending !== 'cancelled') return run;
    // The job that started it was cancelled, but this one still needs it.
    if (this.runs.get(name) === shared) this.runs.delete(name);
    return signal.aborted ? run : this.shared(build, job, dir, signal);
  }

  private inTurn(dir: string, start: () => Promise<Run>): Promise<Run> {
    const run = (this.turns.get(dir) ?? Promise.resolve()).then(start, start);
    this.turns.set(dir, run);
    return run;
  }

  /** Its inputs and its outputs are both as it left them. */
  private isUpToDate({ command, key }: Build, job: Job): boolean {
    const left =
      job.reuseBuilds && (this.memos.get('builds', command.id, key) as { outputs?: string; inputs: Stamps } | undefined);
    if (!left || left.outputs === undefined) return false;
    return left.outputs === stampOutputs(this.root, command) && firstChanged(this.root, left.inputs) === undefined;
  }

  private async runInPlace(build: Build, job: Job, signal: AbortSignal): Promise<Run | undefined> {
    const { command, key } = build;
    if (this.isUpToDate(build, job)) return undefined;
    this.memos.put('builds', command.id, key, {});
    const run = await this.runBuild(this.nameOf(build, job, this.root), build, job, this.root, signal);
    if (passed(run))
      this.memos.put('builds', command.id, key, {
        outputs: stampOutputs(this.root, command),
        inputs: inputsOfBuild(this.root, command, run.evidence),
      });
    return run;
  }

  private async runInCopy(build: Build, job: Job, dir: string, signal: AbortSignal): Promise<Run> {
    const { command } = build;
    const copy = (job.copy ?? job.spare)!;
    const isLikeWorktree = copy.tree === job.worktree && copy.withIgnoredFiles !== undefined && !copy.comparedWith;
    const start = (): Promise<Run> => this.runBuild(this.nameOf(build, job, dir), build, job, dir, signal);
    if (!isLikeWorktree) return start();
    if (command.generates) return this.generated.watch(build, dir, start);
    const before = stampSources(dir);
    const run = await start();
    const writes = before !== stampSources(dir);
    // A hit in Nx's cache does not show what a real run would write.
    if (writes || (passed(run) && !run.nx.hit)) this.memos.put('build-writes', command.id, digest(command.line), writes);
    return run;
  }
}
