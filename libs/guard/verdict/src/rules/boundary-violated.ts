import { BLOCKS, defineRule } from '../rule.ts';
import { newFailures, toolRuleOf } from '../shared/failures.ts';
import { observed, orExcept } from '../shared/observations.ts';

export const boundaryViolated = defineRule({
  id: 'boundary.violated',
  severity: BLOCKS,
  meaning: "An import makes a cycle, or goes against the repository's rules for imports.",
  on: {
    failingCheck: (outcome, facts) => (toolRuleOf(outcome) === 'boundary.violated' ? newFailures(outcome, facts) : []),
    'observed boundary': (observation, facts) => ({
      ...observed(observation),
      nextAction: `Remove the import, or declare the dependency if it is allowed. ${orExcept('boundary.violated', facts)}`,
    }),
  },
});
