// The entry to this library: asks each observer what the change's text shows.
import { provisionsOf } from '@oguard/contract';
import type {
  BaselineDefinition,
  BaselineTests,
  CruiseRequest,
  Mode,
  NewDependency,
  Observation,
  Obstacle,
  Provision,
  RepositoryModel,
  Shortcut,
  Suite,
  Untestable,
} from '@oguard/model';
import { cruisesFor } from './boundaries/cruise.ts';
import { importChanges } from './boundaries/imports.ts';
import { undeclaredPackages } from './boundaries/packages.ts';
import { projectCycles } from './boundaries/project-cycles.ts';
import { tagViolations } from './boundaries/tags.ts';
import type { Diff } from './diff.ts';
import { layoutNoise } from './noise/noise.ts';
import { deniedLicences, newDependencies } from './policy/dependencies.ts';
import { forbiddenAdditions } from './policy/forbidden.ts';
import { exceededLimits, generatedFiles } from './policy/limits.ts';
import { addedSecrets } from './policy/secrets.ts';
import { commandChanges, loosenedCommands, runnerChanges } from './settings/commands.ts';
import { loweredCoverage } from './settings/coverage.ts';
import { loosenedLint } from './settings/lint.ts';
import { loosenedTsconfigs } from './settings/tsconfig.ts';
import { addedShortcuts } from './shortcuts/added.ts';
import { addedSuppressions } from './suppressions.ts';
import { findBaselineTests } from './tests/baseline-tests.ts';
import { baselineDefinitions } from './tests/definitions.ts';
import { droppedTests } from './tests/dropped.ts';
import { traceTests } from './tests/history.ts';
import { weakenedTests } from './tests/weakened.ts';
import { untestableChanges } from './untestable.ts';
import { unusedAdditions } from './unused/unused.ts';

export interface DriftSetting {
  mode: Mode;
  /** The goal and the criteria. */
  task: string;
  provisions: Provision[];
  suites: Suite[];
  /** The changed tests with their helpers, fixtures and snapshots. */
  testSide: ReadonlySet<string>;
  /** The named checks on which the contract or the policy rests. */
  inUse: string[];
  /** The baseline's commands, and those of its suites that the given changes or another command line may have altered. */
  discoverBaseline(altering: string[]): Promise<{ model: RepositoryModel; suites: Suite[] }>;
}

export interface Drift {
  observations: Observation[];
  /** Rules of the policy that could not be applied. */
  unapplied: Obstacle[];
  newDependencies: NewDependency[];
  secrets: string[];
  shortcuts: Shortcut[];
  baselineTests: BaselineTests;
  untestable: Map<string, Untestable>;
  definitions: BaselineDefinition[];
  /** Set when the change may alter a command. */
  baselineModel: RepositoryModel | undefined;
  cruises: CruiseRequest[];
}

/** All that the change itself shows, and the runs that it calls for. */
export async function observe(diff: Diff, setting: DriftSetting): Promise<Drift> {
  const { provisions, suites } = setting;
  const isGenerated = generatedFiles(diff);
  const isRunAsTest = (path: string): boolean => suites.some(({ tests }) => tests.includes(path));
  const surroundings = { task: setting.task, testSide: setting.testSide, isRunAsTest, isGenerated };
  const history = traceTests(diff, suites);
  const imports = importChanges(diff);
  const secrets = await addedSecrets(diff);
  const forbidden = forbiddenAdditions(diff, provisionsOf(provisions, 'forbid'));
  const licences = await deniedLicences(diff, provisionsOf(provisions, 'licences'));
  const altering = runnerChanges(diff, suites).map((change) => change.from ?? change.path);
  const before = altering.length + commandChanges(diff).length > 0 ? await setting.discoverBaseline(altering) : undefined;
  const dropped = before ? droppedTests(diff, before.suites, suites) : [];
  // A test file that was renamed out of its runner's sight is reported as that, and not as deleted too.
  const weakened = weakenedTests(history).filter(({ file }) => !dropped.some(({ files }) => files?.includes(file)));
  return {
    observations: [
      ...secrets.observations,
      ...weakened,
      ...dropped,
      ...(before ? loosenedCommands(diff, before.model, setting.inUse) : []),
      ...loosenedTsconfigs(diff),
      ...(await loosenedLint(diff)),
      ...(await loweredCoverage(diff)),
      ...forbidden.observations,
      ...licences.observations,
      ...undeclaredPackages(diff, imports.added, suites),
      ...projectCycles(diff, imports.added),
      ...(await tagViolations(diff, imports.added)),
      ...addedSuppressions(diff, isGenerated),
      ...exceededLimits(diff, provisionsOf(provisions, 'limit'), isGenerated),
      ...layoutNoise(diff, surroundings),
      ...(setting.mode === 'final' ? unusedAdditions(diff, surroundings) : []),
    ],
    unapplied: [...forbidden.unapplied, ...licences.unapplied],
    newDependencies: newDependencies(diff),
    secrets: secrets.values,
    shortcuts: addedShortcuts(diff, surroundings),
    baselineTests: findBaselineTests(diff, history, setting.testSide),
    untestable: untestableChanges(diff, setting.testSide, suites),
    definitions: baselineDefinitions(diff, suites, before?.suites ?? []),
    baselineModel: before?.model,
    cruises: cruisesFor(diff, imports, setting.mode),
  };
}
