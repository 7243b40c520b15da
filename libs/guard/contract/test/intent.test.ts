import { expect, test } from 'vitest';
import { suggestKind } from '../src/intent.ts';

test.for([
  ['Fix the crash on old coupons', 'bugfix'],
  ['fix(core): keep the order', 'bugfix'],
  ['Checkout crashes when the cart is empty', 'bugfix'],
  ['Fix the rounding and add a regression test', 'bugfix'],
  ['Add gift cards', 'feature'],
  ['Please add a fix button', 'feature'],
  ['feat!: drop the old names', 'feature'],
  ['Extract the tax helper', 'refactor'],
  ['Speed up the import', 'improvement'],
  ['Make the search faster', 'improvement'],
  ['Migrate orders to the new table', 'migration'],
  ['Bump vitest', 'maintenance'],
  ['Fix a typo', 'maintenance'],
  ['Add tests for the cart', 'maintenance'],
  ['Investigate the crash at start-up', 'investigation'],
  ['Why is the total wrong?', 'investigation'],
  ['Fix the login and add dark mode', 'discovery'],
  ['Prefix and fixtures', 'discovery'],
  ['Coupons', 'discovery'],
])('%s: %s', ([goal, kind]) => {
  expect(suggestKind(goal)).toBe(kind);
});
