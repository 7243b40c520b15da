import { BLOCKS, defineRule } from '../rule.ts';
import { newFailures, toolRuleOf } from '../shared/failures.ts';

export const buildFailed = defineRule({
  id: 'build.failed',
  severity: BLOCKS,
  meaning: 'A build that the change can reach, or that a check needs, fails.',
  on: {
    failingCheck: (outcome, facts) => (toolRuleOf(outcome) === 'build.failed' ? newFailures(outcome, facts) : []),
  },
});
