import { expect, test } from 'vitest';
import { withCarried } from '../src/carried.ts';
import { DELETED_TESTS, pendingIds } from '../src/pending.ts';

const question = (id, fields = {}) => {
  const covers = { files: ['a.js'], content: 'same' };
  return { id, rule_id: 'scope.sensitive', severity: 'block', file: 'a.js', line: 1, message: 'Sensitive.', covers, ...fields };
};
const ASKED = [{ violation: question('own') }];
const APPROVED = [{ finding: { line: 1 }, approved: { rule_id: 'scope.sensitive', file: 'a.js' }, content: 'same' }];

test.for([
  ['a rejection stands for the same question asked again', ASKED, [question('old', { rejected: true })], ['old']],
  ['an open question is asked once', ASKED, [question('old'), question('older')], ['own']],
  ['its approval settles the carried one', APPROVED, [question('old')], []],
  ['but not a rejection', APPROVED, [question('old', { rejected: true })], ['old']],
  ['nor another change to the file', APPROVED, [question('old', { covers: { content: 'other' } })], ['old']],
  ['which is a question of its own', ASKED, [question('old', { covers: { content: 'other' } })], ['own', 'old']],
])('%s', ([, decided, carried, ids]) => {
  expect(withCarried(decided, carried).map(({ id }) => id)).toEqual(ids);
});

test('a deleted test file is no unfinished check, yet a verdict that waits only for it is not complete', () => {
  const plan = { checks: [{ id: 'test:a' }], deletedTests: [{ id: 'test:gone' }] };
  expect([['test:a', 'test:gone'], ['test:gone'], []].map((ids) => pendingIds(ids, plan))).toEqual([
    ['test:a'],
    [DELETED_TESTS],
    [],
  ]);
});
