// The repository's own steps go through the gate that the agent's commands go through. One that it asks about waits for a person.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { shownLine } from '@oguard/common';
import { provisionsOf } from '@oguard/contract';
import { openWorkspace } from '@oguard/impact';
import type { Command, Obstacle, PlannedCheck, RepositoryModel, StepJudgement, Tree } from '@oguard/model';
import { buildId, pathWithin, workDirOf } from '@oguard/os';
import { clip, digest, findingId, shellQuote, unique } from '@oguard/util';
import type { Inspection } from './input.ts';
import { obstacleToOffline } from './jobs/sandbox.ts';
import { temporaryCopy } from './temporary-copy.ts';

/** Shell text that the guard would run. */
interface Step {
  /** Tells it from the other steps. */
  name: string;
  cwd: string;
  text: string;
  env: Record<string, string>;
}

const HARMLESS: StepJudgement = { danger: undefined, scripts: [], byTextAlone: true };

const inputStep = (text: string): Step => ({ name: `the runtime input ${text}`, cwd: '.', text, env: {} });

function stepsOf({ id, cwd, env, line, expanded, requires, inputs }: Command): Step[] {
  return [
    { name: id, cwd, env, text: expanded ?? shownLine({ line }) },
    ...(requires ? [{ name: `what ${id} requires`, cwd, env, text: requires }] : []),
    ...inputs.commands.map(inputStep),
  ];
}

const commandsIn = ({ projects, builds, named }: RepositoryModel): Command[] => [
  ...projects.flatMap(({ commands, otherSuites = [] }) => [...commands, ...otherSuites.flatMap((suite) => suite.commands)]),
  ...Object.values(builds),
  ...Object.values(named),
];

/** A package manager's variables differ from one machine and version to the next. */
const ownVariables = ({ env }: Step): [string, string][] =>
  Object.entries(env).filter(([name]) => !/^(npm_|(PATH|INIT_CWD|NODE)$)/.test(name));

export class Gate {
  private readonly answers = new Map<string, string | undefined>();
  private readonly judged = new Map<string, StepJudgement>();
  private readonly harmless: { name: string; stamp: string; value: true }[] = [];
  private baseModel: Promise<RepositoryModel | undefined> | undefined;

  constructor(private readonly inspection: Inspection) {}

  /** The `runtime` inputs of Nx targets that must not run. Keys run those, so they are judged before any check is planned. */
  async heldInputs(): Promise<Set<string>> {
    const held = new Set<string>();
    for (const line of unique(commandsIn(this.inspection.analysis.model).flatMap(({ inputs }) => inputs.commands)))
      if (await this.obstacleTo(inputStep(line))) held.add(line);
    return held;
  }

  /** Gives an obstacle to each check that has a step, in itself or in its builds, which waits for a person. */
  async hold(checks: PlannedCheck[]): Promise<void> {
    const outcomes = new Map<Command, { obstacle?: Obstacle | undefined; noBaseline: boolean }>();
    for (const check of checks) {
      for (const command of [...check.builds.map((build) => build.command), check.command]) {
        if (!outcomes.has(command)) outcomes.set(command, await this.outcomeOf(command));
        const { obstacle, noBaseline } = outcomes.get(command)!;
        check.obstacle ??= obstacle;
        if (noBaseline) check.command = { ...check.command, noBaseline };
      }
    }
    this.inspection.store.memos.putAll('gate', this.harmless.splice(0));
  }

  private async outcomeOf(command: Command): Promise<{ obstacle?: Obstacle; noBaseline: boolean }> {
    let noBaseline = false;
    const unheld = obstacleToOffline(command);
    if (unheld) return { obstacle: unheld, noBaseline };
    for (const step of stepsOf(command)) {
      const obstacle = await this.obstacleTo(step);
      if (obstacle) return { obstacle, noBaseline };
      noBaseline ||= await this.harmsOnBaseline(step);
    }
    return { noBaseline };
  }

  private async obstacleTo(step: Step): Promise<Obstacle | undefined> {
    const { subject, root, trees } = this.inspection;
    const judgement = await this.judge(step, subject);
    if (!judgement.danger) return undefined;
    const approval = this.identityOf(step, judgement);
    if (this.isApproved(approval) || (await this.isTrustedInCi(approval))) return undefined;
    const last = judgement.scripts.at(-1);
    const manifest = join(step.cwd, 'package.json');
    const file = (last && pathWithin(root, last.file)) ?? (subject.files.has(manifest) ? manifest : undefined);
    const escaped = JSON.stringify(last?.script ?? step.text).slice(1, -1);
    const lines = (file === undefined ? undefined : trees.read(subject.id, file))?.split('\n') ?? [];
    return {
      reason: `\`${clip(step.text, 100)}\` was not run, and waits for a person. ${judgement.danger.reason}`,
      nextAction: 'Do not run it yourself. Ask the user whether this step may run, and to answer with: oguard approve {id}',
      cause: approval,
      approval,
      file,
      line: Math.max(1, lines.findIndex((text) => text.includes(escaped)) + 1),
    };
  }

  /** A copy of the baseline runs today's text, but the scripts that it calls as they were. */
  private async harmsOnBaseline(step: Step): Promise<boolean> {
    const { subject, trees, baseline, root, reviewedTree } = this.inspection;
    const { byTextAlone, scripts } = await this.judge(step, subject);
    if (byTextAlone) return false;
    const before = trees.list(baseline.tree);
    const paths = scripts.flatMap(({ file }) => pathWithin(root, file) ?? []);
    if (paths.every((path) => before.files.get(path) === subject.files.get(path))) return false;
    const old = await this.judge(step, before);
    return old.danger !== undefined && !this.isApproved(this.identityOf(step, old)) && reviewedTree !== baseline.tree;
  }

  private identityOf(step: Step, { scripts }: StepJudgement): string {
    const written = scripts.map(({ file, script }) => [pathWithin(this.inspection.root, file) ?? file, script.trim()]);
    return `step ${digest(step.cwd, step.text, ownVariables(step), written)}`;
  }

  private isApproved(identity: string): boolean {
    return this.inspection.decisions.get(findingId('check.unknown', identity)) === 'approved';
  }

  private async isTrustedInCi(identity: string): Promise<boolean> {
    const { trees, reviewedTree, subject } = this.inspection;
    if (!reviewedTree) return false;
    const before = trees.list(reviewedTree);
    const model = await (this.baseModel ??= this.discoverBase(before));
    const steps = (model ? commandsIn(model) : [])
      .flatMap((command) => [command, { ...command, line: command.coverage?.asWritten ?? command.line }])
      .flatMap(stepsOf);
    for (const step of steps.filter((each) => this.judged.has(this.stampOf(each, subject))))
      if (this.identityOf(step, await this.judge(step, before)) === identity) return true;
    return false;
  }

  private discoverBase(before: Tree): Promise<RepositoryModel | undefined> {
    const { trees, store, subject, provisions, plugins } = this.inspection;
    const changed = trees.changes(before.id, subject.id).map(({ path }) => path);
    return openWorkspace({
      dir: temporaryCopy(this.inspection, before.id),
      tree: before,
      trees,
      workDir: workDirOf(trees.root),
      memos: store.memos.forBaseline(),
      // The policy in force has the change's own additions.
      checks: provisionsOf(provisions, 'check').filter(
        ({ from, check }) => !changed.includes(from.file) || trees.read(before.id, from.file)?.includes(check.command),
      ),
      plugins: plugins.loaded,
    })
      .discover()
      .catch(() => undefined);
  }

  private stampOf(step: Step, tree: Tree): string {
    return digest(buildId(), step.cwd, step.text, ownVariables(step), tree === this.inspection.subject);
  }

  /** Losses are those that the user's own files would suffer, whichever tree the scripts come from. */
  private async judge(step: Step, tree: Tree): Promise<StepJudgement> {
    const { root, store, trees, worktree, provisions } = this.inspection;
    const stamp = this.stampOf(step, tree);
    const known = this.judged.get(stamp) ?? (store.memos.get('gate', step.name, stamp) ? HARMLESS : undefined);
    if (known) return known;
    const read = (file: string, fromDisk: (file: string) => string | undefined): string | undefined => {
      const path = pathWithin(root, file) ?? file;
      return tree.files.get(path) === trees.list(worktree).files.get(path) ? fromDisk(file) : trees.read(tree.id, path);
    };
    const variables = ownVariables(step).map(([name, value]) => `export ${name}=${shellQuote(value)}\n`);
    const judgement = await this.inspection.gate(variables.join('') + step.text, {
      cwd: join(root, step.cwd),
      home: homedir(),
      root,
      protectedBranches: () => provisionsOf(provisions, 'protected-branch').map(({ id }) => id),
      step: { answers: this.answers, read: tree.id === worktree ? undefined : read },
    });
    if (judgement.byTextAlone && !judgement.danger) this.harmless.push({ name: step.name, stamp, value: true });
    this.judged.set(stamp, judgement);
    return judgement;
  }
}
