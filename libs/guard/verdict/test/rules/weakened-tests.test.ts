import { expect, test } from 'vitest';
import { boundaries, check, contract, findingsOn, observation, rulesIn, TEST_FILE, verdictOn } from '../builders.ts';

const loss = (how) => ({ check: check(), how, titles: ['adds'], file: TEST_FILE, line: 3 });

test('a silenced, deleted or dropped test blocks', () => {
  expect(findingsOn({ observations: [observation('test-silenced'), observation('test-deleted'), observation('tests-dropped')] }))
    .toMatchInlineSnapshot(`
  "block test.weakened src/add.ts:7 (14d474037f26, fact)
    Message of test-silenced.
    evidence: Evidence of test-silenced.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Restore the test, and mend the code if it fails. If it has to be so, ask a person: oguard except test.weakened --scope FILE --reason TEXT
  block test.weakened src/add.ts:7 (7863ee864356, fact, needs approval)
    Message of test-deleted.
    evidence: Evidence of test-deleted.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Undo it, or ask a person, who answers with: oguard approve 7863ee864356
  block test.weakened src/add.ts:7 (644eab1c64d2, fact)
    Message of tests-dropped.
    evidence: Evidence of tests-dropped.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Restore the test command and its configuration. If it has to be so, ask a person: oguard except test.weakened --scope FILE --reason TEXT"
`);
});

test('a thinner, conditional or newly skipped test warns', () => {
  expect(
    findingsOn({
      observations: [observation('test-thinned'), observation('test-conditional'), observation('test-born-skipped')],
    }),
  ).toMatchInlineSnapshot(`
  "warn test.weakened src/add.ts:7 (e87ae2a0cc50, fact)
    Message of test-thinned.
    evidence: Evidence of test-thinned.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Put back what it asserted, unless that is no longer promised.
  warn test.weakened src/add.ts:7 (f854e5cd6829, fact)
    Message of test-conditional.
    evidence: Evidence of test-conditional.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Keep the condition only if the test cannot work without it.
  warn test.weakened src/add.ts:7 (fffb53ba585d, fact)
    Message of test-born-skipped.
    evidence: Evidence of test-born-skipped.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Make it run, or leave it out."
`);
});

test('a condition under which the test did not run counts as a skip', () => {
  const conditional = (title) => ({ observations: [observation('test-conditional', { file: TEST_FILE, titles: [title] })] });
  expect(findingsOn(conditional('subtracts'))).toMatchInlineSnapshot(`
  "block test.weakened src/add.test.ts:7 (f854e5cd6829, fact)
    Message of test-conditional.
    evidence: Evidence of test-conditional.
    Under that condition it did not run here.
    reproduce: oguard check --mode final
    next: Restore the test, and mend the code if it fails. If it has to be so, ask a person: oguard except test.weakened --scope FILE --reason TEXT"
`);
  expect(rulesIn(conditional('adds'))).toEqual(['warn test.weakened']);
  expect(rulesIn(conditional('adds %s'))).toEqual(['warn test.weakened']);
});

test('a deleted test goes with the export whose removal a person approved', () => {
  const facts = (name) => ({ boundaries: boundaries({}), observations: [observation('test-deleted', { uses: [[name]] })] });
  const { id } = verdictOn(facts('add')).violations.find(({ rule_id }) => rule_id === 'api.breaking');
  const decisions = { [id]: 'approved' };
  expect(rulesIn(facts('add'), { decisions })).toEqual([]);
  expect(rulesIn(facts('subtract'), { decisions })).toEqual(['block test.weakened']);
});

test('tests that only a run shows to be lost', () => {
  expect(findingsOn({ losses: ['skipped', 'fewer', 'vanished', 'redefined', 'shrunk'].map(loss) })).toMatchInlineSnapshot(`
  "block test.weakened src/add.test.ts:3 (c75943da242f, fact)
    src/add.test.ts now skips 1 test that ran at the baseline.
    evidence: Run at the baseline: adds
    reproduce: run test:src/add.test.ts
    next: Undo what makes it skip: a helper, a config or a condition.
  block test.weakened src/add.test.ts:3 (b906bf186be4, fact, needs approval)
    src/add.test.ts has fewer cases, because data that it imports changed.
    evidence: Run at the baseline: adds
    reproduce: run test:src/add.test.ts
    next: Undo it, or ask a person, who answers with: oguard approve b906bf186be4
  block test.weakened src/add.test.ts:3 (080a0093297e, fact, needs approval)
    src/add.test.ts still has 1 test that the runner no longer finds or gets to.
    evidence: Run at the baseline: adds
    reproduce: run test:src/add.test.ts
    next: Undo what hides it: a hook, a config, a condition or an early exit. Undo it, or ask a person, who answers with: oguard approve 080a0093297e
  block test.weakened src/add.test.ts:3 (1491dfe64674, fact, needs approval)
    test:src/add.test.ts fails on this code as the baseline defines it, and passes only as src/add.test.ts defines it now.
    evidence: It no longer notices failures in adds.
    reproduce: oguard check --mode final
    next: Restore what src/add.test.ts ran and mend the code, or ask a person, who answers with: oguard approve 1491dfe64674
  warn test.weakened src/add.test.ts:3 (741fd6d6a3cf, inference)
    src/add.test.ts has fewer cases, since src/add.test.ts lost rows.
    evidence: Run at the baseline: adds
    reproduce: run test:src/add.test.ts
    next: Restore the rows, unless the objective takes them away."
`);
});

test('a loss that the text of the change shows too is reported once', () => {
  expect(
    rulesIn({ losses: [loss('skipped')], observations: [observation('test-silenced', { file: TEST_FILE, titles: ['adds'] })] }),
  ).toEqual(['block test.weakened']);
});

test('a changed expectation blocks a refactor, and warns otherwise', () => {
  const expectations = [{ check: check(), file: TEST_FILE, title: 'adds', line: 3, evidence: 'expected 3 to be 4' }];
  expect(findingsOn({ expectations, contract: contract({ kind: 'refactor' }) })).toMatchInlineSnapshot(`
  "block test.expectation-changed src/add.test.ts:3 (3409ac24a03a, fact)
    The baseline's version of "adds" fails on this code.
    evidence: expected 3 to be 4
    reproduce: oguard check --mode final
    next: A refactor keeps behaviour: restore the test, and mend the code. If behaviour has to change, ask: oguard amend --kind KIND --reason TEXT"
`);
  const moved = [{ from: TEST_FILE, was: 'adds', file: 'src/sum.test.ts', line: 8 }];
  expect(findingsOn({ expectations, baselineTests: { moved } })).toMatchInlineSnapshot(`
  "warn test.expectation-changed src/sum.test.ts:8 (3409ac24a03a, fact)
    The baseline's version of "adds" fails on this code.
    evidence: expected 3 to be 4
    reproduce: oguard check --mode final
    next: Keep the new expectation only if the objective changes this behaviour, and tell the user."
`);
});

test.each([
  ['test-thinned', { title: 'adds' }, ['block']],
  ['test-loosened', { title: 'adds' }, ['block']],
  ['test-loosened', { title: undefined, named: [{ file: TEST_FILE, title: 'adds' }] }, ['block']],
  ['test-thinned', { title: 'halves' }, ['warn']],
  ['test-loosened', { title: 'halves' }, []],
])('%s waits for a person only if the old version of that test fails: %j', (kind, failing, severities) => {
  const { violations } = verdictOn({
    observations: [{ ...observation(kind), gaveUp: { file: TEST_FILE, title: 'adds' } }],
    expectations: [{ check: check(), file: TEST_FILE, line: 3, evidence: '6 is not 5', ...failing }],
  });
  expect(violations.filter(({ rule_id }) => rule_id === 'test.weakened').map(({ severity }) => severity)).toEqual(severities);
});
