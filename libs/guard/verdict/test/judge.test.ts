import { expect, test } from 'vitest';
import { isAboutPendingChecks } from '../src/pending.ts';
import {
  boundaries,
  check,
  DIAGNOSTIC,
  failed,
  observation,
  outcome,
  result,
  rulesIn,
  SOURCE,
  TEST_FAILURE,
  verdictOn,
} from './builders.ts';

const FAILING = failed(check(), [TEST_FAILURE]);

test('a change whose test passes gets a whole verdict with no finding', () => {
  expect(JSON.parse(JSON.stringify(verdictOn()))).toMatchInlineSnapshot(`
  {
    "acceptance": [],
    "approved": [],
    "baseline": "ba5e11ne0123456789",
    "checks": [
      {
        "baseline": "ba5e11ne0123456789",
        "cached": false,
        "command": "npm run test",
        "id": "test:src/add.test.ts",
        "input_hash": "key-of-test",
        "kind": "test",
        "project": "app",
        "rule_version": 1,
        "status": "passed",
      },
    ],
    "checks_cached": 0,
    "checks_passed": 1,
    "checks_run": 1,
    "checks_skipped": 0,
    "complete": true,
    "deferred_to_ci": [],
    "drift": {
      "criteria_without_evidence": 0,
      "cumulative_risk": "low",
      "new_dependencies": 0,
      "public_boundary_changes": 0,
      "scope_expansion": 0,
      "unrelated_files": 0,
    },
    "duration_ms": 5,
    "impact": {
      "confidence": "high",
      "files": [
        "src/add.ts",
      ],
      "modules": [
        "app",
      ],
      "public_boundaries": [],
      "risk": "low",
      "symbols": [
        "add",
      ],
      "uncertainty": [],
    },
    "inherited": [],
    "kind": "feature",
    "mode": "final",
    "next": "continue",
    "not_checked": [],
    "pending": [],
    "proofs": [],
    "schema_version": 1,
    "session": "s1",
    "status": "pass",
    "tree": "new-tree",
    "unverified_constraints": [],
    "violations": [],
  }
`);
});

test("a check's finding names that check's command and key", () => {
  expect(verdictOn({ checkOutcomes: [FAILING], observations: [observation('secret')] }).violations).toMatchObject([
    { command: 'npm run test', input_hash: 'key-of-test' },
    { command: 'oguard check --mode final', input_hash: 'new-tree' },
  ]);
});

test('blocks come first, and then the order is that of the facts', () => {
  const observations = ['suppression', 'licence', 'too-large', 'secret', 'licence'].map((kind) => observation(kind));
  expect(rulesIn({ observations, checkOutcomes: [failed(check('lint'), [DIAGNOSTIC]), FAILING] })).toEqual([
    'block lint.failed',
    'block test.failed',
    'block licence.denied',
    'block secret.added',
    'warn suppression.added',
    'warn diff.too-large',
  ]);
});

test('a person is asked only once the agent has nothing left to correct', () => {
  const question = { observations: [observation('loosening')] };
  expect(verdictOn(question).next).toBe('ask_human');
  expect(verdictOn({ ...question, checkOutcomes: [FAILING] }).next).toBe('correct');
  expect(verdictOn({ observations: [observation('suppression')] })).toMatchObject({ status: 'warn', next: 'continue' });
});

test('after a block in fast mode, the cancelled checks go unmentioned', () => {
  const tally = { pending: ['lint:app'] };
  expect(rulesIn({ mode: 'fast', checkOutcomes: [FAILING] }, {}, tally)).toEqual(['block test.failed']);
  expect(rulesIn({ checkOutcomes: [FAILING] }, {}, tally)).toEqual(['block test.failed', 'block check.unknown']);
  expect(rulesIn({ mode: 'fast', observations: [observation('loosening')] }, {}, tally)).toEqual([
    'block policy.loosened',
    'warn check.unknown',
  ]);
});

test('the finding about unfinished checks is known without its wording', () => {
  const { violations } = verdictOn({ moved: [SOURCE] }, {}, { pending: ['lint:app'] });
  expect(violations.map(isAboutPendingChecks)).toEqual([false, true]);
});

test('findings of an unfinished session are carried into the verdict', () => {
  const carried = [{ ...verdictOn({ checkOutcomes: [FAILING] }).violations[0], carried_from: 's0' }];
  expect(verdictOn({}, {}, { carried })).toMatchObject({ status: 'block', violations: carried });
});

test('a shard reports only on its own checks', () => {
  const facts = { checkOutcomes: [FAILING, failed(check('lint'), [DIAGNOSTIC])], observations: [observation('secret')] };
  expect(verdictOn(facts, {}, { owns: (id) => id === 'lint:app' })).toMatchObject({
    violations: [{ rule_id: 'lint.failed' }],
    checks: [{ id: 'lint:app', status: 'failed' }],
  });
});

test('each check has a status, and results from before the run count as cached', () => {
  const checkOutcomes = [
    FAILING,
    failed(check('lint'), [DIAGNOSTIC], { as: 'inherited' }),
    outcome(check('typecheck'), { result: undefined, pending: true }),
    outcome(check('command'), { result: result({ finishedAt: 10 }) }),
  ];
  expect(verdictOn({ checkOutcomes }, {}, { since: 50 })).toMatchObject({
    checks: ['failed', 'inherited', 'pending', 'passed'].map((status) => ({ status })),
    inherited: [{ rule_id: 'lint.failed', file: SOURCE, line: 2, message: DIAGNOSTIC.message }],
    checks_run: 2,
    checks_cached: 1,
  });
});

test('nothing costly is looked up unless a finding needs it', () => {
  const asked = [];
  const noting = (name) => () => {
    asked.push(name);
    return [];
  };
  const names = ['consumersOf', 'ownersOf', 'mayRun', 'recordedRun', 'isInGitDiff', 'reproduceLine'];
  const lookups = Object.fromEntries(names.map((name) => [name, noting(name)]));
  verdictOn({ boundaries: boundaries({ effect: 'compatible' }) }, lookups);
  expect(asked).toEqual([]);
  verdictOn({ checkOutcomes: [failed(check(), [TEST_FAILURE, { ...TEST_FAILURE, title: 'subtracts' }])] }, lookups);
  expect(asked).toEqual(['reproduceLine']);
});
