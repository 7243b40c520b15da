import type { Approvals } from './approval.ts';
import type { Boundaries, BoundaryChange, Consumer } from './boundary.ts';
import type { PlannedCheck } from './check.ts';
import type { Contract, Criterion, Request } from './contract.ts';
import type { Failure, Result } from './evidence.ts';
import type { ImpactSet, Mode } from './impact.ts';
import type { BaselineTests, Observation } from './observation.ts';
import type { Provision } from './policy.ts';
import type { CheckKind, Obstacle } from './repository.ts';
import type { Baseline } from './trees.ts';
import type { NotChecked, Severity } from './verdict.ts';

export interface RunCount {
  failed: number;
  runs: number;
}

/** A failure that came in some runs and not in others, with how often it came on each side. */
export interface Intermittent {
  failure: Failure;
  now: RunCount;
  before: RunCount | undefined;
}

/** Where one check stands, once its runs are put side by side. */
export interface CheckOutcome {
  check: PlannedCheck;
  result: Result | undefined;
  /** A run that could still change the standing has not finished. */
  pending: boolean;
  obstacle?: Obstacle;
  /** Failures that this change brought. */
  introduced: Failure[];
  /** Failures that await their second run or the baseline's. */
  suspected: Failure[];
  inherited: Failure[];
  flaky: Failure[];
  /** The flaky failures, and those introduced ones that did not come in every run. */
  intermittent?: Intermittent[];
  /** Why the introduced failures could not be compared with the baseline. */
  doubt?: string;
  /** The check fails on the baseline too, in whatever way. */
  baselineFails?: boolean;
}

/** A suite beyond a project's main one, as it stands to the change. */
export interface SideSuite {
  id: string;
  /** Its script's. */
  name: string;
  project: string;
  root: string;
  /** The name by which a contract or the policy runs it whole. */
  check: string;
  /** Something names it, so it runs. */
  isOn: boolean;
  /** Its runner gives a result for each test. */
  isRead: boolean;
  /** Its test files that bear on the change or the contract. */
  tests: string[];
  /** The changed files that those import, and the ones among them whose change no other test seems to run. */
  reaches: string[];
  alone: string[];
  /** Its tests that are titled like a criterion. */
  titled: { criterion: string; file: string; title: string }[];
}

export type CriterionState = 'proven' | 'violated' | 'unknown' | 'not_applicable';

/** A place in a check's result. */
export interface Witness {
  check: PlannedCheck;
  file?: string | undefined;
  line?: number | undefined;
}

export interface CriterionOutcome {
  criterion: Criterion;
  state: CriterionState;
  evidence: string;
  /** For an unknown one: what is missing, if it is not a test. */
  lacks?: 'runner' | 'result' | 'script';
  /** For an unknown one whose test is in a suite that did not run: that script, and the flags of `prove` that run it. */
  owner?: { script: string; flags: string };
  witness?: Witness;
}

export interface Reproduction {
  state: 'proven' | 'missing' | 'pending' | 'untestable';
  evidence: string;
  witness?: Witness;
}

/** One thing that a kind of task has to show, other than a bugfix's reproduction. */
export interface Proof {
  what: 'new-behaviour' | 'metric' | 'hold' | 'forward' | 'compatibility' | 'recovery' | 'security' | 'conclusion';
  objective: Contract;
  /** `missing` is a fact about the change; `unknown` is a failure to see. */
  state: 'proven' | 'missing' | 'unknown' | 'pending';
  evidence: string;
  witness?: Witness;
}

/** A test as the baseline has it, which passed there and fails on the new code. */
export interface BrokenExpectation {
  check: PlannedCheck;
  /** Its path in the baseline. */
  file: string;
  title: string | undefined;
  line: number;
  evidence: string;
}

export interface Review {
  checkOutcomes: CheckOutcome[];
  criteria: CriterionOutcome[];
  invariants: { id: string; severity?: Severity; checkOutcomes: CheckOutcome[]; obstacle?: Obstacle }[];
  /** Undefined unless the task is a bugfix. */
  reproduction?: Reproduction;
  proofs: Proof[];
  boundaries: Boundaries;
  expectations: BrokenExpectation[];
  /** Tests that passed at the baseline, and that the run shows to be skipped or gone. */
  losses: {
    check: PlannedCheck;
    how: 'skipped' | 'fewer' | 'shrunk' | 'vanished' | 'redefined';
    titles: string[];
    file: string;
    line: number;
  }[];
  /** Why the baseline's version of an edited test could not be tried. */
  untried: Obstacle[];
}

/** Changed files, by how they stand to the declared scope. */
export interface ScopeFacts {
  outside: string[];
  unrelated: string[];
  sensitive: string[];
}

export interface NewDependency {
  file: string;
  name: string;
  line: number;
}

/** A check that the policy leaves to a later mode or to CI. */
export interface Postponed {
  id: string;
  kind: CheckKind;
  when: 'final' | 'ci';
}

/** All that the rules may look at. */
export interface FactSet extends Review {
  mode: Mode;
  session: string | null;
  contract: Contract;
  baseline: Baseline;
  impact: ImpactSet;
  scope: ScopeFacts;
  newDependencies: NewDependency[];
  /** The policy in force. */
  provisions: Provision[];
  observations: Observation[];
  baselineTests: BaselineTests;
  /** Rules of the policy that could not be applied. */
  unapplied: Obstacle[];
  requests: Request[];
  /** The commit under judgement, if it is not the working tree or the index. */
  commit: string | undefined;
  /** What is judged is what is on disk. */
  inPlace: boolean;
  /** Whether the test at this line of a check's file, or else any of its tests, may run a symbol of a changed file. */
  mayRun(check: PlannedCheck, line: number | undefined, path: string, symbol: string): boolean;
  /** Which of a file's changed functions a test file ran, if its execution record shows it to be all or none. */
  recordedRun(check: PlannedCheck, path: string): 'all' | 'none' | undefined;
  /** For a changed file. */
  isTestSide(path: string): boolean;
  /** It is an OpenAPI document or a JSON Schema, which the guard itself compares. */
  isSchema(path: string): boolean;
  matches(globs: string[], path: string): boolean;
  /** Of a package that was compared: it is private, and was so at the baseline. */
  isPrivate(folder: string): boolean;
  consumersOf(change: BoundaryChange): Consumer[];
  /** From CODEOWNERS. */
  ownersOf(path: string): string[];
  /** Hides the values of env files, and the secrets that this change added. */
  mask(text: string): string;
  postponed: Postponed[];
  notChecked: NotChecked[];
  sideSuites: SideSuite[];
  /** Why some checks may not have been found. */
  undiscovered: Obstacle | undefined;
  /** Parts of the repository that bear on the change, and that are not here to be checked. */
  outOfSight: Obstacle[];
  /** Whether `git diff` at the root shows a file's change, which it does not in a submodule. */
  isInGitDiff(path: string): boolean;
  exists(path: string): boolean;
  /** Files that changed while the verdict was being reached. */
  moved: string[];
  approvals: Approvals;
  /** How this guard is called from the repository root, and the flags that repeat this check. */
  guard: { program: string; flags: string; assets: string };
  /** Shell text that runs a check, or one of its builds, by hand. */
  reproduce(check: PlannedCheck, build?: string): string;
}
