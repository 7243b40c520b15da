import { defineRule, WARNS } from '../rule.ts';
import { findingsFor, ruleOf } from '../shared/failures.ts';

export const testFlaky = defineRule({
  id: 'test.flaky',
  severity: WARNS,
  meaning: 'A test failed, then passed.',
  on: {
    failingCheck(outcome, facts) {
      if (outcome.flaky.length === 0 || ruleOf(outcome, facts) === undefined) return [];
      return findingsFor(outcome.flaky, outcome, facts).map((finding) => ({
        ...finding,
        message: `${finding.message} (it passed when run again)`,
        nextAction: 'Make the test deterministic. It proves nothing until its inputs change, or it passes under --no-cache.',
      }));
    },
  },
});
