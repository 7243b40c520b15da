import { isOnly } from '@oguard/contract';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD } from '../finding.ts';
import { defineRule, GUESSES } from '../rule.ts';
import { placeOfChange } from '../shared/places.ts';

export const discoveryHighImpact = defineRule({
  id: 'discovery.high-impact',
  severity: GUESSES,
  meaning: 'A wide change has no declared objective.',
  on: {
    taskKind(facts: Facts<'contract' | 'impact' | 'session'>) {
      const { changes, highImpact } = facts.impact;
      if (!isOnly(facts.contract, 'discovery') || highImpact === undefined) return [];
      const logic = changes.filter(({ production, runtime }) => production && runtime).map(({ path }) => path);
      return {
        identity: 'high-impact',
        ...placeOfChange(facts, logic),
        reproduce: VIA_GUARD,
        message: 'This change has a high impact, and no kind of task was declared for it.',
        evidence: `It counts as high because ${highImpact}.`,
        nextAction: facts.session
          ? 'Declare the kind: oguard amend --kind KIND'
          : 'Declare the objective: oguard start --goal TEXT --kind KIND',
      };
    },
  },
});
