import type { Diff, Drift } from '@oguard/drift';
import { summarise } from '@oguard/impact';
import { proposeDeletedTests } from '@oguard/javascript';
import type {
  BaselineDefinition,
  ImpactSet,
  PlannedCheck,
  Postponed,
  Proposal,
  SideSuite,
  Skipped,
  StoppedReuse,
} from '@oguard/model';
import { isCi } from '@oguard/os';
import { withBaselineCommands } from './baseline-commands.ts';
import { planBoundaries, type BoundaryPlan } from './boundaries/plan.ts';
import { CheckGate } from './check-gate.ts';
import type { PlanInput } from './input.ts';
import { mayRunOnInstalled } from './installed-packages.ts';
import { Keys } from './keys/keys.ts';
import { leftOutOf } from './left-out.ts';
import { checkContextOf, proposeChecks } from './proposals.ts';
import type { TestChoice } from './tests/choose.ts';
import { narrowByRecords } from './tests/narrow.ts';
import { planReuse } from './tests/reuse.ts';
import { inWholeSuites } from './tests/whole-suites.ts';

export interface Plan {
  impact: ImpactSet;
  checks: PlannedCheck[];
  /** The same before this machine's execution records narrowed them. */
  candidates: PlannedCheck[];
  skipped: Skipped[];
  /** Checks that the policy leaves to a later mode or to CI. */
  postponed: Postponed[];
  /** These three run only if the review asks for them. */
  metrics: PlannedCheck[];
  deletedTests: PlannedCheck[];
  baselineChecks: { check: PlannedCheck; definition: BaselineDefinition }[];
  boundaries: BoundaryPlan;
  /** The test files that each test reference of the contract can mean. */
  referenced: Map<string, string[]>;
  sideSuites: SideSuite[];
  stoppedReuse: StoppedReuse[];
}

/** What the change's text shows with no command run. */
export interface ChangeText {
  diff: Diff;
  drift: Drift;
  /** The changed tests with their helpers, fixtures and snapshots. */
  testSide: ReadonlySet<string>;
}

const OTHER_LOCKFILE = 'This commit has another lockfile. Unless its packages install offline, it runs on those installed now.';

/** The second half of planning: adds the other checks to the chosen tests, and gives each its builds and its key. */
export async function planChecks(input: PlanInput, tests: TestChoice, { diff, drift }: ChangeText): Promise<Plan> {
  const { mode, analysis } = input;
  const boundaries = await planBoundaries(input, diff);
  const context = checkContextOf(input, tests, boundaries.check?.unlessSame);
  const proposals = proposeChecks(context, input, tests, drift.cruises);
  const isDue = ({ command: { when } }: Proposal): boolean =>
    !((when === 'ci' && !isCi()) || (when === 'final' && mode === 'fast'));
  const later = proposals.proposed.filter((proposal) => !isDue(proposal));

  const gate = new CheckGate(input);
  const keys = new Keys(input, await gate.heldInputs(), tests.generators, tests.stamps);
  const keyed = proposals.proposed.filter(isDue).map((proposal) => keys.plan(notingUntested(proposal)));
  const planned = await gate.screen(withBaselineCommands(keyed, analysis.model, drift.baselineModel));
  const deleted = proposeDeletedTests(context, tests.suites, drift.baselineTests.deleted, (path) =>
    analysis.readBaseline(path),
  ).filter(isDue);
  const deletedTests = await gate.screen(deleted.map((proposal) => keys.plan(proposal)));
  const baselineChecks: Plan['baselineChecks'] = [];
  for (const definition of drift.definitions) {
    const asBefore = keyed
      .filter(({ id }) => id === definition.command)
      .map((check) => keys.plan({ ...check, command: { ...check.command, ...definition.was } }));
    for (const check of await gate.screen(asBefore)) baselineChecks.push({ definition, check });
  }

  const byRecords = narrowByRecords(input, keys, planned);
  // Only fast mode follows names, and only where there is a test to leave out.
  const narrowed =
    mode === 'fast' && byRecords.checks.some((check) => check.byImportsAlone || check.throughBuild)
      ? (await import('./tests/by-names.ts')).narrowByNames(input, byRecords)
      : byRecords;
  const { checks: apart, stopped } = planReuse(input, keys, narrowed.checks);
  const checks = inWholeSuites(apart, tests.inseparable, keys);
  const comparison = boundaries.check ? [boundaries.check] : [];
  const doubts = [...(mayRunOnInstalled(input) ? [OTHER_LOCKFILE] : []), ...tests.selection.doubts];
  return {
    impact: summarise(analysis, { ...tests.selection, doubts }),
    checks: [...checks.filter(({ command }) => command.kind !== 'metric'), ...comparison],
    candidates: [...planned, ...comparison],
    skipped: [
      ...narrowed.skipped,
      ...tests.selection.skipped,
      ...tests.skipped,
      ...proposals.skipped,
      ...later.map(asSkipped),
      ...analysis.model.projects.flatMap((project) => leftOutOf(project, tests.sideSuites)),
    ],
    postponed: later.map(({ id, command }) => ({ id, kind: command.kind, when: command.when as 'final' | 'ci' })),
    metrics: checks.filter(({ command }) => command.kind === 'metric'),
    deletedTests,
    baselineChecks,
    boundaries,
    referenced: tests.referenced,
    sideSuites: tests.sideSuites,
    stoppedReuse: stopped,
  };
}

function notingUntested(proposal: Proposal): Proposal {
  const { untested } = proposal.command;
  if (!untested) return proposal;
  return { ...proposal, reason: `${proposal.reason}; ${untested} was never tested with the guard, so it runs whole` };
}

function asSkipped({ id, command: { kind, project, when }, files }: Proposal): Skipped {
  return { id, kind, project, files, reason: `it runs only in ${when === 'ci' ? 'CI' : 'final mode'}` };
}
