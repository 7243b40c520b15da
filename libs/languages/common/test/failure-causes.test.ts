import { expect, test } from 'vitest';
import { causeOf } from '../src/failure-causes.ts';

test.each([
  [
    '  error\n    ✔ reports ECONNREFUSED\n  1 failing\n  1) sends:\n     Error: expected 200, got 500',
    'Error: expected 200, got 500',
  ],
  ['ok 1 - cannot divide by zero\nnot ok 2 - adds\n# fail 1', '# fail 1'],
  ['compiling\nerror TS2307: Cannot find module\nError: exit 1', 'error TS2307: Cannot find module'],
  ['Error: no server\nlisten EADDRINUSE :::3000', 'listen EADDRINUSE :::3000'],
])('the cause in %j', (message, cause) => {
  expect(causeOf({ level: 'output', message })).toBe(cause);
});
