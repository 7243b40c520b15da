// The steps in which the facts are put to the rules. Findings are listed in the order of their steps.
import { objectivesOf } from '@oguard/contract';
import type {
  Boundaries,
  BrokenExpectation,
  CheckOutcome,
  Contract,
  CriterionOutcome,
  Observation,
  ObservationKind,
  Proof,
  Reproduction,
  Review,
} from '@oguard/model';
import type { AllFacts } from './facts/facts.ts';
import { inheritedCauses, type InheritedCause } from './shared/inherited.ts';
import { testGaps, type TestGap } from './shared/test-gaps.ts';

/** Some rule must take each of these steps, or a fault would pass unreported. */
export type RequiredStep = `observed ${ObservationKind}` | `missing ${Proof['what']}`;

/** What each step hands to the rules, one at a time. A step about the whole change hands them the facts, once. */
export interface Subjects extends Record<`observed ${ObservationKind}`, Observation>, Record<`missing ${Proof['what']}`, Proof> {
  /** A check with a failure that is new, may be new, or is flaky. */
  failingCheck: CheckOutcome;
  lostTests: Review['losses'][number];
  boundaryChange: Boundaries['changes'][number];
  brokenExpectation: BrokenExpectation;
  /** A build that fails on the baseline too. */
  inheritedBuild: CheckOutcome;
  obstacles: AllFacts;
  /** All the failures that the baseline has too, by cause. */
  inheritedFailures: InheritedCause[];
  sandbox: AllFacts;
  criterion: CriterionOutcome;
  reproduction: Reproduction;
  /** A proof that could be neither shown nor refuted. */
  unknownProof: Proof;
  /** What was found by breaking or undoing the change for a task's proof. */
  taskProof: AllFacts;
  objective: Contract;
  amendments: AllFacts;
  scope: AllFacts;
  taskKind: AllFacts;
  drift: AllFacts;
  testGap: TestGap;
  /** For a rule that fits no other step. */
  change: AllFacts;
  /** The ids of the checks that did not finish. `judge` takes this step unless a block has cancelled them. */
  pendingChecks: string[];
  /** `judge` takes this step only if the others found nothing. */
  nothingFound: AllFacts;
}

export type Step = keyof Subjects;

export type Visit = { [S in Step]: [step: S, subject: Subjects[S]] }[Step];

const each = <S extends Step>(step: S, subjects: Subjects[S][]): Visit[] => subjects.map((subject) => [step, subject] as Visit);

const isFailing = ({ introduced, suspected, flaky }: CheckOutcome): boolean =>
  introduced.length + suspected.length + flaky.length > 0;

const isInheritedBuild = ({ check, result, inherited, introduced }: CheckOutcome): boolean =>
  check.command.kind === 'build' && Boolean(result?.failedBuild) && inherited.length > 0 && introduced.length === 0;

function visitsToProof(proof: Proof): Visit[] {
  if (proof.state === 'unknown') return [['unknownProof', proof]];
  return proof.state === 'missing' ? [[`missing ${proof.what}`, proof]] : [];
}

/** In the order in which an agent should deal with their findings. */
export const visitsTo = (facts: AllFacts): Visit[] => [
  ...each('failingCheck', facts.checkOutcomes.filter(isFailing)),
  ...facts.observations.map((observation): Visit => [`observed ${observation.kind}`, observation]),
  ...each('lostTests', facts.losses),
  ...each('boundaryChange', facts.boundaries.changes),
  ...each('brokenExpectation', facts.expectations),
  ...each('inheritedBuild', facts.checkOutcomes.filter(isInheritedBuild)),
  ['obstacles', facts],
  ['inheritedFailures', inheritedCauses(facts)],
  ['sandbox', facts],
  ...each('criterion', facts.criteria),
  ...each('reproduction', facts.reproduction ? [facts.reproduction] : []),
  ...facts.proofs.flatMap(visitsToProof),
  ['taskProof', facts],
  ...each('objective', objectivesOf(facts.contract)),
  ['amendments', facts],
  ['scope', facts],
  ['taskKind', facts],
  ['drift', facts],
  ...each('testGap', testGaps(facts)),
  ['change', facts],
];

/** A shard reports only on its own checks. All else needs every result, or is the same in every shard. */
export const visitsToShard = (facts: AllFacts): Visit[] => [
  ...each('failingCheck', facts.checkOutcomes.filter(isFailing)),
  ['obstacles', facts],
];
