import type { Boundaries } from './boundary.ts';
import type { PlannedCheck, Skipped } from './check.ts';
import type { Contract, Criterion, Severity } from './contract.ts';
import type { Failure, Result } from './evidence.ts';
import type { StoppedReuse } from './execution.ts';
import type { LineProof } from './line-proof.ts';
import type { CheckKind, Obstacle } from './repository.ts';
import type { ReviewedShortcut } from './shortcut.ts';
import type { UnneededHunk, WeakProof } from './weak-proof.ts';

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

/** How one check came out, once its runs are put side by side. */
export interface CheckOutcome {
  check: PlannedCheck;
  result: Result | undefined;
  /** A run that could still change the outcome has not finished. */
  pending: boolean;
  obstacle?: Obstacle;
  /** Failures that this change brought. */
  introduced: Failure[];
  /** Failures that await their second run or the baseline's. */
  suspected: Failure[];
  inherited: Failure[];
  flaky: Failure[];
  /** Those introduced or suspected failures that only show the objective's fix or feature to be missing still. */
  expected?: Failure[];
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
  /** For an unknown one: what is missing, if it is not a test. With `strength` its test is vacuous, and with `assertion` shared. */
  lacks?: 'runner' | 'result' | 'script' | 'strength' | 'assertion';
  /** For an unknown one whose test is in a suite that did not run: that script, and the flags of `prove` that run it. */
  owner?: { script: string; flags: string };
  /** For an unknown one with nothing bound to it: a test with no result, which may hold a test titled like it. */
  awaits?: PlannedCheck;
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
  /** For an unknown metric: it was measured, but the difference may be noise. */
  isWithinNoise?: boolean;
  /** For missing new behaviour: there are tests for it, and they cannot fail. */
  isVacuous?: boolean;
  evidence: string;
  witness?: Witness;
}

/** A test as the baseline has it, which passed there and fails on the new code. */
export interface BrokenExpectation {
  check: PlannedCheck;
  /** Its path in the baseline. */
  file: string;
  title: string | undefined;
  /** With no result for each test: the old tests that the output names as failed. */
  named?: { file: string; title: string }[];
  line: number;
  evidence: string;
}

/** A test that the change adds or edits. */
export interface NewTest {
  file: string;
  title: string;
  state: 'failing' | 'passing';
}

export interface Review {
  checkOutcomes: CheckOutcome[];
  /** The planned checks that other results made needless. */
  needless: Skipped[];
  criteria: CriterionOutcome[];
  invariants: { id: string; severity?: Severity; checkOutcomes: CheckOutcome[]; obstacle?: Obstacle }[];
  /** Undefined unless the task is a bugfix. */
  reproduction?: Reproduction;
  proofs: Proof[];
  /** The tests that were written for a bugfix or a feature, as far as they have run. */
  newTests: NewTest[];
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
  /** Those that no run has refuted. */
  shortcuts: ReviewedShortcut[];
  /** In final mode, unless a test fails anew. */
  lineProof?: LineProof | undefined;
  weakProofs: WeakProof[];
  unneeded: UnneededHunk[];
  /** The projects in which a file that could have been reused has just failed. */
  stoppedReuse: StoppedReuse[];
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
