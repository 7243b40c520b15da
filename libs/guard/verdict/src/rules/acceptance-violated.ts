import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD } from '../finding.ts';
import { BLOCKS, defineRule } from '../rule.ts';
import { aboutCriterion } from '../shared/proofs.ts';

export const acceptanceViolated = defineRule({
  id: 'acceptance.violated',
  severity: BLOCKS,
  meaning: 'Evidence that is bound to a criterion fails.',
  setOffBy: ['criterion'],
  on: {
    criterion(outcome, facts: Facts<'impact'>) {
      const { criterion, state, witness } = outcome;
      if (state !== 'violated') return [];
      return {
        ...aboutCriterion(outcome, facts),
        message: `${criterion.id} is violated: ${criterion.statement}`,
        reproduce: witness ? { via: 'check', check: witness.check } : VIA_GUARD,
        nextAction: 'Change the code until its evidence passes.',
      };
    },
  },
});
