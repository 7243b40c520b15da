import { expect, test } from 'vitest';
import { findingsOn, SOURCE, TEST_FILE } from '../builders.ts';

test('a function that behaves differently is shown with its test, and one that was not compared is no finding', () => {
  const shown = { summary: 'add(0, 1) gave 1, and now gives 0', test: "test('add', () => {});", beside: TEST_FILE, order: '{}' };
  const compared = [
    { path: SOURCE, name: 'add', line: 1, lastLine: 3, state: 'differs', inputs: 4, through: [], shown },
    {
      path: SOURCE,
      name: 'now',
      line: 5,
      lastLine: 5,
      state: 'not_compared',
      inputs: 0,
      through: [],
      reason: 'no test reaches it',
    },
  ];
  const lineProof = { files: [], unmeasured: [], unrun: [], offered: [], awaited: [], compared, durationMs: 5 };
  expect(findingsOn({ lineProof })).toMatchInlineSnapshot(`
    "warn behaviour.changed src/add.ts:1 (ba7cb4bba44a, fact)
      add(0, 1) gave 1, and now gives 0.
      evidence: test('add', () => {});
      reproduce: node dist/counterexample.cjs '{}'
      next: Restore what add did, and add this test beside src/add.test.ts. If the difference is meant, this is no refactor: oguard amend --kind KIND"
  `);
});
