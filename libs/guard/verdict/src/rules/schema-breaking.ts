import { BLOCKS, defineRule } from '../rule.ts';
import { aboutBreak } from '../shared/boundaries.ts';

export const schemaBreaking = defineRule({
  id: 'schema.breaking',
  severity: BLOCKS,
  meaning: 'An OpenAPI document or a JSON Schema no longer serves its consumers.',
  setOffBy: ['schema'],
  on: {
    boundaryChange: (change, facts) =>
      change.kind === 'schema' && change.effect !== 'compatible' ? aboutBreak(change, facts) : [],
  },
});
