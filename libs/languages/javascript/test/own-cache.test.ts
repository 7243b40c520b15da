import { expect, test } from 'vitest';
import { withEmptyCaches } from '../src/checks/command/own-cache.ts';

test.for([
  ['prettier --cache --check .', 'prettier --cache --cache-location {scratch}/cache-0 --check .'],
  ["stylelint 'a/*.css' --cache-location='my cache' --cache", "stylelint 'a/*.css' --cache --cache-location {scratch}/cache-0"],
  [
    'jest --cache && eslint $DIRS --cache --cache-location x',
    'jest --cache && eslint $DIRS --cache --cache-location {scratch}/cache-16',
  ],
  ['eslint . --cache-strategy content', 'eslint . --cache-strategy content'],
  ['eslint . && tool --cache', 'eslint . && tool --cache'],
])('%s', ([line, expected]) => {
  expect(withEmptyCaches(line)).toBe(expected);
});
