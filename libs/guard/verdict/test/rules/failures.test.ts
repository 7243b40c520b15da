import { expect, test } from 'vitest';
import { check, DIAGNOSTIC, failed, findingsOn, outcome, rulesIn, SOURCE, TEST_FAILURE, TEST_FILE } from '../builders.ts';

const OUTPUT = { level: 'output', message: 'Error: no such table' };

test('a new failure of a test blocks', () => {
  expect(findingsOn({ checkOutcomes: [failed(check(), [TEST_FAILURE])] })).toMatchInlineSnapshot(`
  "block test.failed src/add.test.ts:3 (014355a44aa2, fact)
    Test failed: adds
    evidence: expected 3 to be 4
    reproduce: run test:src/add.test.ts
    next: Mend the code so that this test passes."
`);
});

test('a failure that comes only in some runs says how often', () => {
  const intermittent = [{ failure: TEST_FAILURE, now: { failed: 2, runs: 5 }, before: { failed: 0, runs: 9 } }];
  expect(findingsOn({ checkOutcomes: [failed(check(), [TEST_FAILURE], { intermittent })] })).toMatchInlineSnapshot(`
  "block test.failed src/add.test.ts:3 (014355a44aa2, fact)
    Test failed: adds
    evidence: It failed in 2 of 5 runs with the change, and in 0 of 9 runs on the baseline.
    expected 3 to be 4
    reproduce: run test:src/add.test.ts
    next: Mend the code so that this test passes every time."
`);
});

test('a failure that awaits the baseline only warns', () => {
  expect(findingsOn({ checkOutcomes: [failed(check(), [TEST_FAILURE], { as: 'suspected', pending: true })] }))
    .toMatchInlineSnapshot(`
  "warn test.failed src/add.test.ts:3 (014355a44aa2, fact)
    Test failed: adds
    evidence: expected 3 to be 4
    reproduce: run test:src/add.test.ts
    next: Look into it now, or check again: it is not yet known whether it is new."
`);
});

test('a test that passes when run again is flaky', () => {
  expect(findingsOn({ checkOutcomes: [failed(check(), [TEST_FAILURE], { as: 'flaky' })] })).toMatchInlineSnapshot(`
  "warn test.flaky src/add.test.ts:3 (9644417c47c4, fact)
    Test failed: adds (it passed when run again)
    evidence: expected 3 to be 4
    reproduce: run test:src/add.test.ts
    next: Make the test deterministic. It proves nothing until its inputs change, or it passes under --no-cache."
`);
});

test('one broken module is one finding, however many test files load it', () => {
  const loading = (file) => failed(check('test', { files: [file] }), [{ level: 'load', file: SOURCE, line: 1, message: 'Boom' }]);
  expect(findingsOn({ checkOutcomes: [loading(TEST_FILE), loading('src/other.test.ts')] })).toMatchInlineSnapshot(`
  "block test.failed src/add.ts:1 (caf4c7e9c9a0, fact)
    src/add.test.ts fails outside its tests: Boom
    evidence: Boom
    reproduce: run test:src/add.test.ts
    next: Run the reproduce command and mend what it reports."
`);
});

test("the compiler's and the linter's errors block, and a linter's warning warns", () => {
  const warning = { ...DIAGNOSTIC, message: 'no-console', mild: true };
  expect(
    findingsOn({
      checkOutcomes: [
        outcome(),
        failed(check('typecheck'), [DIAGNOSTIC]),
        failed(check('lint'), [warning, { ...DIAGNOSTIC, message: 'eqeqeq' }]),
      ],
    }),
  ).toMatchInlineSnapshot(`
  "block typecheck.failed src/add.ts:2 (095dae3a2a91, fact)
    TS2304: Cannot find name 'c'.
    evidence: TS2304: Cannot find name 'c'.
    reproduce: run typecheck:app
    next: Mend the error at this line.
  block lint.failed src/add.ts:2 (b8a2734b5573, fact)
    eqeqeq
    evidence: eqeqeq
    reproduce: run lint:app
    next: Mend the error at this line.
  warn lint.failed src/add.ts:2 (601f1cc3edca, fact)
    no-console
    evidence: no-console
    reproduce: run lint:app
    next: Mend the error at this line."
`);
});

test('a test file that does not compile fails the type check', () => {
  expect(rulesIn({ checkOutcomes: [failed(check(), [{ ...DIAGNOSTIC, level: 'load', compile: true }])] })).toEqual([
    'block typecheck.failed',
  ]);
});

test('a type check that no script runs cannot block if the baseline fails it too', () => {
  const inferred = check('typecheck', { command: { inferred: true } });
  expect(findingsOn({ checkOutcomes: [outcome(), failed(inferred, [DIAGNOSTIC], { baselineFails: true })] }))
    .toMatchInlineSnapshot(`
  "warn typecheck.failed src/add.ts:2 (095dae3a2a91, inference)
    TS2304: Cannot find name 'c'.
    evidence: TS2304: Cannot find name 'c'.
    No script runs this check, and the baseline has other errors under it.
    reproduce: run typecheck:app
    next: Mend the error at this line."
`);
  expect(rulesIn({ checkOutcomes: [outcome(), failed(inferred, [{ ...DIAGNOSTIC, file: 'dist/ignored.ts' }])] })).toEqual([
    'warn typecheck.failed',
  ]);
  expect(rulesIn({ checkOutcomes: [outcome(), failed(inferred, [DIAGNOSTIC])] })).toEqual(['block typecheck.failed']);
});

test('a failure still blocks if the baseline could not be run', () => {
  expect(findingsOn({ checkOutcomes: [failed(check(), [TEST_FAILURE], { doubt: 'it timed out' })] })).toMatchInlineSnapshot(`
  "block test.failed src/add.test.ts:3 (014355a44aa2, fact)
    Test failed: adds
    evidence: It may be inherited, as the baseline could not be run: it timed out.
    expected 3 to be 4
    reproduce: run test:src/add.test.ts
    next: Mend the code so that this test passes."
`);
});

test('a failed build blocks, and leaves what needs it unknown', () => {
  const failedBuild = 'build:app';
  expect(
    findingsOn({
      checkOutcomes: [failed(check('build'), [OUTPUT], { failedBuild }), failed(check(), [OUTPUT], { failedBuild })],
    }),
  ).toMatchInlineSnapshot(`
  "block build.failed src/add.ts:2 (e3e8ad00eb6f, fact)
    build:app failed.
    evidence: Error: no such table
    reproduce: run build:app
    next: Run the reproduce command and mend what it reports.
  block check.unknown src/add.test.ts:1 (aaa53863aa47, fact)
    build:app failed, so what depends on it could not run.
    evidence: No result for test:src/add.test.ts.
    reproduce: run test:src/add.test.ts
    next: Mend the build."
`);
});

test("a build does not repeat the type check's error", () => {
  expect(
    rulesIn({
      checkOutcomes: [
        outcome(),
        failed(check('build'), [DIAGNOSTIC], { failedBuild: 'build:app' }),
        failed(check('typecheck'), [DIAGNOSTIC]),
      ],
    }),
  ).toEqual(['block typecheck.failed']);
});

test('a build that fails on the baseline too warns', () => {
  expect(
    findingsOn({ checkOutcomes: [outcome(), failed(check('build'), [OUTPUT], { as: 'inherited', failedBuild: 'build:app' })] }),
  ).toMatchInlineSnapshot(`
  "warn build.inherited src/add.ts:2 (95def3b49e09, fact)
    build:app fails on the baseline too, so it is not known whether this change builds.
    evidence: Error: no such table
    reproduce: run build:app
    next: This change is not at fault. Tell the user, or mend the build if that is part of the task."
`);
});

test('an import cycle and a missed coverage threshold block', () => {
  expect(
    findingsOn({
      checkOutcomes: [
        outcome(),
        failed(check('boundary'), [{ ...DIAGNOSTIC, message: 'A cycle' }]),
        failed(check('coverage'), [{ ...DIAGNOSTIC, message: 'Lines under 90%' }]),
      ],
    }),
  ).toMatchInlineSnapshot(`
  "block boundary.violated src/add.ts:2 (27ce4e348bc9, fact)
    A cycle
    evidence: A cycle
    reproduce: run boundary:app
    next: Remove the import, or move what both sides need to a module of its own.
  block test.failed src/add.ts:2 (d1740460d40c, fact)
    Lines under 90%
    evidence: Lines under 90%
    reproduce: run coverage:app
    next: Add tests that run the code which this change left uncovered."
`);
});

test('a named command is reported under the strictest invariant that rests on it, and else not at all', () => {
  const command = failed(check('command'), [OUTPUT]);
  const invariants = [
    { id: 'mild', severity: 'warn', checkOutcomes: [command] },
    { id: 'strict', checkOutcomes: [command] },
  ];
  expect(findingsOn({ checkOutcomes: [outcome(), command], invariants })).toMatchInlineSnapshot(`
  "block strict src/add.ts:2 (f9fe584529ca, fact)
    command:app failed.
    evidence: Error: no such table
    reproduce: run command:app
    next: Run the reproduce command and mend what it reports."
`);
  expect(rulesIn({ checkOutcomes: [outcome(), command], invariants: invariants.slice(0, 1) })).toEqual(['warn mild']);
  expect(rulesIn({ checkOutcomes: [outcome(), command] })).toEqual([]);
});

test("the evidence has none of Node's own stack frames", () => {
  const message =
    'Error: no such table\n    at find (src/add.ts:3:9)\n    at process.processImmediate (node:internal/timers:483:21)';
  const shown = findingsOn({ checkOutcomes: [failed(check(), [{ ...OUTPUT, message }])] });
  expect([shown.includes('at find (src/add.ts:3:9)'), shown.includes('processImmediate')]).toEqual([true, false]);
});
