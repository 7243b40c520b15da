import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';
import { aboutProof } from '../shared/proofs.ts';

export const metricNotImproved = defineRule({
  id: 'metric.not-improved',
  severity: BLOCKS_IN_FINAL,
  meaning: "An improvement's metric is not better by as much as it claims.",
  setOffBy: ['metric'],
  on: {
    'missing metric': (proof, facts) => ({
      ...aboutProof(proof, facts),
      message: 'The metric did not improve as far as was asked.',
      nextAction: 'Improve it further, or tell the user what was reached.',
    }),
    'missing hold': (proof, facts) => ({
      ...aboutProof(proof, facts),
      message: 'A metric that may not worsen did.',
      nextAction: 'Win back what was lost.',
    }),
  },
});
