import { BLOCKS, defineRule } from '../rule.ts';
import { observed, orExcept } from '../shared/observations.ts';

export const licenceDenied = defineRule({
  id: 'licence.denied',
  severity: BLOCKS,
  meaning: "The policy does not allow a new dependency's licence.",
  setOffBy: ['licences'],
  on: {
    'observed licence': (observation, facts) => ({
      ...observed(observation),
      nextAction: `Use another package. ${orExcept('licence.denied', facts)}`,
    }),
  },
});
