// Criteria whose test lies in a suite that did not run.
import type { Criterion, CriterionOutcome, SideSuite } from '@oguard/model';
import { isNamedAsTest, shellQuote } from '@oguard/util';
import type { ProofContext } from './context.ts';

type Judgement = Omit<CriterionOutcome, 'criterion'>;

/** Without a test to name, the advice is to bind the whole suite. */
export const ownedBy = (suite: SideSuite, evidence: string, test?: string): Judgement => ({
  state: 'unknown',
  evidence,
  owner: {
    script: suite.name,
    flags: test && suite.isRead ? `--test ${shellQuote(test)}` : `--check ${shellQuote(suite.check)}`,
  },
});

export function titledInOtherSuite(sideSuites: SideSuite[], { id }: Criterion): Judgement | undefined {
  for (const suite of sideSuites) {
    const found = suite.titled.find(({ criterion }) => criterion === id);
    if (found)
      return ownedBy(suite, `Its test is in ${found.file}, which only ${suite.name} runs.`, `${found.file}::${found.title}`);
  }
  return undefined;
}

/** Why the main suite's pass says nothing of a criterion, if it does not. */
export function leftToOtherSuite(context: ProofContext, criterion: Criterion): Judgement[] {
  const off = context.plan.sideSuites.filter(({ isOn }) => !isOn);
  const titled = titledInOtherSuite(off, criterion);
  if (titled) return [titled];
  const written = context.change.files
    .filter(({ path, status }) => status !== 'deleted' && isNamedAsTest(path))
    .map(({ path }) => path);
  // A test that came with the change, and that did run, may well be the criterion's.
  if (written.some((path) => !off.some(({ tests }) => tests.includes(path)))) return [];
  return off.flatMap((suite) => {
    const test = written.find((path) => suite.tests.includes(path));
    if (test) return ownedBy(suite, `The change's own test is in ${test}, which only ${suite.name} runs.`, test);
    return suite.alone.length > 0 ? ownedBy(suite, `Only ${suite.name} tests the change to ${suite.alone[0]}.`) : [];
  });
}
