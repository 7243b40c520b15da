import { BLOCKS, defineRule } from '../rule.ts';
import { newFailures, toolRuleOf } from '../shared/failures.ts';

export const lintFailed = defineRule({
  id: 'lint.failed',
  severity: BLOCKS,
  meaning: 'The linter reports an error that the baseline lacks.',
  on: {
    failingCheck: (outcome, facts) => (toolRuleOf(outcome) === 'lint.failed' ? newFailures(outcome, facts) : []),
  },
});
