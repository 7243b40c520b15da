import { expect, test } from 'vitest';
import { workLine } from '../src/agent/work-line.ts';
import { verdict } from './builders.ts';

const check = (kind, status = 'passed') => ({ id: `app:${kind}`, kind, status });
const lineFor = (more) =>
  workLine({
    ...verdict([]),
    status: 'pass',
    complete: true,
    kind: 'discovery',
    acceptance: [],
    proofs: [],
    reproduction: undefined,
    not_checked: [],
    deferred_to_ci: [],
    unverified_constraints: [],
    ...more,
  });

test('it says what is proven, what ran and what was not looked at', () => {
  const line = lineFor({
    kind: 'bugfix',
    reproduction: { state: 'proven', evidence: 'a.test.js::adds fails on the baseline and passes now' },
    acceptance: [{ state: 'proven' }],
    checks: [check('test'), check('test'), check('typecheck')],
    violations: [{ rule_id: 'test.missing', file: 'src/b.js' }],
    not_checked: [{ id: 'app:test:e2e' }],
  });
  expect(line).toBe(
    'oguard: The bugfix is proven: a.test.js::adds fails on the baseline and passes now; 1 criterion is met. Passed: 2 test runs, typecheck. Not tested: src/b.js. Not checked: app:test:e2e.',
  );
});

test.for(['feature', 'refactor'])('a %s that no test can show is not called proven', (kind) => {
  const proofs = kind === 'feature' ? [{ state: 'unknown' }] : [];
  const not_checked = [{ id: 'behaviour', reason: 'Behaviour is unverified.' }];
  expect(lineFor({ kind, proofs, not_checked, checks: [check('lint'), check('build')] })).toBe(
    'oguard: Nothing broke. Passed: lint, build. Behaviour is unverified.',
  );
});

test('with no check, or one that gave no result, it claims nothing', () => {
  expect(lineFor({ checks: [], impact: { files: ['README.md'] } })).toBe('oguard: No check ran for README.md.');
  expect(lineFor({ complete: false, checks: [check('test'), check('typecheck', 'unknown')] })).toBe(
    'oguard: Not verified. Passed: 1 test run. Not checked: app:typecheck.',
  );
});

test('it says how many changed lines the tests hold', () => {
  const changed_lines = { total: 6, run: 4, pinned: 3, unmeasured: 2 };
  expect(lineFor({ checks: [check('test')], changed_lines })).toContain(
    '3 of 6 changed lines pinned, 4 run; 2 more not measured.',
  );
});
