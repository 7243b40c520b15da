// Finds the tests whose own text shows that they say less than their criterion. These only draw a warning.
import type { CheckOutcome, CriterionOutcome, WeakProof } from '@oguard/model';
import type { ProofContext } from '../context.ts';
import { testsOf, type PassedTest } from './offers.ts';
import { claimOf } from './wording.ts';

const ABOUT_AN_ERROR = /\b(throw|reject|refus|rais|fail)|error\b/i;

export function weakTexts(context: ProofContext, criteria: CriterionOutcome[], checkOutcomes: CheckOutcome[]): WeakProof[] {
  const proven = criteria
    .filter(({ state }) => state === 'proven')
    .map(({ criterion }) => ({ criterion, tests: testsOf(context, criterion, checkOutcomes) }));
  return proven.flatMap(({ criterion, tests }): WeakProof | [] => {
    if (tests.length === 0 || !tests.every(({ isWritten }) => isWritten)) return [];
    const others = proven.filter((each) => each.criterion.statement !== criterion.statement).flatMap((each) => each.tests);
    const isCopy = ({ file, declared }: PassedTest): boolean =>
      declared?.renamedFrom !== undefined &&
      others.some((other) => other.file === file && other.declared?.line === declared.renamedFrom);
    const wantsError = ABOUT_AN_ERROR.test(criterion.statement) && claimOf(criterion.statement) === 'new';
    const needsNoError = wantsError && tests.every(({ declared }) => declared?.assertsOnlyIfThrown);
    if (!needsNoError && !tests.every(isCopy)) return [];
    const { file, name, line } = tests[0]!;
    return {
      weakness: needsNoError ? 'needs-no-error' : 'copy',
      isVacuous: false,
      test: { file, name, line },
      criteria: [criterion.id],
    };
  });
}
