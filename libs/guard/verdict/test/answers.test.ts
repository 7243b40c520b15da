import { describe, expect, test } from 'vitest';
import {
  boundaries,
  changed,
  check,
  contract,
  failed,
  findingsOn,
  observation,
  rulesIn,
  scope,
  SOURCE,
  TEST_FAILURE,
  verdictOn,
} from './builders.ts';

const SENSITIVE = { scope: scope({ sensitive: [SOURCE] }) };
const OUTSIDE = { scope: scope({ outside: [SOURCE] }) };
const firstOf = (...given) => verdictOn(...given).violations[0];
const approving = (facts) => ({ [firstOf(facts).id]: 'approved' });
const exception = (rule, fields = {}, decision?) => ({
  id: 'e1',
  decision,
  exception: { rule, scope: ['src/**'], ...fields },
});
const amendment = (terms, decision?) => ({
  id: 'a1',
  identity: 'amend 1',
  summary: 'loosen',
  decision,
  amendment: terms,
});

describe('an approval', () => {
  test('outlasts an edit elsewhere, and does not cover a further edit to its file', () => {
    const { id, topic } = firstOf(SENSITIVE);
    const decisions = { [id]: 'approved' };
    expect(verdictOn(SENSITIVE, { decisions, contents: { 'src/other.ts': 'edited' } })).toMatchObject({
      status: 'pass',
      approved: [{ id, topic, rule_id: 'scope.sensitive', file: SOURCE, by: id }],
    });
    const later = verdictOn(SENSITIVE, { decisions, contents: { [SOURCE]: 'edited' } });
    expect(later).toMatchObject({ next: 'ask_human', approved: [], violations: [{ topic, needs_approval: true }] });
    expect(later.violations[0].id).not.toBe(id);
  });

  test('to go without a test is for the fix that was shown, whatever notes are added', () => {
    const facts = {
      contract: contract({ kind: 'bugfix' }),
      reproduction: { state: 'untestable', evidence: 'It takes a printer' },
    };
    const decisions = approving(facts);
    expect(rulesIn({ ...facts, changes: [changed(), changed('NOTES.md', { role: 'prose' })] }, { decisions })).toEqual([]);
    expect(rulesIn(facts, { decisions, contents: { [SOURCE]: 'edited' } })).toEqual(['block bugfix.no-reproduction']);
  });

  test('does not excuse a finding that is no question', () => {
    const facts = { checkOutcomes: [failed(check(), [TEST_FAILURE])] };
    expect(rulesIn(facts, { decisions: approving(facts) })).toEqual(['block test.failed']);
  });

  test('of what was not seen leaves a warning, and the verdict incomplete', () => {
    const facts = { outOfSight: [{ reason: 'A submodule moved', nextAction: 'Ask.', approval: 'submodule' }] };
    expect(verdictOn(facts, { decisions: approving(facts) })).toMatchObject({ status: 'warn', complete: false, approved: [] });
  });

  test('of a removal stands in for new behaviour', () => {
    const proofs = [{ what: 'new-behaviour', objective: contract(), state: 'missing', evidence: 'None.' }];
    const facts = { proofs, boundaries: boundaries({ removes: true }) };
    expect(rulesIn(facts)).toEqual(['block api.breaking', 'block feature.nothing-new']);
    expect(verdictOn(facts, { decisions: approving(facts) })).toMatchObject({
      violations: [],
      proofs: [{ id: 'new-behaviour', state: 'proven', evidence: 'A person approved what it removes.' }],
    });
  });
});

describe('a rejection', () => {
  test("is the agent's to mend, even under an approved exception", () => {
    const decisions = { [firstOf(SENSITIVE).id]: 'rejected' };
    const verdict = verdictOn({ ...SENSITIVE, requests: [exception('scope.sensitive', {}, 'approved')] }, { decisions });
    expect(verdict).toMatchObject({ next: 'correct', violations: [{ next_action: 'A person rejected this. Undo it.' }] });
  });

  test('of a step tells the agent to ask how to do without it', () => {
    const facts = { outOfSight: [{ reason: 'It drops a database', nextAction: 'Ask.', approval: 'step' }] };
    expect(firstOf(facts, { decisions: { [firstOf(facts).id]: 'rejected' } }).next_action).toBe(
      'A person refused to let this step run. Ask them how the check should run without it.',
    );
  });
});

describe('an exception', () => {
  test('that is open is named by the findings that it would settle', () => {
    expect(verdictOn({ ...OUTSIDE, requests: [exception('scope.expanded')] })).toMatchObject({
      next: 'ask_human',
      violations: [
        { needs_approval: true, request_id: 'e1', next_action: 'A person was asked, and answers with: oguard approve e1' },
      ],
    });
  });

  test('holds once approved, for its rule and its scope alone', () => {
    const facts = { scope: scope({ outside: [SOURCE, 'lib/b.ts'] }), observations: [observation('secret')] };
    expect(verdictOn({ ...facts, requests: [exception('scope.expanded', {}, 'approved')] })).toMatchObject({
      approved: [{ rule_id: 'scope.expanded', file: SOURCE, by: 'e1' }],
      violations: [{ rule_id: 'secret.added' }, { rule_id: 'scope.expanded', file: 'lib/b.ts' }],
    });
  });

  test('that was rejected changes nothing', () => {
    expect(verdictOn({ ...OUTSIDE, requests: [exception('scope.expanded', {}, 'rejected')] })).toMatchObject({
      next: 'correct',
      approved: [],
    });
  });

  test('for a file outside the scope covers that file as it was', () => {
    const findings = [firstOf({ ...OUTSIDE, requests: [exception('scope.expanded')] }).id];
    const facts = { ...OUTSIDE, requests: [exception('scope.expanded', { findings }, 'approved')] };
    expect(rulesIn(facts, { contents: { 'src/other.ts': 'edited' } })).toEqual([]);
    expect(findingsOn(facts, { contents: { [SOURCE]: 'edited' } })).toMatchInlineSnapshot(`
  "block scope.expanded src/add.ts:2 (64ca3910d11b, fact, needs approval)
    src/add.ts is outside the declared scope.
    evidence: The scope is: src/**
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: The exception e1 was asked for other code. Mend this, or ask a person, who answers with: oguard approve 64ca3910d11b"
`);
  });
});

describe('an open amendment', () => {
  const UNPROVEN = { criteria: [{ criterion: { id: 'ac-1' }, state: 'unknown', evidence: '' }] };
  const requestsOn = (facts, request) =>
    verdictOn({ ...facts, requests: [request] })
      .violations.filter(({ rule_id }) => rule_id !== 'policy.loosened')
      .map(({ request_id }) => request_id);

  test.for([
    ['a wider scope', OUTSIDE, { scope: ['src/**'] }, { scope: ['lib/**'] }],
    ['no scope', OUTSIDE, { drop_scope: ['lib/**'] }, { kind: 'refactor' }],
    ['a smaller sensitive area', SENSITIVE, { drop_sensitive: ['src/**'] }, { drop_sensitive: ['db/**'] }],
    ['one criterion less', UNPROVEN, { drop: ['ac-1'] }, { drop: ['ac-2'] }],
    ['another kind', { contract: contract({ kind: 'investigation' }) }, { kind: 'bugfix' }, { drop: ['ac-1'] }],
  ])('for %s is named by the finding that it would settle, and by no other', ([, facts, settling, other]) => {
    expect(requestsOn(facts, amendment(settling))).toEqual(['a1']);
    expect(requestsOn(facts, amendment(other))).toEqual([undefined]);
    expect(requestsOn(facts, amendment(settling, 'rejected'))).toEqual([undefined]);
  });
});
