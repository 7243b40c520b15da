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
    criterion(outcome, facts: Facts<'impact' | 'isMidway' | 'checkOutcomes'>) {
      const { criterion, state, witness } = outcome;
      if (state !== 'violated') return [];
      // The test's own finding says that the work is under way.
      const run = facts.checkOutcomes.find(({ check }) => check === witness?.check);
      if (facts.isMidway && run?.expected?.length && run.introduced.every((failure) => run.expected!.includes(failure)))
        return [];
      return {
        ...aboutCriterion(outcome, facts),
        message: `${criterion.id} is violated: ${criterion.statement}`,
        reproduce: witness ? { via: 'check', check: witness.check } : VIA_GUARD,
        nextAction: 'Change the code until its evidence passes.',
      };
    },
  },
});
