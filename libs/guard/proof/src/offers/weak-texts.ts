// Finds the tests whose own text shows that they say less than their criterion. These only draw a warning.
import type { CheckOutcome, Criterion, CriterionOutcome, Weakness, WeakProof } from '@oguard/model';
import type { ProofContext } from '../context.ts';
import { changedFunctions } from './changed-code.ts';
import { isOfKind, testsOf, type PassedTest } from './offers.ts';
import { claimOf, isAboutPresence, namesFunction } from './wording.ts';

const ABOUT_AN_ERROR = /\b(throw|reject|refus|rais|fail)|error\b/i;

interface Resting {
  criterion: Criterion;
  tests: PassedTest[];
}

export function weakTexts(context: ProofContext, criteria: CriterionOutcome[], checkOutcomes: CheckOutcome[]): WeakProof[] {
  const proven = criteria
    .filter(({ state }) => state === 'proven')
    .map(({ criterion }) => ({ criterion, tests: testsOf(context, criterion, checkOutcomes) }))
    .filter(({ tests }) => tests.length > 0);
  return proven.flatMap((resting): WeakProof | [] => {
    const weakness = resting.tests.every(({ isWritten }) => isWritten) ? weaknessInText(context, resting, proven) : undefined;
    const { file, name, line } = resting.tests[0]!;
    return weakness ? { weakness, isVacuous: false, test: { file, name, line }, criteria: [resting.criterion.id] } : [];
  });
}

function weaknessInText(context: ProofContext, resting: Resting, all: Resting[]): Weakness | undefined {
  const { criterion, tests } = resting;
  const wantsError = ABOUT_AN_ERROR.test(criterion.statement) && claimOf(criterion.statement) === 'new';
  if (wantsError && tests.every(({ declared }) => declared?.assertsOnlyIfThrown)) return 'needs-no-error';

  const others = all.filter((each) => each.criterion.statement !== criterion.statement);
  const isCopy = ({ file, declared }: PassedTest): boolean =>
    declared?.rewordedFrom !== undefined &&
    others.flatMap((each) => each.tests).some((other) => other.file === file && other.declared?.line === declared.rewordedFrom);
  if (tests.every(isCopy)) return 'copy';
  if (isLoose(context, resting)) return 'loose';

  const sharing = [resting, ...others.filter((each) => each.tests.length === 1 && each.tests[0]!.run === tests[0]!.run)];
  const { assertions, firmAssertions = 0 } = tests[0]!.declared ?? {};
  const hasTooFew = tests.length === 1 && assertions !== undefined && firmAssertions > 0 && firmAssertions < sharing.length;
  return hasTooFew && sharing.every((each) => wantsValue(each.criterion)) ? 'shared' : undefined;
}

const wantsValue = ({ statement }: Criterion): boolean =>
  !isAboutPresence(statement) && !/\b(accept|allow|tolerat)/i.test(statement);

/** In a bugfix, to give any result at all may be the fix. */
function isLoose(context: ProofContext, { criterion, tests }: Resting): boolean {
  const assertsOnly = (...kinds: string[]): boolean =>
    tests.every(({ declared }) => declared?.firmAssertions === 0 && kinds.includes(declared.asserts));
  if (!assertsOnly('presence', 'shape') || !wantsValue(criterion) || !isOfKind(context, 'feature')) return false;
  const isOfChange = changedFunctions(context).some(({ name }) => namesFunction(criterion.statement, name!));
  return claimOf(criterion.statement) === 'new' || (isOfChange && assertsOnly('shape'));
}
