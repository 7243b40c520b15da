import { expect, test } from 'vitest';
import { mayRunAhead } from '../src/ahead.ts';

const check = (command, rest = {}) => ({
  command: { id: 'main', kind: 'test', tool: 'vitest', args: [], ...command },
  suite: { sequential: false },
  files: ['a.test.ts'],
  builds: [],
  ...rest,
});

test.for([
  ['a test file', check({}), true],
  ['a type check', check({ kind: 'typecheck', tool: 'tsc', args: ['--noEmit'] }), true],
  ['a known linter', check({ kind: 'lint', tool: 'eslint' }), true],
  ['a type check that may write', check({ kind: 'typecheck', tool: 'tsc', args: ['-b'] }), false],
  ['an unknown linter', check({ kind: 'lint', tool: 'other' }), false],
  ['a build', check({ kind: 'build' }), false],
  ['a test that needs a build', check({}, { builds: [{}] }), false],
  ['a second suite', check({ id: 'test:e2e' }), false],
  ['a suite with a global setup', check({}, { suite: { sequential: true } }), false],
  ['a suite that needs a service', check({ requires: 'pg_isready' }), false],
  ['a check that the policy leaves to final mode', check({ when: 'final' }), false],
  ['a step that waits for a person', check({}, { obstacle: { reason: 'It waits' } }), false],
])('%s runs ahead of a stop or not', ([, given, mayRun]) => {
  expect(mayRunAhead(given, new Set(['main']))).toBe(mayRun);
});
