import { expect, test } from 'vitest';
import { contract, findingsOn, rulesIn, SOURCE, TEST_FILE } from '../builders.ts';

const weak = (weakness, fields = {}) => ({
  weakness,
  isVacuous: false,
  test: { file: TEST_FILE, name: weakness, line: 3 },
  criteria: ['ac-1'],
  missed: { path: SOURCE, line: 1, name: 'add' },
  ...fields,
});
const broken = (kind, original, replacement) => ({ path: SOURCE, line: 2, within: 'add', kind, original, replacement });

test('a weak proof names its test, the line, and what was changed there unnoticed', () => {
  const weakProofs = [
    weak('blind', { isVacuous: true, unnoticed: broken('body', '{ … }', '{}') }),
    weak('apart', { isVacuous: true, criteria: [], objective: contract() }),
    weak('gone-only', { unnoticed: broken('value', 'a + b', '(a + b + 1)') }),
    weak('old'),
    weak('crutch', { crutch: { kind: 'sleep', path: TEST_FILE, line: 5, text: 'await sleep(50);' } }),
  ];
  expect(findingsOn({ weakProofs })).toMatchInlineSnapshot(`
    "block test.vacuous src/add.test.ts:3 (724d8a907cfd, fact)
      The test "blind" passes however the changed code is broken, so it does not prove ac-1.
      evidence: It still passes after emptying add at src/add.ts:2.
      reproduce: oguard check --mode final
      next: Assert the exact result or effect of add in that test, or bind a test that does: oguard prove ac-1 --test 'FILE::TITLE'
    block test.vacuous src/add.test.ts:3 (cfb6809c165b, fact)
      The test "apart" does not run the changed code, so it does not prove the feature.
      evidence: It never runs add at src/add.ts:1.
      reproduce: oguard check --mode final
      next: Call add in that test, and assert the exact result.
    warn test.vacuous src/add.test.ts:3 (5fbccb302ae3, fact)
      The test "gone-only" notices only that the code is gone, and not that it is wrong.
      evidence: It still passes after changing \`a + b\` to \`(a + b + 1)\` at src/add.ts:2.
      reproduce: oguard check --mode final
      next: Assert the exact result or effect of add in that test, or bind a test that does: oguard prove ac-1 --test 'FILE::TITLE'
    warn test.vacuous src/add.test.ts:3 (1d2dbb932e55, inference)
      The test "old" passes without the change and does not run it, yet ac-1 rests on it.
      evidence: It never runs add at src/add.ts:1.
      reproduce: oguard check --mode final
      next: Write a test that calls add and asserts the result, or bind a test that does: oguard prove ac-1 --test 'FILE::TITLE'
    warn test.vacuous src/add.test.ts:3 (46c76410ac05, fact)
      The test "crutch" passes only with its new sleep.
      evidence: It fails without the sleep at src/add.test.ts:5: \`await sleep(50);\`
      reproduce: oguard check --mode final
      next: Wait for the result itself, or use a fake clock. If the code returns before its work is done, mend that."
  `);
});

test('what a vacuous test leaves unproven is not said twice', () => {
  const criteria = [
    { criterion: { id: 'ac-1', statement: 'It adds', require: [] }, state: 'unknown', lacks: 'strength', evidence: '' },
  ];
  const proofs = [{ what: 'new-behaviour', objective: contract(), state: 'missing', isVacuous: true, evidence: '' }];
  expect(rulesIn({ criteria, proofs, weakProofs: [weak('apart', { isVacuous: true })] })).toEqual(['block test.vacuous']);
});

test('an unneeded hunk says what was undone', () => {
  const nearest = { file: TEST_FILE, name: 'adds', line: 3 };
  const unneeded = [{ path: SOURCE, line: 7, removed: '  return 5;\n', added: '  return 7;\n', testFiles: 2, nearest }];
  expect(findingsOn({ unneeded })).toMatchInlineSnapshot(`
    "warn change.unneeded src/add.ts:7 (2f50b5d3b034, inference)
      This hunk changes behaviour, and no test fails without it.
      evidence: No test fails after changing \`return 7;\` back to \`return 5;\` (2 test files ran).
      reproduce: oguard check --mode final
      next: If the fix does not need it, undo it. Otherwise add a test that fails without it, beside "adds" (src/add.test.ts:3)."
  `);
});
