import { expect, test } from 'vitest';
import {
  changed,
  check,
  contract,
  failed,
  findingsOn,
  observation,
  provision,
  rulesIn,
  scope,
  SOURCE,
  TEST_FAILURE,
  verdictOn,
} from './builders.ts';

const SUPPRESSED = { observations: [observation('suppression')] };
const SECRET = { observations: [observation('secret')] };
const setTo = (rule, severity, folder) => provision('severity', rule, { severity }, folder);

test("a rule's severity may depend on the mode", () => {
  const facts = {
    scope: scope({ outside: [SOURCE] }),
    criteria: [{ criterion: { id: 'ac-1' }, state: 'unknown', evidence: '' }],
  };
  expect(rulesIn({ ...facts, mode: 'fast' })).toEqual(['warn scope.expanded']);
  expect(rulesIn(facts)).toEqual(['block acceptance.unknown', 'block scope.expanded']);
});

test('the global policy may raise or lower a severity', () => {
  expect(rulesIn({ ...SUPPRESSED, provisions: [setTo('suppression.added', 'block')] })).toEqual(['block suppression.added']);
  expect(rulesIn({ ...SECRET, provisions: [setTo('secret.added', 'warn')] })).toEqual(['warn secret.added']);
});

test('a module may only raise a severity, and only for its own files', () => {
  expect(
    rulesIn({ ...SUPPRESSED, provisions: [setTo('suppression.added', 'warn'), setTo('suppression.added', 'block', 'src')] }),
  ).toEqual(['block suppression.added']);
  expect(rulesIn({ ...SUPPRESSED, provisions: [setTo('suppression.added', 'block', 'lib')] })).toEqual([
    'warn suppression.added',
  ]);
  expect(rulesIn({ ...SECRET, provisions: [setTo('secret.added', 'warn', 'src')] })).toEqual(['block secret.added']);
});

test('no policy makes an inference or a suspected failure block', () => {
  expect(rulesIn({ observations: [observation('possible-loosening')], provisions: [setTo('policy.loosened', 'block')] })).toEqual(
    ['warn policy.loosened'],
  );
  expect(
    rulesIn({
      checkOutcomes: [failed(check(), [TEST_FAILURE], { as: 'suspected', pending: true })],
      provisions: [setTo('test.failed', 'block')],
    }),
  ).toEqual(['warn test.failed']);
});

test('a finding that rests on a guessed kind only warns', () => {
  expect(findingsOn({ contract: contract({ kind: 'investigation', inferred: ['kind'] }) })).toMatchInlineSnapshot(`
  "warn investigation.production-change src/add.ts:2 (9f70e9e4283e, inference)
    An investigation changed src/add.ts.
    evidence: It may add tests, notes and scratch scripts, but leaves production code and its configuration as they are.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Undo it, and put the proposal in the conclusion. To make the change, ask for another kind: oguard amend --kind KIND --reason TEXT The kind investigation was only suggested; state it with: oguard amend --kind KIND"
`);
});

test('text is masked before it is cut', () => {
  const observations = [observation('secret', { message: `${'a'.repeat(295)} hunter2`, evidence: 'b'.repeat(900) })];
  const [{ message, evidence }] = verdictOn({ observations }, { mask: (text) => text.replace('hunter2', '***') }).violations;
  expect([message.slice(295), evidence.length]).toEqual([' ***', 500]);
});

test('a diff is offered only where git would show one', () => {
  const reproduce = (facts, lookups) => verdictOn({ ...SUPPRESSED, ...facts }, lookups).violations[0].reproduce;
  const changes = [changed(SOURCE, { status: 'added' })];
  expect(reproduce({})).toBe('git diff --exit-code ba5e11ne0123 -- src/add.ts');
  expect(reproduce({ changes, commit: 'c0ffee' })).toBe('git diff --exit-code ba5e11ne0123 c0ffee -- src/add.ts');
  expect(reproduce({ changes })).toBe('oguard check --mode final');
  expect(reproduce({}, { isInGitDiff: () => false })).toBe('oguard check --mode final');
});
