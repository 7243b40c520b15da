import { expect, test } from 'vitest';
import { boundaries, check, contract, DIAGNOSTIC, failed, findingsOn, outcome, rulesIn, verdictOn } from '../builders.ts';

const consumersOf = () => [{ file: 'web/page.ts', line: 4 }];

test('a break of an API or a schema waits for a person', () => {
  const schema = { kind: 'schema', file: 'openapi.yaml', message: 'GET /sum is gone.', evidence: '/paths/~1sum' };
  expect(
    findingsOn(
      { boundaries: boundaries(schema, { reproduce: 'node {assets}/witness.cjs' }) },
      { consumersOf: ({ kind }) => (kind === 'api' ? consumersOf() : []) },
    ),
  ).toMatchInlineSnapshot(`
  "block schema.breaking openapi.yaml:1 (43946b392eab, fact, needs approval)
    GET /sum is gone.
    evidence: /paths/~1sum
    reproduce: oguard check --mode final
    next: Keep the old form working beside the new one, or ask a person, who answers with: oguard approve 43946b392eab
  block api.breaking src/add.ts:1 (a8b37454cfc2, fact, needs approval, used at web/page.ts:4)
    add in app: it is no longer exported. Used by web/page.ts.
    evidence: import { add } from 'app';
    reproduce: node dist/witness.cjs
    next: Keep the old form working beside the new one, or ask a person, who answers with: oguard approve a8b37454cfc2"
`);
});

test('a break that nothing proves warns', () => {
  expect(findingsOn({ boundaries: boundaries({ effect: 'suspected' }) })).toMatchInlineSnapshot(`
  "warn api.breaking src/add.ts:1 (a8b37454cfc2, inference)
    add in app: it is no longer exported.
    evidence: import { add } from 'app';
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Nothing proves that a consumer breaks. Make sure that none does."
`);
});

test('a compatible change warns only in a refactor', () => {
  const compatible = boundaries({ effect: 'compatible', message: 'add takes one more argument.' });
  expect(findingsOn({ boundaries: compatible, contract: contract({ kind: 'refactor' }) })).toMatchInlineSnapshot(`
  "warn api.changed src/add.ts:1 (4967986c9aa5, fact)
    add takes one more argument.
    evidence: import { add } from 'app';
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: A refactor leaves public contracts as they are. Undo it, unless the objective needs it."
`);
  expect(rulesIn({ boundaries: compatible })).toEqual([]);
});

test('a break in a private package warns only if its consumers typecheck', () => {
  const compiler = check('typecheck', { footprint: { files: ['web/page.ts'] } });
  const facts = (...more) => ({
    boundaries: boundaries({ folder: 'app' }),
    privatePackages: ['app'],
    checkOutcomes: [outcome(), ...more],
  });
  expect(findingsOn(facts(outcome(compiler)), { consumersOf })).toMatchInlineSnapshot(`
  "warn api.breaking src/add.ts:1 (a8b37454cfc2, fact, used at web/page.ts:4)
    add in app: it is no longer exported. Used by web/page.ts.
    evidence: import { add } from 'app';
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: The package is private, and no consumer in the workspace fails to typecheck. Keep it if the objective needs it."
`);
  expect(rulesIn(facts(), { consumersOf })).toEqual(['block api.breaking']);
  expect(rulesIn(facts(failed(compiler, [DIAGNOSTIC])), { consumersOf })).toEqual([
    'block typecheck.failed',
    'block api.breaking',
  ]);
  expect(rulesIn({ ...facts(outcome(compiler)), privatePackages: [] }, { consumersOf })).toEqual(['block api.breaking']);
});

test('a witness is kept whole, and is not offered for a tree that is not on disk', () => {
  const evidence = 'x'.repeat(1500);
  const { violations } = verdictOn({ boundaries: boundaries({ evidence, reproduce: 'node witness.cjs' }), inPlace: false });
  expect(violations).toMatchObject([{ evidence, reproduce: 'oguard check --mode final' }]);
});
