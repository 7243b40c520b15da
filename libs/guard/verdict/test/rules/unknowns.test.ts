import { expect, test } from 'vitest';
import {
  changed,
  check,
  failed,
  findingsOn,
  observation,
  outcome,
  result,
  rulesIn,
  SOURCE,
  TEST_FAILURE,
  TEST_FILE,
} from '../builders.ts';

const obstacle = (reason, fields = {}) => ({ reason, nextAction: 'Mend that.', ...fields });
const stopped = (kind, why) => outcome(check(kind), { result: undefined, obstacle: why });
const suite = (fields) => ({
  name: 'e2e',
  check: 'e2e:app',
  root: '.',
  isOn: false,
  tests: ['e2e/a.ts'],
  reaches: [],
  alone: [],
  ...fields,
});

test('checks with one cause for having no result are one finding', () => {
  const missing = obstacle('The packages are not installed');
  expect(findingsOn({ checkOutcomes: [stopped('test', missing), stopped('lint', missing)] })).toMatchInlineSnapshot(`
  "block check.unknown src/add.test.ts:1 (639df60ffe6a, fact)
    The packages are not installed.
    evidence: No result for test:src/add.test.ts, lint:app.
    reproduce: run test:src/add.test.ts
    next: Mend that."
`);
});

test('a check that needs a sandbox says what would help', () => {
  expect(findingsOn({ checkOutcomes: [stopped('test', obstacle('There is no sandbox', { lacksSandbox: true }))] }))
    .toMatchInlineSnapshot(`
  "block check.unknown src/add.test.ts:1 (2880f9ef7e20, fact)
    There is no sandbox.
    evidence: No result for test:src/add.test.ts.
    reproduce: run test:src/add.test.ts
    next: Mend that.
  warn sandbox.unavailable src/add.ts:2 (f416b3ff2bbb, fact)
    This system has no sandbox that could keep test:app off the network.
    evidence: It takes sandbox-exec on macOS. On Linux it takes bubblewrap or unshare, and the right to make namespaces.
    reproduce: bwrap --dev-bind / / --unshare-net true
    next: Tell the user, who can install bubblewrap or allow the network in the policy."
`);
});

test('all else that was not seen is unknown too', () => {
  const syntaxError = obstacle('Unexpected token', { file: SOURCE, line: 5 });
  expect(
    findingsOn({
      changes: [changed(SOURCE, { syntaxError })],
      undiscovered: obstacle('Nx failed'),
      outOfSight: [obstacle('A submodule is missing')],
      unapplied: [obstacle('A plugin failed')],
      boundaries: { changes: [], unknowns: [obstacle('It does not parse', { file: SOURCE }), obstacle('A type is missing')] },
      untried: [obstacle('An old test does not load')],
      invariants: [{ id: 'audit', checkOutcomes: [], obstacle: obstacle('No check is named audit') }],
      moved: [SOURCE],
    }),
  ).toMatchInlineSnapshot(`
  "block check.unknown src/add.ts:5 (a09b3cc312fb, fact)
    Unexpected token.
    evidence: src/add.ts does not parse.
    reproduce: oguard check --mode final
    next: Mend that.
  block check.unknown src/add.ts:2 (26a965dc7490, fact)
    Nx failed.
    evidence: Checks may be missing from the plan.
    reproduce: oguard check --mode final
    next: Mend that.
  block check.unknown src/add.ts:2 (a853b2b8728a, fact)
    A submodule is missing.
    evidence: Part of the repository could not be checked.
    reproduce: oguard check --mode final
    next: Mend that.
  block check.unknown src/add.ts:2 (663064649be1, fact)
    A plugin failed.
    evidence: A rule of the policy could not be applied.
    reproduce: oguard check --mode final
    next: Mend that.
  block check.unknown src/add.ts:2 (394a54eb5b78, fact)
    A type is missing.
    evidence: A public contract could not be compared with the baseline.
    reproduce: oguard check --mode final
    next: Mend that.
  block check.unknown src/add.ts:2 (16f90014106b, fact)
    An old test does not load.
    evidence: A refactor must pass the baseline's tests.
    reproduce: oguard check --mode final
    next: Mend that.
  block check.unknown src/add.ts:2 (632cd6313ae1, fact)
    No check is named audit.
    evidence: The invariant audit applies to this change.
    reproduce: oguard check --mode final
    next: Mend that.
  block check.unknown src/add.ts:1 (858ff05adb6b, fact)
    src/add.ts changed during the check.
    evidence: The verdict describes the tree as it was when the check began.
    reproduce: oguard check --mode final
    next: Check again once editing has stopped."
`);
});

test('an import that leads nowhere is unknown until a check fails for it', () => {
  const changes = [changed(), changed('src/old.ts', { status: 'deleted', dangling: obstacle('src/use.ts still imports it') })];
  expect(findingsOn({ changes })).toMatchInlineSnapshot(`
  "block check.unknown src/add.ts:2 (c527f641e566, fact)
    src/use.ts still imports it.
    evidence: No check has loaded that import.
    reproduce: oguard check --mode final
    next: Mend that."
`);
  expect(rulesIn({ changes, checkOutcomes: [failed(check(), [TEST_FAILURE])] })).toEqual(['block test.failed']);
});

test('code whose tests are all skipped is unknown', () => {
  expect(
    findingsOn({ checkOutcomes: [outcome(check(), { result: result({ tests: [{ path: ['adds'], status: 'skipped' }] }) })] }),
  ).toMatchInlineSnapshot(`
  "block check.unknown src/add.ts:2 (17f744cb5f6a, fact)
    No test that reaches src/add.ts ran: they are skipped or empty.
    evidence: test:src/add.test.ts
    reproduce: run test:src/add.test.ts
    next: Add or mend a test, so that one that passes covers this change."
`);
});

test('checks that did not finish are unknown', () => {
  expect(findingsOn({ mode: 'fast' }, {}, { pending: ['lint:app'] })).toMatchInlineSnapshot(`
  "warn check.unknown src/add.ts:2 (b9f9aeebdfb9, fact)
    1 check did not finish in time.
    evidence: lint:app
    reproduce: oguard check --mode fast
    next: They go on in the background. Check again for their results."
`);
});

test('code that no test reaches, and a test that nothing runs, warn', () => {
  expect(findingsOn({ changes: [changed(), changed(TEST_FILE, { role: 'test' })], checkOutcomes: [], sideSuites: [suite()] }))
    .toMatchInlineSnapshot(`
  "warn test.missing src/add.ts:2 (4df393c55594, inference)
    No test reaches src/add.ts.
    evidence: No test that a discovered command runs imports it, directly or not.
    reproduce: oguard plan --mode final
    next: Add a test that imports it. Or, if e2e tests it: To turn e2e on, if the services that it uses are safe to touch, add this to .oguard/policy.yaml: invariants: [{ id: e2e, check: 'e2e:app' }]
  warn test.missing src/add.test.ts:2 (5c2f852d24b0, inference)
    No test command runs src/add.test.ts.
    evidence: No runner that was found counts it among its tests.
    reproduce: oguard plan --mode final
    next: Run it yourself, or add it to a test script."
`);
  expect(rulesIn({ mode: 'fast', checkOutcomes: [], postponed: [{ id: 'test:app', kind: 'test', when: 'ci' }] })).toEqual([]);
});

test('code that only a suite which is off tests warns', () => {
  expect(findingsOn({ sideSuites: [suite({ root: 'app', alone: [SOURCE] })] })).toMatchInlineSnapshot(`
  "warn test.missing src/add.ts:2 (4df393c55594, inference)
    Only e2e tests the change to src/add.ts, and that suite was not run.
    evidence: Its tests that bear on the change are e2e/a.ts.
    reproduce: oguard plan --mode final
    next: To turn e2e on, if the services that it uses are safe to touch, add this to .oguard/policy.yaml: invariants: [{ id: e2e, check: 'e2e:app', paths: ['app/**'] }]"
`);
});

test('a change that no check read is no plain pass in final mode', () => {
  const changes = [changed('Dockerfile', { role: 'unplaced' })];
  expect(findingsOn({ changes })).toMatchInlineSnapshot(`
  "warn test.missing Dockerfile:2 (4a18de6d00c1, inference)
    No check looked at Dockerfile.
    evidence: No test, type check, linter or build that ran can have read it.
    reproduce: oguard plan --mode final
    next: Try it yourself, and tell the user that no check covers it."
`);
  expect(rulesIn({ changes, mode: 'fast' })).toEqual([]);
  expect(rulesIn({ changes, schemas: new Set(['Dockerfile']) })).toEqual([]);
  expect(rulesIn({ changes, observations: [observation('suppression')] })).toEqual(['warn suppression.added']);
});
