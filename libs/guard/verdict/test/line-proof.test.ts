import { expect, test } from 'vitest';
import { verdictOn } from './builders.ts';

const proof = (fields) => ({ files: [], unmeasured: [], unrun: [], offered: [], awaited: [], durationMs: 5, ...fields });

test('at most five findings ask for a test, and the largest gaps come first', () => {
  const unrun = [1, 2, 3, 4, 5, 6, 7].map((size) => ({
    path: 'src/add.ts',
    what: 'function',
    names: [`f${size}`],
    lines: Array.from({ length: size }, (_, index) => 10 * size + index),
    text: 'return 1;',
    nearest: { file: 'src/add.test.ts', name: 'adds', line: 3 },
  }));
  const { violations } = verdictOn({ mode: 'final', lineProof: proof({ unrun }) });
  const asks = violations.filter(({ rule_id }) => rule_id === 'change.untested');
  expect(asks.map(({ line }) => line)).toEqual([70, 60, 50, 40, 30]);
  expect(asks[0]).toMatchObject({
    severity: 'warn',
    message: 'No test runs f7.',
    next_action: 'Add a test that calls it and asserts the result, beside "adds" (src/add.test.ts:3).',
  });
});

test('changed lines are counted, and what was tried on them is masked', () => {
  const span = { line: 2, column: 0, endLine: 2, endColumn: 9 };
  const breaks = [{ span, original: "f('hunter2')", replacement: "!f('hunter2')", outcome: 'unnoticed' }];
  const lines = ['not_run', 'run', 'pinned'].map((state, index) => ({ line: index + 1, state, tests: [], breaks }));
  const lineProof = proof({ files: [{ path: 'a.ts', lines }], unmeasured: [{ path: 'b.py', lines: 4, reason: 'it is Python' }] });
  const { changed_lines } = verdictOn({ mode: 'final', lineProof }, { mask: (text) => text.replaceAll('hunter2', '***') });
  expect(changed_lines).toMatchObject({
    total: 3,
    run: 2,
    pinned: 1,
    unmeasured: 4,
    files: [{ path: 'a.ts' }, { path: 'b.py' }],
  });
  expect(JSON.stringify(changed_lines)).not.toContain('hunter2');
});
