import { VIA_GUARD } from '../finding.ts';
import { defineRule, WARNS } from '../rule.ts';
import { observed } from '../shared/observations.ts';

export const diffTooLarge = defineRule({
  id: 'diff.too-large',
  severity: WARNS,
  meaning: 'The change is over a limit of the policy.',
  setOffBy: ['limit'],
  on: {
    'observed too-large': (observation) => ({
      ...observed(observation),
      reproduce: VIA_GUARD,
      nextAction: 'Leave out what the objective does not need, or split the task.',
    }),
  },
});
