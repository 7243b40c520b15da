import { expect, test } from 'vitest';
import { parseTestRef, testFilesFor, testsMatching } from '../src/tests/references.ts';
import { projectOf } from './support.ts';

const TESTS = [['coupons', 'expired coupons are ignored'], ['a < b'], ['a > b'], ['test_keeps_the_total[1]']].map((path) => ({
  path,
}));

test.each([
  ['a.test.ts::a < b', ['a < b']],
  ['a.test.ts::coupons', ['expired coupons are ignored']],
  ['a.test.ts::Expired coupons', ['expired coupons are ignored']],
  ['a.py::Keeps the total', ['test_keeps_the_total[1]']],
  ['checkout.expired_coupon', ['expired coupons are ignored']],
  ['a.test.ts::nothing like it', []],
])('the reference %s', (reference, titles) => {
  expect(testsMatching(parseTestRef(reference), TESTS).map(({ path }) => path.at(-1))).toEqual(titles);
});

test("the files that may hold a contract's tests are those it refers to, and those that spell a criterion", () => {
  const texts = { 'checkout/a.test.ts': 'an expired coupon', 'checkout/b.test.ts': 'other', 'tax/c.test.ts': 'adds the tax' };
  const acceptance = [
    { id: 'ac-1', statement: 'No discount', require: [{ test: 'checkout.expired_coupon' }] },
    { id: 'ac-2', statement: 'Adds the tax.', require: [] },
  ];
  const { referenced, reasons } = testFilesFor(
    { acceptance },
    {
      projects: [projectOf('checkout'), projectOf('tax')],
      files: Object.keys(texts),
      has: (path) => path in texts,
      read: (paths) => paths.map((path) => texts[path]),
    },
  );
  expect(Object.fromEntries(referenced)).toEqual({ 'checkout.expired_coupon': ['checkout/a.test.ts', 'checkout/b.test.ts'] });
  expect(Object.fromEntries(reasons)).toEqual({
    'checkout/a.test.ts': 'it is bound to ac-1',
    'tax/c.test.ts': 'it may hold a test titled like ac-2',
  });
});
