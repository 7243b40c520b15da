import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';
import { aboutProof, insteadOfNewTest } from '../shared/proofs.ts';
import { whyUntestable } from '../shared/unverified.ts';

export const featureNothingNew = defineRule({
  id: 'feature.nothing-new',
  severity: BLOCKS_IN_FINAL,
  meaning: 'A feature has no test that shows new behaviour.',
  on: {
    'missing new-behaviour': (proof, facts) =>
      proof.isVacuous || whyUntestable(facts)
        ? []
        : {
            ...aboutProof(proof, facts),
            message: 'No test fails on the baseline and passes now, so nothing shows that the feature is there.',
            nextAction: 'Add a test that asserts the new behaviour.',
            ...insteadOfNewTest(facts),
          },
  },
});
