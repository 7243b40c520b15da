// One assertion does not prove two criteria.
import type { CheckOutcome, CriterionOutcome } from '@oguard/model';
import { counted, listed, wordsOf } from '@oguard/util';
import type { ProofContext } from '../context.ts';
import { testsOf, type PassedTest } from './offers.ts';

interface Resting {
  outcome: CriterionOutcome;
  tests: PassedTest[];
}

const statementOf = ({ outcome }: Resting): string => wordsOf(outcome.criterion.statement).join(' ');

/** A copy of a test under another title adds no assertion. */
const identityOf = ({ file, run, declared }: PassedTest): unknown => (declared?.sameAs ? `${file}:${declared.sameAs}` : run);

/** A criterion is unknown if its tests have no assertion left over from the criteria that rest on them alone. */
export function withOwnAssertions(
  context: ProofContext,
  criteria: CriterionOutcome[],
  checkOutcomes: CheckOutcome[],
): CriterionOutcome[] {
  const proven = criteria.filter(({ state }) => state === 'proven');
  if (proven.length < 2) return criteria;
  const all = proven
    .map((outcome): Resting => ({ outcome, tests: testsOf(context, outcome.criterion, checkOutcomes) }))
    .filter(({ tests }) => tests.length > 0)
    .toSorted((a, b) => a.tests.length - b.tests.length || Number(isTitled(b)) - Number(isTitled(a)));

  const served: Resting[] = [];
  const unserved = new Map<CriterionOutcome, string>();
  for (const each of all) {
    const runs = new Set(each.tests.map(identityOf));
    const rivals = served.filter((other) => other.tests.every((test) => runs.has(identityOf(test))));
    // Two saved contracts of one change may state the same criterion.
    if (rivals.some((other) => statementOf(other) === statementOf(each))) continue;
    const assertions = each.tests.reduce((sum, { declared }) => sum + (declared?.assertions ?? Infinity), 0);
    if (rivals.length < assertions) served.push(each);
    else {
      const { file, name } = each.tests[0]!;
      const ids = listed(rivals.map(({ outcome }) => outcome.criterion.id));
      const isCopy = !rivals.some((other) => other.tests.some(({ run }) => run === each.tests[0]!.run));
      const evidence = `${file}::${name}${isCopy && each.tests[0]!.declared?.sameAs ? ' (a copy of another test)' : ''}`;
      unserved.set(each.outcome, `Its evidence, ${evidence}, has ${counted(assertions, 'assertion')} and proves ${ids} already.`);
    }
  }
  return criteria.map((outcome) =>
    unserved.has(outcome) ? { ...outcome, state: 'unknown', evidence: unserved.get(outcome)!, lacks: 'assertion' } : outcome,
  );
}

/** A criterion that is proven with nothing bound to it has a test of its own title, which is then its own first. */
const isTitled = ({ outcome }: Resting): boolean => outcome.criterion.require.length === 0;
