// Which tests are offered as proof, and for what. It goes by their first results alone, so later runs do not change it.
import { objectivesOf } from '@oguard/contract';
import type { CheckOutcome, Contract, Criterion, DeclaredTest, TestCase, TestName } from '@oguard/model';
import { parseTestRef, testsMatching, testsTitled } from '@oguard/planner';
import type { ProofContext } from '../context.ts';
import { isMainSuite } from '../criteria.ts';
import { isRunOf, writtenIn } from '../written.ts';
import { claimOf, type Claim } from './wording.ts';

/** A test that passed. */
export interface PassedTest extends TestName {
  outcome: CheckOutcome;
  run: TestCase;
  /** This change adds or edits it. */
  isWritten: boolean;
  declared: DeclaredTest | undefined;
}

/** Tests of which one must be able to fail: those of a criterion, or those that may show a feature. */
export interface Offer {
  criterion?: Criterion;
  objective?: Contract;
  claim: Claim;
  tests: PassedTest[];
}

/** As an experiment names it. */
export const nameOfRun = ({ path }: TestCase): string => path.filter(Boolean).join(' > ');

export const isOfKind = ({ contract }: ProofContext, ...kinds: Contract['kind'][]): boolean =>
  objectivesOf(contract).some(({ kind }) => kinds.includes(kind));

const ownOutcomes = (checkOutcomes: CheckOutcome[]): CheckOutcome[] =>
  checkOutcomes.filter(({ check, result }) => check.command.kind === 'test' && check.files.length === 1 && result);

function passedAmong(context: ProofContext, outcome: CheckOutcome, runs: TestCase[]): PassedTest[] {
  const written = runs.length > 0 ? writtenIn(context, outcome.check) : [];
  return runs
    .filter(({ status }) => status === 'passed')
    .map((run) => {
      const own = written.find((each) => isRunOf(each, run));
      const file = own?.file ?? outcome.check.files[0]!;
      const declared = context.change.testsIn(file).find((each) => (own ? each.line === own.line : isRunOf(each, run)));
      return { outcome, run, file, name: nameOfRun(run), line: run.line ?? declared?.line, isWritten: !!own, declared };
    });
}

/** Nothing where the criterion also rests on a command other than the tests, which may prove it by itself. */
export function testsOf(context: ProofContext, criterion: Criterion, checkOutcomes: CheckOutcome[]): PassedTest[] {
  const { statement, require, notApplicable } = criterion;
  const outcomes = ownOutcomes(checkOutcomes);
  if (notApplicable || require.some((each) => 'check' in each && !isMainSuite(each.check, outcomes))) return [];
  const references = require.flatMap((each) => ('test' in each ? each.test : []));
  return outcomes.flatMap((outcome) => {
    const { tests } = outcome.result!;
    const referred = references
      .filter((text) => context.plan.referenced.get(text)?.includes(outcome.check.files[0]!))
      .flatMap((text) => testsMatching(parseTestRef(text), tests));
    return passedAmong(context, outcome, [...new Set([...referred, ...testsTitled(tests, statement)])]);
  });
}

/** The tests of the checks that hold a new or changed one. */
export function testsBesideWritten(context: ProofContext, checkOutcomes: CheckOutcome[]): PassedTest[] {
  return ownOutcomes(checkOutcomes)
    .filter(({ check }) => writtenIn(context, check).length > 0)
    .flatMap((outcome) => passedAmong(context, outcome, outcome.result!.tests));
}

/** Tests are tried in final mode, and only where there is code to break. A shard leaves that to the merge. */
export function offersIn(context: ProofContext, checkOutcomes: CheckOutcome[]): Offer[] {
  const { mode, contract, plan, change } = context;
  const features = objectivesOf(contract).filter(({ kind }) => kind === 'feature');
  if (mode !== 'final' || plan.owns || change.edits.sources.length === 0) return [];

  const addsBehaviour = isOfKind(context, 'feature', 'bugfix');
  const ofCriteria = contract.acceptance.flatMap((criterion): Offer | [] => {
    const tests = testsOf(context, criterion, checkOutcomes);
    const claim = claimOf(criterion.statement);
    // An old test may hold old behaviour.
    const hasOld = tests.some(({ isWritten }) => !isWritten);
    return tests.length === 0 || (hasOld && (claim !== 'new' || !addsBehaviour)) ? [] : { criterion, claim, tests };
  });
  const tests = features.length > 0 ? testsBesideWritten(context, checkOutcomes) : [];
  const ofFeature: Offer[] = tests.some(({ isWritten }) => isWritten) ? [{ objective: features[0]!, claim: 'new', tests }] : [];
  return [...ofCriteria, ...ofFeature];
}

/** The tests of an offer that are broken for: the written ones, if it has any. */
export function triedFor({ tests }: Offer): PassedTest[] {
  const written = tests.filter(({ isWritten }) => isWritten);
  return written.length > 0 ? written : tests;
}

export const isVague = ({ declared }: PassedTest): boolean => declared?.asserts === 'presence' || declared?.asserts === 'shape';
