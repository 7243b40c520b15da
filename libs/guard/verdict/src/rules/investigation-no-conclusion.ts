import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';
import { aboutProof } from '../shared/proofs.ts';

export const investigationNoConclusion = defineRule({
  id: 'investigation.no-conclusion',
  severity: BLOCKS_IN_FINAL,
  meaning: 'An investigation states no conclusion.',
  on: {
    'missing conclusion': (proof, facts) => ({
      ...aboutProof(proof, facts),
      message: 'The investigation has no conclusion.',
      nextAction: 'Record it: oguard prove conclusion --text TEXT',
    }),
  },
});
