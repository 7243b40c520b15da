import { expect, test } from 'vitest';
import { alwaysEmpty, missedWork } from '../src/offers/results.ts';

const broken = (kind, original, variant) => ({ kind, original, variant, within: 'f' });
const [HANDED_ON, STEP] = [broken('value', 'order', 'other-object'), broken('statement', 'order.paid = true;', 'removed')];

test.each([
  ['only that the object is there', [HANDED_ON], [STEP], true],
  ['a step', [HANDED_ON, broken('statement', 'order.sum = 2;', 'removed')], [STEP], false],
  ['a wrong value', [HANDED_ON, broken('value', 'sum', 'plus-one')], [STEP], false],
  ['all but a step on something else', [HANDED_ON], [broken('statement', 'count++;', 'removed')], false],
])('a test that notices %s, and whether it misses all the work', (_what, noticed, unnoticed, expected) => {
  const own = { file: 'a.test.js', name: 'pays' };
  const lineOf = (outcome) => (each) => ({ tests: [own], breaks: [{ ...each, outcome }] });
  const lines = [...noticed.map(lineOf('noticed')), ...unnoticed.map(lineOf('unnoticed'))];
  expect(missedWork({ ...own, noticed: [] } as never, { files: [{ lines }] } as never).length > 0).toBe(expected);
});

test.each([
  ['longer', 'Lists the users', [[1, 3]], ['empty']],
  ['shorter', 'Lists the users', [[1, 3]], []],
  ['longer', 'Lists no users of an empty group', [[1, 3]], []],
  ['longer', 'Lists the users', [[2, 2]], []],
])('a result that was made %s, for "%s" and added lines %j, draws %j', (variant, statement, added, weaknesses) => {
  const change = { read: () => 'function f(x) {\n  return x.users;\n}', files: [{ path: 'a.js', added }] };
  const lines = [{ line: 2, tests: [{ name: 'lists' }], breaks: [broken('value', 'x.users', variant)] }];
  const [context, lineProof] = [
    { change, contract: { acceptance: [{ statement }] } },
    { files: [{ path: 'a.js', lines }], unmeasured: [] },
  ];
  expect(alwaysEmpty(context as never, {} as never, lineProof as never).map(({ weakness }) => weakness)).toEqual(weaknesses);
});
