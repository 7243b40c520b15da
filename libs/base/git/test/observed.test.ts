import { expect, test } from 'vitest';
import { readObserved } from '../src/inputs/observed.ts';

const [FILE, FIRST, SECOND] = ['/absent/tmp/data.json', '/absent/first.test.js', '/absent/second.test.js'];

test.for([
  ['another test file wrote', [['write', FILE, FIRST]], true],
  ['another test file added to', [['alter', FILE, FIRST]], true],
  [
    'it then wrote itself',
    [
      ['write', FILE, FIRST],
      ['write', FILE, SECOND],
    ],
    false,
  ],
  ['the runner wrote', [['write', FILE]], false],
  ['another test file only read', [['read', FILE, FIRST]], false],
])('whether a test has unseen inputs if it reads a file that %s', ([, earlier, isUnseen]) => {
  const { tests } = readObserved([earlier, [['read', FILE, SECOND]]].flat(), '/absent', 0);
  expect(tests['second.test.js'].unseen !== undefined).toBe(isUnseen);
});
