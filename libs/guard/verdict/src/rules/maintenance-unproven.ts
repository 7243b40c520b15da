import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';
import { aboutProof, NOT_SHOWN_COMPATIBLE } from '../shared/proofs.ts';

export const maintenanceUnproven = defineRule({
  id: 'maintenance.unproven',
  severity: BLOCKS_IN_FINAL,
  meaning: 'Maintenance lacks a check that the policy keeps for it.',
  on: {
    'missing compatibility'(proof, facts) {
      if (proof.objective.kind !== 'maintenance') return [];
      return { ...aboutProof(proof, facts), message: NOT_SHOWN_COMPATIBLE, nextAction: 'Mend what it reports.' };
    },
    'missing security': (proof, facts) => ({
      ...aboutProof(proof, facts),
      message: "The policy's security check does not pass.",
      nextAction: 'Mend what it reports.',
    }),
  },
});
