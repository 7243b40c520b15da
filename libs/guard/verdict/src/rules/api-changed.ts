import { keepsBehaviour } from '@oguard/contract';
import type { Facts } from '../facts/facts.ts';
import { defineRule, WARNS } from '../rule.ts';
import { aboutBoundary } from '../shared/boundaries.ts';

export const apiChanged = defineRule({
  id: 'api.changed',
  severity: WARNS,
  meaning: 'A refactor changes a public contract, though compatibly.',
  on: {
    boundaryChange(change, facts: Facts<'contract' | 'inPlace' | 'guard'>) {
      if (change.effect !== 'compatible' || !keepsBehaviour(facts.contract)) return [];
      return {
        ...aboutBoundary(change, facts),
        nextAction: 'A refactor leaves public contracts as they are. Undo it, unless the objective needs it.',
      };
    },
  },
});
