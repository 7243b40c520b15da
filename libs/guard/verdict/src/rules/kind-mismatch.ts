import { isOnly } from '@oguard/contract';
import { listed } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { defineRule, WARNS } from '../rule.ts';
import { aboutFile } from '../shared/places.ts';

export const kindMismatch = defineRule({
  id: 'kind.mismatch',
  severity: WARNS,
  meaning: 'Maintenance changes what production code does.',
  on: {
    taskKind(facts: Facts<'contract' | 'impact'>) {
      if (!isOnly(facts.contract, 'maintenance')) return [];
      const logic = facts.impact.changes.filter(({ production, runtime }) => production && runtime).map(({ path }) => path);
      if (logic[0] === undefined) return [];
      return {
        ...aboutFile(facts, logic[0]),
        identity: 'logic',
        coversFiles: logic,
        objective: facts.contract,
        message: 'This maintenance changes production logic.',
        evidence: `The emitted JavaScript differs in ${listed(logic)}.`,
        nextAction: 'Keep it if the upkeep forces it. Otherwise make it a task of its own.',
      };
    },
  },
});
