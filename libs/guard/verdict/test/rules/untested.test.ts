import { expect, test } from 'vitest';
import { findingsOn, SOURCE, TEST_FILE } from '../builders.ts';

test('changed code that no test runs is named, with where its test belongs', () => {
  const nearest = { file: TEST_FILE, name: 'adds', line: 3 };
  const unrun = [
    { path: SOURCE, what: 'branch', names: ['add'], lines: [4], text: 'return a - b;', nearest },
    { path: 'src/tax.ts', what: 'file', names: ['tax', 'rate'], lines: [2, 6], text: 'return net * rate();' },
  ];
  const lineProof = { files: [], unmeasured: [], unrun, offered: [], awaited: [], durationMs: 5 };
  expect(findingsOn({ lineProof })).toMatchInlineSnapshot(`
    "warn change.untested src/tax.ts:2 (f568d00ec272, fact)
      No test runs tax, rate: none loads the file.
      evidence: 2 changed lines never ran, from: return net * rate();
      reproduce: oguard explain src/tax.ts:2
      next: Add a test that calls it and asserts the result.
    warn change.untested src/add.ts:4 (7df2f3bf9a29, fact)
      No test takes a changed branch of add.
      evidence: 1 changed line never ran, from: return a - b;
      reproduce: oguard explain src/add.ts:4
      next: Add a test that gets there and asserts the result, beside "adds" (src/add.test.ts:3)."
  `);
});
