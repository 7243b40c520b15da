import { defineRule, WARNS_IN_FINAL } from '../rule.ts';
import { observed } from '../shared/observations.ts';

export const changeUnused = defineRule({
  id: 'change.unused',
  severity: WARNS_IN_FINAL,
  meaning:
    'A new file or function is used only by tests or not at all, is a near copy of a file, or is a stray file that nothing names.',
  on: {
    'observed unused': (observation) => ({
      ...observed(observation),
      nextAction: 'Use it where the task needs it, and test it from there. If it is not needed, remove it.',
    }),
    'observed copy': (observation) => ({
      ...observed(observation),
      nextAction: 'Change the original, or share what the two have in common.',
    }),
    'observed stray': (observation) => ({ ...observed(observation), nextAction: 'Delete it, or have git ignore it.' }),
  },
});
