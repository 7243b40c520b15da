import { expect, test } from 'vitest';
import { refuseBuiltInNames } from '../src/scripts/rule-names.ts';

test("a plugin's rule may not take the id of a built-in one", () => {
  expect(() => refuseBuiltInNames(['no-raw-sql', 'test.failed'])).toThrow('named unlike any built-in rule');
  expect(() => refuseBuiltInNames(['no-raw-sql', 'test.slow'])).not.toThrow();
});
