import { BLOCKS, defineRule } from '../rule.ts';
import { aboutBreak } from '../shared/boundaries.ts';

export const apiBreaking = defineRule({
  id: 'api.breaking',
  severity: { ...BLOCKS, varies: true },
  meaning: "A package's exports no longer serve its consumers.",
  setOffBy: ['exports'],
  // The evidence is a program that shows the break, and it would not compile if it were cut.
  longestEvidence: 2000,
  on: {
    boundaryChange: (change, facts) => (change.kind === 'api' && change.effect !== 'compatible' ? aboutBreak(change, facts) : []),
  },
});
