import { expect, test } from 'vitest';
import { check, failed, findingsOn, outcome, rulesIn, TEST_FAILURE, TEST_FILE, verdictOn } from '../builders.ts';

const OTHER = 'src/other.test.ts';
const failsOnBoth = (file, message = 'No database') =>
  failed(check('test', { files: [file] }), [{ ...TEST_FAILURE, file, message }], { as: 'inherited' });

test('a failure on both sides warns while another test passes', () => {
  expect(findingsOn({ checkOutcomes: [outcome(), failsOnBoth(OTHER)] })).toMatchInlineSnapshot(`
  "warn test.inherited src/other.test.ts:1 (433175172c26, fact)
    The test "adds" fails on the baseline too: No database
    evidence: A failure on both sides proves nothing about the change: src/other.test.ts::adds.
    reproduce: run test:src/other.test.ts
    next: The change did not cause this. Remove the cause if you can, or tell the user what it leaves unchecked."
`);
});

test('code that only such a test runs is unknown', () => {
  expect(findingsOn({ checkOutcomes: [failsOnBoth(TEST_FILE)] })).toMatchInlineSnapshot(`
  "block check.unknown src/add.ts:2 (4073842055f8, fact)
    No passing test runs src/add.ts. The test "adds" fails on the baseline too: No database
    evidence: A failure on both sides proves nothing about the change: src/add.test.ts::adds.
    reproduce: run test:src/add.test.ts
    next: Remove that cause and check again, or add a test that passes and runs this code."
`);
});

test('a passing test does not count for a symbol that it cannot run', () => {
  const mayRun = ({ files }) => files.includes(OTHER);
  expect(findingsOn({ checkOutcomes: [outcome(), failsOnBoth(OTHER)] }, { mayRun })).toMatchInlineSnapshot(`
  "block check.unknown src/add.ts:2 (4073842055f8, fact)
    No passing test runs add in src/add.ts. The test "adds" fails on the baseline too: No database
    evidence: A failure on both sides proves nothing about the change: src/other.test.ts::adds.
    reproduce: run test:src/other.test.ts
    next: Remove that cause and check again, or add a test that passes and runs this code."
`);
});

test('an execution record outweighs the guess from names', () => {
  const ranOnlyIn =
    (file) =>
    ({ files }) =>
      files.includes(file) ? 'all' : 'none';
  expect(rulesIn({ checkOutcomes: [outcome(), failsOnBoth(OTHER)] }, { recordedRun: ranOnlyIn(OTHER) })).toEqual([
    'block check.unknown',
  ]);
  expect(
    rulesIn({ checkOutcomes: [outcome(), failsOnBoth(OTHER)] }, { recordedRun: ranOnlyIn(TEST_FILE), mayRun: () => false }),
  ).toEqual(['warn test.inherited']);
});

test('causes beyond the third share one warning', () => {
  const failing = ['red', 'green', 'blue', 'black', 'white'].map((word) => failsOnBoth(`${word}.test.ts`, `No ${word}`));
  expect(verdictOn({ checkOutcomes: [outcome(), ...failing] }).violations.map(({ message }) => message)).toMatchInlineSnapshot(`
  [
    "The test "adds" fails on the baseline too: No red",
    "The test "adds" fails on the baseline too: No green",
    "The test "adds" fails on the baseline too: No blue",
    "2 tests fail on the baseline too, for other reasons.",
  ]
`);
});

test('nothing is said of a file that ran only because its suite has one process', () => {
  const unrelated = check('test', { files: [OTHER], covers: [], distance: 100, suite: { runsInOneProcess: true } });
  expect(findingsOn({ checkOutcomes: [outcome(), { ...failsOnBoth(OTHER), check: unrelated }] })).toBe('');
});
