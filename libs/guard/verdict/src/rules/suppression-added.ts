import { defineRule, WARNS } from '../rule.ts';
import { observed } from '../shared/observations.ts';

export const suppressionAdded = defineRule({
  id: 'suppression.added',
  severity: WARNS,
  meaning: 'A new comment silences the compiler, a linter or coverage.',
  on: {
    'observed suppression': (observation) => ({
      ...observed(observation),
      nextAction: 'Mend what the tool reports, and remove the comment.',
    }),
  },
});
