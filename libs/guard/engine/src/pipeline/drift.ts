// What the change's text shows: the drift rules, and the rules of plugins.
import { provisionsOf } from '@oguard/contract';
import { observe, type Diff, type Drift } from '@oguard/drift';
import { openWorkspace } from '@oguard/impact';
import { describeSuites } from '@oguard/javascript';
import type { Command, RepositoryModel, Suite } from '@oguard/model';
import { buildId, workDirOf } from '@oguard/os';
import { checksNamedBy, temporaryCopy, type PlanInput } from '@oguard/planner';
import { digest, folderOf, isInside } from '@oguard/util';
import type { Inspection } from '../inspection/inspect.ts';
import { checksAlwaysRun } from '../inspection/invariants.ts';
import { applyPlugins } from './plugin-rules.ts';

export async function driftOf(
  inspection: Inspection,
  diff: Diff,
  suites: Suite[],
  testSide: ReadonlySet<string>,
): Promise<Drift> {
  const { mode, contract } = inspection;
  const { provisions, plugins } = inspection.policy;
  const seen = await observe(diff, {
    mode,
    task: [contract.goal, ...contract.acceptance.map(({ statement }) => statement)].join('\n'),
    provisions,
    suites,
    testSide,
    inUse: [...new Set([...checksNamedBy(contract).keys(), ...checksAlwaysRun(provisions).map(({ check }) => check)])],
    discoverBaseline: (altering) => discoverBaseline(inspection, suites, altering),
  });
  const { observations, unapplied } = await applyPlugins(plugins, inspection, diff, testSide);
  return { ...seen, observations: [...seen.observations, ...observations], unapplied: [...seen.unapplied, ...unapplied] };
}

/** Runs discovery on a copy of the baseline, and asks the runners there whose commands or configs changed. */
async function discoverBaseline(
  { repository: { trees, store }, change: { baseline }, policy, workspace, analysis }: PlanInput,
  current: Suite[],
  altering: string[],
): Promise<{ model: RepositoryModel; suites: Suite[] }> {
  const memos = store.memos.forBaseline();
  const checks = provisionsOf(policy.provisions, 'check');
  const now = analysis.model.projects.flatMap(({ commands }) => commands.filter(({ kind }) => kind === 'test'));
  const shape = ({ id, line, cwd, env }: Command): string => digest(id, line, cwd, env);
  const stamp = digest(buildId(), baseline.tree, checks, altering, now.map(shape), workspace.installed(analysis.graph.root));
  const known = memos.get('commands', 'all', stamp) as { model: RepositoryModel; suites: Suite[] } | undefined;
  if (known) return known;

  const place = {
    dir: temporaryCopy(trees, baseline.tree),
    tree: trees.list(baseline.tree),
    workDir: workDirOf(trees.root),
    memos,
  };
  const adapter = openWorkspace({ ...place, trees, checks, plugins: policy.plugins.loaded });
  // A baseline that cannot be read ran no test, and mending it must be possible.
  const model = await adapter.discover().catch(() => ({ ...analysis.model, projects: [], named: {} }));
  const loads = (command: Command): string[] =>
    current
      .filter((suite) => suite.command.id === command.id)
      .flatMap(({ configFiles, setup }) => [...configFiles, ...setup.flatMap(({ files }) => files)]);
  const mayDiffer = (command: Command): boolean =>
    command.provided !== undefined ||
    !now.some((other) => shape(other) === shape(command)) ||
    altering.some(
      (path) => loads(command).includes(path) || isInside(path, command.cwd) || isInside(command.cwd, folderOf(path)),
    );
  const { suites } = await describeSuites(
    { ...place, model, installed: ({ project }) => adapter.installed(model.projects.find(({ name }) => name === project)!) },
    model.projects.flatMap(({ commands }) => commands.filter((command) => command.kind === 'test' && mayDiffer(command))),
  );
  memos.put('commands', 'all', stamp, { model, suites });
  return { model, suites };
}
