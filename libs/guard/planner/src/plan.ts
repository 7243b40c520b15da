import { objectivesOf } from '@oguard/contract';
import { Diff, type Drift } from '@oguard/drift';
import { selectTests, suitesToDescribe, summarise, type ObservedCauses } from '@oguard/impact';
import {
  describeSuites,
  proposeBuilds,
  proposeCoverage,
  proposeCruises,
  proposeDeletedTests,
  proposeIgnoredTests,
  proposeLint,
  proposeMetrics,
  proposeNamed,
  proposeProvided,
  proposeTests,
  proposeTypechecks,
} from '@oguard/javascript';
import type {
  BaselineDefinition,
  Command,
  ImpactSet,
  PlannedCheck,
  Postponed,
  Proposal,
  SideSuite,
  Skipped,
  Suite,
  TreeId,
} from '@oguard/model';
import { buildId, isCi, workDirOf } from '@oguard/os';
import { digest, isCode, isInside, isNamedAsTest, isTestSide, unique } from '@oguard/util';
import { addBaselineCommands } from './baseline-commands.ts';
import { planBoundaries, type BoundaryPlan } from './boundaries/plan.ts';
import { Generators } from './builds/generators.ts';
import type { Inspection } from './input.ts';
import { mayRunOnInstalled } from './installed-packages.ts';
import { Keys } from './keys/keys.ts';
import { InputStamps } from './keys/stamps.ts';
import { leftOutOf } from './left-out.ts';
import { Gate } from './step-gate.ts';
import { narrowByRecords } from './tests/narrow.ts';
import { findObservedCauses } from './tests/observed-causes.ts';
import { sortOtherSuites } from './tests/other-suites.ts';
import { checksNamedBy, metricsOf, testFilesFor } from './tests/references.ts';

type Bound = ReturnType<typeof testFilesFor>;

export interface Plan {
  impact: ImpactSet;
  checks: PlannedCheck[];
  /** The same before this machine's execution records narrowed them. */
  candidates: PlannedCheck[];
  skipped: Skipped[];
  postponed: Postponed[];
  /** Run only if the review asks for them. */
  metrics: PlannedCheck[];
  deletedTests: PlannedCheck[];
  baselineChecks: { check: PlannedCheck; definition: BaselineDefinition }[];
  /** The changed tests with their helpers, fixtures and snapshots. */
  testSide: ReadonlySet<string>;
  diff: Diff;
  drift: Drift;
  boundaries: BoundaryPlan;
  referenced: Map<string, string[]>;
  sideSuites: SideSuite[];
}

export function suitesOf(
  { root, dir, subject, store, adapter, analysis: { model, graph } }: Inspection,
  commands: Command[],
): ReturnType<typeof describeSuites> {
  const installed = ({ project }: Command): string => adapter.installed(graph.projects.get(project)!);
  return describeSuites({ dir, tree: subject, model, memos: store.memos, workDir: workDirOf(root), installed }, commands);
}

/** Only the first time are all test files read. After that, those that matched and those that changed. */
function guessBound({ contract, store, trees, subject, analysis }: Inspection, find: (files: string[]) => Bound): Bound {
  if (contract.acceptance.length === 0) return find([]);
  const stamp = digest(buildId(), contract.acceptance);
  const last = store.memos.get('contract', 'tests', stamp) as { tree: TreeId; files: string[] } | undefined;
  const edited = last && trees.editedBetween(last.tree, subject.id);
  const candidates = edited ? unique([...last.files, ...edited.keys()]).toSorted() : [...subject.files.keys()];
  const listed = new Set(Object.values(analysis.model.listed ?? {}).flat());
  const bound = find(candidates.filter((path) => listed.has(path) || isNamedAsTest(path) || (isCode(path) && isTestSide(path))));
  const files = unique([...bound.reasons.keys(), ...[...bound.referenced.values()].flat()]);
  if (last?.tree !== subject.id) store.memos.put('contract', 'tests', stamp, { tree: subject.id, files });
  return bound;
}

function notingUntested(proposal: Proposal): Proposal {
  const { untested } = proposal.command;
  if (!untested) return proposal;
  return { ...proposal, reason: `${proposal.reason}; ${untested} was never tested with the guard, so it runs whole` };
}

export async function planWith(
  inspection: Inspection,
  driftOf: (inspection: Inspection, diff: Diff, suites: Suite[], testSide: ReadonlySet<string>) => Promise<Drift>,
): Promise<Plan> {
  const { analysis, subject: tree, trees, baseline, dir, mode, contract } = inspection;
  const { model } = analysis;
  const findBound = (files: string[]): Bound =>
    testFilesFor(contract, {
      projects: model.projects,
      files,
      has: (path) => tree.files.has(path),
      read: (paths) => analysis.read(paths),
    });

  // The contract's tests are first looked for by name, to know which runners to ask; then among what those really run.
  const guessed = guessBound(inspection, findBound);
  const stamps = new InputStamps(inspection, inspection.worktree);
  const observed = findObservedCauses(inspection, stamps);
  const generators = new Generators(inspection);
  const owners = new Map(model.projects.flatMap(({ commands }) => commands.map(({ id, project }) => [id, project] as const)));
  const causeOf: ObservedCauses = (id, file) =>
    observed.causeOf(id, file) ?? generators.causeFor(file === undefined ? owners.get(id)! : analysis.ownerOf(file));
  const named = [...guessed.reasons.keys()].map((path) => analysis.ownerOf(path));
  const commands = suitesToDescribe(analysis, unique([...named, ...observed.projects, ...generators.affected()]), mode);
  const main = await suitesOf(inspection, commands);
  const side = await sortOtherSuites(inspection, main.suites, guessed, (some) => suitesOf(inspection, some));
  const described = { ...main, suites: [...main.suites, ...side.turnedOn] };
  const bound = findBound(unique(described.suites.flatMap((suite) => suite.tests)));
  // A suite that runs whole stands for each test file under it.
  const wholes = described.suites
    .filter((suite) => suite.tests.length === 0)
    .flatMap(({ command }) =>
      [...guessed.reasons].filter(([path]) => isInside(path, command.cwd)).map(([, reason]) => [command.id, reason] as const),
    );
  const tests = selectTests(analysis, described.suites, mode, new Map([...bound.reasons, ...wholes]), causeOf);

  const testSide = new Set(analysis.testSideChanges(described.suites));
  const diff = new Diff(analysis, trees.list(baseline.tree), dir, trees, ({ path }) => inspection.isTakenIn(path));
  const drift = await driftOf(inspection, diff, described.suites, testSide);
  const boundaries = await planBoundaries(inspection, diff);

  const context = { mode, model, tree, radius: analysis, regenerated: (project: string) => generators.causeFor(project)?.reason };
  const others = [proposeLint(context), proposeTypechecks(context), proposeProvided(context)];
  const proposals = [
    ...proposeTests(tests.selected),
    ...proposeIgnoredTests(context, described.suites, inspection.root),
    ...others.flatMap(({ proposed }) => proposed),
    ...proposeCoverage(context, described.suites, (paths) => analysis.read(paths)),
    ...proposeCruises(context, drift.cruises),
    ...proposeNamed(context, checksNamedBy(contract)),
    ...proposeMetrics(context, objectivesOf(contract).flatMap(metricsOf)),
    ...(mode === 'final' || objectivesOf(contract).some(({ kind }) => kind === 'maintenance')
      ? proposeBuilds(context, (id) => causeOf(id, undefined))
      : []),
  ];
  const isLater = ({ command: { when } }: Proposal): boolean =>
    (when === 'ci' && !isCi()) || (when === 'final' && mode === 'fast');
  const later = proposals.filter(isLater);
  const gate = new Gate(inspection);
  const keys = new Keys(inspection, await gate.heldInputs(), stamps, generators);
  const planned = proposals.filter((proposal) => !isLater(proposal)).map((proposal) => keys.plan(notingUntested(proposal)));
  const deletedTests = proposeDeletedTests(context, described.suites, drift.baselineTests.deleted)
    .filter((proposal) => !isLater(proposal))
    .map((proposal) => keys.plan(proposal));
  const baselineChecks = drift.definitions.flatMap((definition) =>
    planned
      .filter(({ id }) => id === definition.command)
      .map((check) => ({ definition, check: keys.plan({ ...check, command: { ...check.command, ...definition.was } }) })),
  );
  const onBaseline = addBaselineCommands(planned, model, drift.baselineModel);
  await gate.hold([...planned, ...onBaseline, ...deletedTests, ...baselineChecks.map(({ check }) => check)]);
  // An old script that waits for a person is not run.
  for (const check of planned) if (check.onBaseline?.obstacle) check.command = { ...check.command, noBaseline: true };
  const { checks: due, skipped: idle } = narrowByRecords(inspection, keys, planned);
  const borrowed = mayRunOnInstalled(inspection)
    ? ['This commit has another lockfile. Unless its packages install offline, it runs on those installed now.']
    : [];
  return {
    impact: summarise(analysis, [...borrowed, ...tests.doubts], tests.lasting),
    checks: [...due.filter(({ command }) => command.kind !== 'metric'), ...(boundaries.check ? [boundaries.check] : [])],
    candidates: [...planned, ...(boundaries.check ? [boundaries.check] : [])],
    metrics: due.filter(({ command }) => command.kind === 'metric'),
    deletedTests,
    baselineChecks,
    testSide,
    diff,
    drift,
    boundaries,
    skipped: [
      ...idle,
      ...tests.skipped,
      ...described.skipped,
      ...others.flatMap(({ skipped }) => skipped),
      ...later.map(({ id, command, files }) => ({
        id,
        kind: command.kind,
        project: command.project,
        files,
        reason: `it runs only in ${command.when === 'ci' ? 'CI' : 'final mode'}`,
      })),
      ...model.projects.flatMap((project) => leftOutOf(project, side.all)),
    ],
    postponed: later.map(({ id, command }) => ({ id, kind: command.kind, when: command.when as 'final' | 'ci' })),
    referenced: bound.referenced,
    sideSuites: side.all,
  };
}
