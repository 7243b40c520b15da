import { BLOCKS, defineRule } from '../rule.ts';
import { newFailures, toolRuleOf } from '../shared/failures.ts';

export const testFailed = defineRule({
  id: 'test.failed',
  severity: BLOCKS,
  meaning: 'A test fails that does not fail the same way on the baseline.',
  on: {
    failingCheck: (outcome, facts) => (toolRuleOf(outcome) === 'test.failed' ? newFailures(outcome, facts) : []),
  },
});
