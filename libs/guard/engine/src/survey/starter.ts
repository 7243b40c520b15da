// Starts tools in a copy of the working tree, so that a config which writes files as it loads writes none of the user's.
import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { siteAt } from '@oguard/common';
import { addIgnoredFiles } from '@oguard/git';
import { tryScript, type TrialPlace } from '@oguard/javascript';
import { maskerOfRun } from '@oguard/masking';
import type { Command, Execution, RunSpec, Site, Trial } from '@oguard/model';
import { makeTemporaryDir, rootsHidden, runShell, usesPlugAndPlay, withPackages, type ProcessResult } from '@oguard/os';
import { temporaryCopy } from '@oguard/planner';
import { languageNamed } from '@oguard/registry';
import { prepare } from '@oguard/runner';
import { getOrInsert } from '@oguard/util';
import type { Inspection } from '../inspection/inspect.ts';
import { complaintIn, mayAwaitBuild, pathsIn } from './complaint.ts';

const TRIAL_SECONDS = 45;

/** Ignored folders that are large, and that no config reads. */
const NOT_COPIED = /(^|\/)(\.next|\.angular|target|cache)(\/|$)/;

export class Starter {
  private readonly home: string;
  private made: { dir: string; scratch: string; at: number } | undefined;
  private readonly shellRuns = new Map<string, Promise<ProcessResult>>();
  private readonly executions = new Map<string, Promise<Execution>>();

  constructor(private readonly inspection: Inspection) {
    this.home = inspection.repository.root;
  }

  /** Since the copy was ready. */
  elapsedMs(): number {
    return this.made ? Date.now() - this.made.at : 0;
  }

  async start(command: Command): Promise<Trial> {
    const trial = command.provided
      ? await this.tryProvided(command)
      : await tryScript(command, this.inspection.change.dir, () => this.placeFor(command));
    if (trial.outcome !== 'fails') return trial;
    if (pathsIn(complaintIn(trial.output)).some((path) => this.isOnlyAtHome(path, command.cwd)))
      return { outcome: 'untried', reason: 'it reads a file that a copy of the repository lacks' };
    const complaint = complaintIn(this.masked(trial.output, command));
    if (mayAwaitBuild(complaint, command, this.inspection.analysis.model))
      return { outcome: 'untried', reason: 'it may need a build first' };
    return { ...trial, output: complaint };
  }

  private async tryProvided({ id, provided }: Command): Promise<Trial> {
    const { language, check } = provided!;
    const { providers } = await languageNamed(language)!.tools.load();
    const site = siteAt({ ...this.copy(), home: this.home }, TRIAL_SECONDS * 1000);
    // The units of one workspace ask the same questions.
    const exec: Site['exec'] = (...request) => getOrInsert(this.executions, JSON.stringify(request), () => site.exec(...request));
    return providers[check.provider!]!.trial(check, this.inspection.analysis.model.listed?.[id] ?? [], { ...site, exec });
  }

  private placeFor(command: Command): TrialPlace {
    const { dir, scratch } = this.copy();
    const limits = { timeoutMs: TRIAL_SECONDS * 1000, memoryMb: command.memoryMb, offline: command.offline };
    const run = (text: string): Promise<ProcessResult> => {
      const { env, line } = prepare(this.specOf(command, text), scratch);
      return runShell(withPackages(dir, line), { cwd: join(dir, command.cwd), env, ...limits });
    };
    return {
      dir,
      workDir: scratch,
      tree: this.inspection.change.subject,
      limits,
      run: (line, sharedAs) => (sharedAs === undefined ? run(line) : getOrInsert(this.shellRuns, sharedAs, () => run(line))),
    };
  }

  private specOf({ kind, cwd, env, script, envFiles }: Command, line: string): RunSpec {
    return { dir: this.copy().dir, home: this.home, kind, cwd, line, env, script, envFiles, timeoutSeconds: TRIAL_SECONDS };
  }

  /** It is made when the first tool starts, and goes when this process ends. */
  private copy(): { dir: string; scratch: string } {
    this.made ??= { dir: this.copyOfWorktree(), scratch: makeTemporaryDir(this.home), at: Date.now() };
    return this.made;
  }

  private copyOfWorktree(): string {
    const { repository, change } = this.inspection;
    // A worktree that borrows its packages is read in a copy already. Yarn's Plug'n'Play lends none to a copy.
    if (change.dir !== this.home || usesPlugAndPlay(this.home)) return change.dir;
    const dir = temporaryCopy(repository.trees, change.worktree);
    addIgnoredFiles(repository.trees, change.worktree, dir, (path) => NOT_COPIED.test(path));
    return dir;
  }

  private isOnlyAtHome(path: string, cwd: string): boolean {
    const { dir } = this.copy();
    const inCopy = resolve(dir, cwd, path);
    const atHome = resolve(this.home, relative(dir, inCopy));
    return ['', '.js', '.ts', '.json'].some((ending) => existsSync(atHome + ending) && !existsSync(inCopy + ending));
  }

  private masked(output: string, command: Command): string {
    const { dir, scratch } = this.copy();
    const spec = this.specOf(command, command.line);
    const masker = maskerOfRun({ ...spec, env: prepare({ ...spec, line: '' }, scratch).env });
    return masker
      .text(rootsHidden([dir, this.home])(output))
      .replaceAll('{root}/', '')
      .replaceAll('{root}', '.');
  }
}
