import { VIA_GUARD } from '../finding.ts';
import { BLOCKS, defineRule } from '../rule.ts';
import { observed, orExcept } from '../shared/observations.ts';

export const secretAdded = defineRule({
  id: 'secret.added',
  severity: BLOCKS,
  meaning: 'An added line holds a key, a token or a password.',
  on: {
    'observed secret': (observation, facts) => ({
      ...observed(observation),
      // A diff would print the secret.
      reproduce: VIA_GUARD,
      nextAction: `Take it out, read it from the environment, and replace it if it was committed. ${orExcept('secret.added', facts)}`,
    }),
  },
});
