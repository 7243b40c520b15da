import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';
import { aboutProof, passOrDeclare } from '../shared/proofs.ts';

export const migrationNoRecovery = defineRule({
  id: 'migration.no-recovery',
  severity: BLOCKS_IN_FINAL,
  meaning: 'A migration has no passing check that it can be undone or recovered from.',
  on: {
    'missing recovery': (proof, facts) => ({
      ...aboutProof(proof, facts),
      message: 'Nothing shows that the migration can be recovered from.',
      nextAction: passOrDeclare(proof),
    }),
  },
});
