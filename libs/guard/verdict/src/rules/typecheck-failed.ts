import { BLOCKS, defineRule } from '../rule.ts';
import { newFailures, toolRuleOf } from '../shared/failures.ts';

export const typecheckFailed = defineRule({
  id: 'typecheck.failed',
  severity: BLOCKS,
  meaning: 'The compiler reports an error that the baseline lacks.',
  on: {
    failingCheck: (outcome, facts) => (toolRuleOf(outcome) === 'typecheck.failed' ? newFailures(outcome, facts) : []),
  },
});
