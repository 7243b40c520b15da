import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD } from '../finding.ts';
import { defineRule, WARNS } from '../rule.ts';
import { placeOfChange } from '../shared/places.ts';

export const metricUndeclared = defineRule({
  id: 'metric.undeclared',
  severity: WARNS,
  meaning: 'An improvement names no metric.',
  on: {
    objective(objective, facts: Facts<'impact'>) {
      if (objective.kind !== 'improvement' || objective.metric) return [];
      return {
        identity: 'undeclared',
        objective,
        ...placeOfChange(facts),
        message: 'This improvement names no metric, so it is judged as a refactor.',
        evidence: 'Nothing measures whether it is better than the baseline.',
        reproduce: VIA_GUARD,
        nextAction: 'Name a command that prints the number: oguard amend --metric CHECK --direction lower|higher',
      };
    },
  },
});
