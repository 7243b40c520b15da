import { expect, test } from 'vitest';
import { changed, check, contract, findingsOn, rulesIn, SOURCE, TEST_FILE, verdictOn } from '../builders.ts';

const criterion = (id, state, fields = {}) => ({
  criterion: { id, statement: 'It adds' },
  state,
  evidence: `It is ${state}.`,
  ...fields,
});
const proof = (what, objective, fields = {}) => ({
  what,
  objective: contract(objective),
  state: 'missing',
  evidence: `No ${what}.`,
  ...fields,
});

test('a violated or unproven criterion blocks', () => {
  const witness = { check: check(), file: TEST_FILE, line: 3 };
  expect(
    findingsOn({
      criteria: [criterion('ac-1', 'unknown'), criterion('ac-2', 'violated', { witness }), criterion('ac-3', 'proven')],
    }),
  ).toMatchInlineSnapshot(`
  "block acceptance.unknown src/add.ts:2 (0805659e1414, fact)
    ac-1 is not proven: It adds
    evidence: It is unknown.
    reproduce: oguard check --mode final
    next: Write a passing test for it, and bind it: oguard prove ac-1 --test 'FILE::TITLE'
  block acceptance.violated src/add.test.ts:3 (c43f83758cc7, fact)
    ac-2 is violated: It adds
    evidence: It is violated.
    reproduce: run test:src/add.test.ts
    next: Change the code until its evidence passes."
`);
});

test('the advice on an unproven criterion names what it lacks', () => {
  const cases = [
    { lacks: 'script' },
    { lacks: 'runner' },
    { lacks: 'result' },
    { owner: { script: 'e2e', flags: '--check e2e' } },
  ];
  const criteria = cases.map((fields, index) => criterion(`ac-${index}`, 'unknown', fields));
  expect(verdictOn({ criteria }).violations.map(({ next_action }) => next_action)).toMatchInlineSnapshot(`
  [
    "Add that file to a test script, or bind another test: oguard prove ac-0 --test 'FILE::TITLE'",
    "Bind the whole command that tests it: oguard prove ac-1 --check test",
    "Remove what keeps its check from giving a result, then check again.",
    "The script e2e owns that test, and may touch real services. To run it: oguard prove ac-3 --check e2e",
  ]
`);
});

test('a bugfix needs a reproduction, unless it changes only types', () => {
  const bugfix = (state) => ({ contract: contract({ kind: 'bugfix' }), reproduction: { state, evidence: 'It takes a printer' } });
  expect(findingsOn(bugfix('missing'))).toMatchInlineSnapshot(`
  "block bugfix.no-reproduction src/add.ts:2 (0e2e814ef6a7, fact)
    No test fails on the baseline and passes now, so the fix is not proven.
    evidence: It takes a printer
    reproduce: oguard check --mode final
    next: Add a regression test that fails without the fix, by calling code that the baseline has. A script that does so will do too: oguard prove reproduction --check SCRIPT"
`);
  expect(findingsOn(bugfix('untestable'))).toMatchInlineSnapshot(`
  "block bugfix.no-reproduction src/add.ts:2 (c803146ede20, fact, needs approval)
    The bug is said to be untestable.
    evidence: It takes a printer
    reproduce: oguard check --mode final
    next: Ask a person whether the fix may go without a test. They answer with: oguard approve c803146ede20"
`);
  expect(rulesIn({ ...bugfix('missing'), changes: [changed(SOURCE, { runtime: false })] })).toEqual([
    'warn bugfix.no-reproduction',
  ]);
  expect(rulesIn(bugfix('proven'))).toEqual([]);
});

test('a feature needs new behaviour, and an investigation a conclusion', () => {
  expect(findingsOn({ proofs: [proof('new-behaviour', { kind: 'feature' }), proof('conclusion', { kind: 'investigation' })] }))
    .toMatchInlineSnapshot(`
  "block feature.nothing-new src/add.ts:2 (b0e7110b5717, fact)
    No test fails on the baseline and passes now, so nothing shows that the feature is there.
    evidence: No new-behaviour.
    reproduce: oguard check --mode final
    next: Add a test that asserts the new behaviour.
  block investigation.no-conclusion src/add.ts:2 (7ada7292ff1e, fact)
    The investigation has no conclusion.
    evidence: No conclusion.
    reproduce: oguard check --mode final
    next: Record it: oguard prove conclusion --text TEXT"
`);
});

test('an improvement needs its metric to improve, and the others to hold', () => {
  const witness = { check: check('metric') };
  expect(findingsOn({ proofs: ['metric', 'hold'].map((what) => proof(what, { kind: 'improvement' }, { witness })) }))
    .toMatchInlineSnapshot(`
  "block metric.not-improved src/add.ts:2 (1edf92566ab4, fact)
    The metric did not improve as far as was asked.
    evidence: No metric.
    reproduce: oguard check --mode final
    next: Improve it further, or tell the user what was reached.
  block metric.not-improved src/add.ts:2 (bd1ff267ae21, fact)
    A metric that may not worsen did.
    evidence: No hold.
    reproduce: oguard check --mode final
    next: Win back what was lost."
`);
});

test('a metric that could not be measured is unknown', () => {
  const unknown = (fields) => ({ proofs: [proof('metric', { kind: 'improvement' }, { state: 'unknown', ...fields })] });
  expect(findingsOn(unknown({ evidence: '9 against 10, which is within noise', isWithinNoise: true }))).toMatchInlineSnapshot(`
  "block check.unknown src/add.ts:2 (6a92237ef35c, fact)
    9 against 10, which is within noise.
    evidence: The improvement could not be measured.
    reproduce: oguard check --mode final
    next: Make the command steadier or the gain larger. \`--no-cache\` measures again."
`);
  expect(findingsOn(unknown({ evidence: 'No check is named size' }))).toMatchInlineSnapshot(`
  "block check.unknown src/add.ts:2 (6a92237ef35c, fact)
    No check is named size.
    evidence: The improvement could not be measured.
    reproduce: oguard check --mode final
    next: Define the check in .oguard/policy.yaml, so that it runs in a fresh copy and prints one number on its last line."
`);
});

test('a migration needs its declared steps and a recovery, and an undeclared step warns', () => {
  const migration = { kind: 'migration', forward: 'up' };
  const witness = { check: check('command') };
  expect(
    findingsOn({
      proofs: [proof('forward', migration, { witness }), proof('compatibility', migration), proof('recovery', migration)],
    }),
  ).toMatchInlineSnapshot(`
  "block migration.unproven src/add.ts:2 (d9f12288ab82, fact)
    Nothing shows that the migration works.
    evidence: No forward.
    reproduce: run command:app
    next: Make that check pass, or declare one: oguard amend --forward CHECK
  block migration.no-recovery src/add.ts:2 (06ae0cd70588, fact)
    Nothing shows that the migration can be recovered from.
    evidence: No recovery.
    reproduce: oguard check --mode final
    next: Make that check pass, or declare one: oguard amend --recovery CHECK
  warn migration.unproven src/add.ts:2 (cdb98335cb35, fact)
    Nothing shows that the change is compatible with what came before.
    evidence: No compatibility.
    reproduce: oguard check --mode final
    next: Make that check pass, or declare one: oguard amend --compatibility CHECK"
`);
});

test('maintenance needs the checks that the policy keeps for it', () => {
  const maintenance = { kind: 'maintenance', compatibility: 'compat', security: 'audit' };
  expect(findingsOn({ proofs: ['compatibility', 'security'].map((what) => proof(what, maintenance)) })).toMatchInlineSnapshot(`
  "block maintenance.unproven src/add.ts:2 (4653fa96b5ab, fact)
    Nothing shows that the change is compatible with what came before.
    evidence: No compatibility.
    reproduce: oguard check --mode final
    next: Mend what it reports.
  block maintenance.unproven src/add.ts:2 (e1fc2b01a90d, fact)
    The policy's security check does not pass.
    evidence: No security.
    reproduce: oguard check --mode final
    next: Mend what it reports."
`);
});
