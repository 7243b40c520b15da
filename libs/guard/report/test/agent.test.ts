import { expect, test } from 'vitest';
import { compact } from '../src/agent/compact.ts';
import { findingsForAgent, findingsForUser, progressForAgent } from '../src/agent/feedback.ts';
import { verdict, violation } from './builders.ts';

const failures = (count) => Array.from({ length: count }, (_, index) => violation({ id: `f${index}`, line: index + 1 }));

test('an agent gets the evidence of the first finding, and each next action once', () => {
  expect(findingsForAgent('New:', failures(2))).toMatchInlineSnapshot(`
    "New:
    - block test.failed src/add.test.ts:1 Test failed: adds
      expected 3 to be 4
      Reproduce: npx vitest run src/add.test.ts
      Next: Mend the code so that this test passes.
    - block test.failed src/add.test.ts:2 Test failed: adds"
  `);
});

test('what does not fit is counted, with the file that has it', () => {
  const lines = findingsForAgent('New:', failures(50)).split('\n');
  const shown = lines.filter((line) => line.startsWith('- ')).length;
  expect(lines.pop()).toBe(`And ${50 - shown} more, in .oguard/state/verdict.json`);
  expect(lines.join(' ').split(/\s+/).length).toBeLessThanOrEqual(130);
});

test('a user is told what to type for each question', () => {
  const question = violation({ rule_id: 'scope.expanded', message: 'It is outside.', needs_approval: true, request_id: 'r1' });
  expect(findingsForUser('Held:', [violation(), question])).toMatchInlineSnapshot(`
    "Held:
    - block test.failed src/add.test.ts:3 Test failed: adds
    - block scope.expanded src/add.test.ts:3 It is outside. To allow it, type: oguard approve r1"
  `);
});

test('a small verdict is left as it is', () => {
  const small = verdict();
  expect(compact(small)).toBe(small);
});

test('a large verdict loses its passing checks and its last findings, and counts them', () => {
  const checks = Array.from({ length: 300 }, (_, index) => ({
    id: `test:${index}`,
    status: index === 299 ? 'failed' : 'passed',
  }));
  const cut = compact(verdict(failures(100), { checks }));
  expect(JSON.stringify(cut).length).toBeLessThan(8000);
  expect([cut.checks[0].id, cut.violations[0].id]).toEqual(['test:299', 'f0']);
  expect(cut.omitted).toEqual({ checks: 300 - cut.checks.length, violations: 100 - cut.violations.length });
});

test('the line that threw is told with a test that reproduces a crash, and with a later finding', () => {
  const crash = violation({ thrown_at: { file: 'src/add.ts', line: 2 } });
  const tests = [{ file: crash.file, title: 'adds', state: 'failing' as const }];
  expect(progressForAgent('bugfix', tests, [{ ...crash, progress: true }])).toBe(
    'oguard: "adds" reproduces the bug. The code throws at src/add.ts:2.',
  );
  expect(findingsForAgent('New:', [violation(), crash])).toContain('Thrown at src/add.ts:2');
});
