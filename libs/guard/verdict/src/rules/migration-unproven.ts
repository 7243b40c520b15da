import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';
import { aboutProof, NOT_SHOWN_COMPATIBLE, passOrDeclare } from '../shared/proofs.ts';

export const migrationUnproven = defineRule({
  id: 'migration.unproven',
  severity: { ...BLOCKS_IN_FINAL, varies: true },
  meaning: 'A migration has no passing check that it works, or that what came before still does.',
  on: {
    'missing forward': (proof, facts) => ({
      ...aboutProof(proof, facts),
      message: 'Nothing shows that the migration works.',
      nextAction: passOrDeclare(proof),
      severity: proof.objective.forward === undefined ? 'warn' : undefined,
    }),
    'missing compatibility'(proof, facts) {
      if (proof.objective.kind === 'maintenance') return [];
      return {
        ...aboutProof(proof, facts),
        message: NOT_SHOWN_COMPATIBLE,
        nextAction: passOrDeclare(proof),
        severity: proof.objective.compatibility === undefined ? 'warn' : undefined,
      };
    },
  },
});
