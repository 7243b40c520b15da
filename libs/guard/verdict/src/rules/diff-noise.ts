import { defineRule, WARNS } from '../rule.ts';
import { observed } from '../shared/observations.ts';

export const diffNoise = defineRule({
  id: 'diff.noise',
  severity: WARNS,
  meaning: 'Many lines change in layout alone, and no formatter of the repository asks for it.',
  on: {
    'observed noise': (observation) => ({
      ...observed(observation),
      nextAction: 'Put the layout of those lines back, so that a reviewer sees only the real change.',
    }),
  },
});
