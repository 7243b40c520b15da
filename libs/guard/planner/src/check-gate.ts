// The repository's own commands pass the same gate as the agent's. A step that the gate asks about waits for a person.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { shownLine } from '@oguard/common';
import { provisionsOf } from '@oguard/contract';
import { openWorkspace } from '@oguard/impact';
import type { Command, Obstacle, PlannedCheck, RepositoryModel, StepJudgement, Tree } from '@oguard/model';
import { buildId, pathWithin, workDirOf } from '@oguard/os';
import { clip, digest, findingId, shellQuote, unique } from '@oguard/util';
import type { PlanInput } from './input.ts';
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

/** What the gate says of one command. */
interface Ruling {
  obstacle?: Obstacle;
  /** The baseline's version of its scripts may do harm, so it must not run there. */
  noBaseline: boolean;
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

export class CheckGate {
  private readonly rulings = new Map<Command, Ruling>();
  private readonly answers = new Map<string, string | undefined>();
  private readonly judged = new Map<string, StepJudgement>();
  private readonly harmless: { name: string; stamp: string; value: true }[] = [];
  private baseModel: Promise<RepositoryModel | undefined> | undefined;

  constructor(private readonly input: PlanInput) {}

  /** The `runtime` inputs of Nx targets that must not run. Keys run those, so they are judged before any check is planned. */
  async heldInputs(): Promise<Set<string>> {
    const held = new Set<string>();
    for (const line of unique(commandsIn(this.input.analysis.model).flatMap(({ inputs }) => inputs.commands)))
      if (await this.obstacleTo(inputStep(line))) held.add(line);
    return held;
  }

  /** The checks, each with an obstacle if one of its steps, or of its builds' steps, waits for a person. */
  async screen(checks: PlannedCheck[]): Promise<PlannedCheck[]> {
    const screened: PlannedCheck[] = [];
    for (const check of checks) screened.push(await this.screenOne(check));
    this.input.repository.store.memos.putAll('gate', this.harmless.splice(0));
    return screened;
  }

  /** What keeps a command from running, apart from its builds. */
  async obstacleToCommand(command: Command): Promise<Obstacle | undefined> {
    return (await this.rulingOn(command)).obstacle;
  }

  private async screenOne(check: PlannedCheck): Promise<PlannedCheck> {
    const rulings: Ruling[] = [];
    for (const command of [...check.builds.map((build) => build.command), check.command]) {
      if (!this.rulings.has(command)) this.rulings.set(command, await this.rulingOn(command));
      rulings.push(this.rulings.get(command)!);
    }
    const onBaseline = check.onBaseline && (await this.screenOne(check.onBaseline));
    // An old script that waits for a person is not run either.
    const noBaseline = rulings.some((ruling) => ruling.noBaseline) || onBaseline?.obstacle !== undefined;
    return {
      ...check,
      obstacle: check.obstacle ?? rulings.find((ruling) => ruling.obstacle)?.obstacle,
      command: noBaseline ? { ...check.command, noBaseline } : check.command,
      ...(onBaseline && { onBaseline }),
    };
  }

  private async rulingOn(command: Command): Promise<Ruling> {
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
    const { root, trees } = this.input.repository;
    const { subject } = this.input.change;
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
    const { root, trees } = this.input.repository;
    const { subject, baseline, reviewedTree } = this.input.change;
    const { byTextAlone, scripts } = await this.judge(step, subject);
    if (byTextAlone) return false;
    const before = trees.list(baseline.tree);
    const paths = scripts.flatMap(({ file }) => pathWithin(root, file) ?? []);
    if (paths.every((path) => before.files.get(path) === subject.files.get(path))) return false;
    const old = await this.judge(step, before);
    return old.danger !== undefined && !this.isApproved(this.identityOf(step, old)) && reviewedTree !== baseline.tree;
  }

  private identityOf(step: Step, { scripts }: StepJudgement): string {
    const written = scripts.map(({ file, script }) => [pathWithin(this.input.repository.root, file) ?? file, script.trim()]);
    return `step ${digest(step.cwd, step.text, ownVariables(step), written)}`;
  }

  private isApproved(identity: string): boolean {
    return this.input.decisions.get(findingId('check.unknown', identity)) === 'approved';
  }

  private async isTrustedInCi(identity: string): Promise<boolean> {
    const { reviewedTree, subject } = this.input.change;
    if (!reviewedTree) return false;
    const before = this.input.repository.trees.list(reviewedTree);
    const model = await (this.baseModel ??= this.discoverBase(before));
    const steps = (model ? commandsIn(model) : [])
      .flatMap((command) => [command, { ...command, line: command.coverage?.asWritten ?? command.line }])
      .flatMap(stepsOf);
    for (const step of steps.filter((each) => this.judged.has(this.stampOf(each, subject))))
      if (this.identityOf(step, await this.judge(step, before)) === identity) return true;
    return false;
  }

  private discoverBase(before: Tree): Promise<RepositoryModel | undefined> {
    const { trees, store } = this.input.repository;
    const { provisions, plugins } = this.input.policy;
    const changed = trees.changes(before.id, this.input.change.subject.id).map(({ path }) => path);
    return openWorkspace({
      dir: temporaryCopy(trees, before.id),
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
    return digest(buildId(), step.cwd, step.text, ownVariables(step), tree === this.input.change.subject);
  }

  /** Harm is judged against the user's own files, whichever tree the scripts come from. */
  private async judge(step: Step, tree: Tree): Promise<StepJudgement> {
    const { root, store, trees, gate } = this.input.repository;
    const { worktree } = this.input.change;
    const { provisions } = this.input.policy;
    const stamp = this.stampOf(step, tree);
    const known = this.judged.get(stamp) ?? (store.memos.get('gate', step.name, stamp) ? HARMLESS : undefined);
    if (known) return known;
    const read = (file: string, fromDisk: (file: string) => string | undefined): string | undefined => {
      const path = pathWithin(root, file) ?? file;
      return tree.files.get(path) === trees.list(worktree).files.get(path) ? fromDisk(file) : trees.read(tree.id, path);
    };
    const variables = ownVariables(step).map(([name, value]) => `export ${name}=${shellQuote(value)}\n`);
    const judgement = await gate(variables.join('') + step.text, {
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
