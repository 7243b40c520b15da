import { expect, test } from 'vitest';
import { findingsOn, observation, provision, rulesIn } from '../builders.ts';

test('a secret blocks, and no diff shows it again', () => {
  expect(findingsOn({ observations: [observation('secret')] })).toMatchInlineSnapshot(`
  "block secret.added src/add.ts:7 (8815c792d19d, fact)
    Message of secret.
    evidence: Evidence of secret.
    reproduce: oguard check --mode final
    next: Take it out, read it from the environment, and replace it if it was committed. If it has to be so, ask a person: oguard except secret.added --scope FILE --reason TEXT"
`);
});

test('a denied licence and a forbidden import block', () => {
  expect(findingsOn({ observations: [observation('licence'), observation('boundary')] })).toMatchInlineSnapshot(`
  "block licence.denied src/add.ts:7 (418a4d4f5b9e, fact)
    Message of licence.
    evidence: Evidence of licence.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Use another package. If it has to be so, ask a person: oguard except licence.denied --scope FILE --reason TEXT
  block boundary.violated src/add.ts:7 (3b4402d5c62d, fact)
    Message of boundary.
    evidence: Evidence of boundary.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Remove the import, or declare the dependency if it is allowed. If it has to be so, ask a person: oguard except boundary.violated --scope FILE --reason TEXT"
`);
});

test('a suppression, a large change, a bad signature and a lost cache warn', () => {
  expect(
    findingsOn({
      observations: [
        observation('suppression'),
        observation('too-large'),
        observation('approval-refused'),
        observation('cache-unreachable'),
      ],
    }),
  ).toMatchInlineSnapshot(`
  "warn suppression.added src/add.ts:7 (6c00b1d7617d, fact)
    Message of suppression.
    evidence: Evidence of suppression.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Mend what the tool reports, and remove the comment.
  warn diff.too-large src/add.ts:7 (b1d1de7669ee, fact)
    Message of too-large.
    evidence: Evidence of too-large.
    reproduce: oguard check --mode final
    next: Leave out what the objective does not need, or split the task.
  warn approval.invalid src/add.ts:7 (02ab494d5ac6, fact)
    Message of approval-refused.
    evidence: Evidence of approval-refused.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Remove the file, and ask one of the approvers to sign again.
  warn cache.unreachable src/add.ts:7 (5dd38309d21e, fact)
    Message of cache-unreachable.
    evidence: Evidence of cache-unreachable.
    reproduce: oguard check --mode final
    next: Mend NX_SELF_HOSTED_REMOTE_CACHE_SERVER or its access token, or unset it. The code needs no change."
`);
});

test('a loosened setting waits for a person, and a possible one warns', () => {
  expect(findingsOn({ observations: [observation('loosening'), observation('possible-loosening')] })).toMatchInlineSnapshot(`
  "block policy.loosened src/add.ts:7 (14dd9b79505d, fact, needs approval)
    Message of loosening.
    evidence: Evidence of loosening.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Undo it, or ask a person, who answers with: oguard approve 14dd9b79505d
  warn policy.loosened src/add.ts:7 (e5a9e4ec98ab, inference)
    Message of possible-loosening.
    evidence: Evidence of possible-loosening.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Undo it if fewer faults are caught now."
`);
});

test('a new dependency warns', () => {
  expect(findingsOn({ newDependencies: [{ file: 'package.json', name: 'left-pad', line: 9 }] })).toMatchInlineSnapshot(`
  "warn dependency.added package.json:9 (03b18d688ce7, fact)
    left-pad is a new dependency.
    evidence: No manifest of the baseline declares left-pad.
    reproduce: oguard check --mode final
    next: Keep it only if the objective needs it."
`);
});

test("a `forbid` entry and a plugin's rule report under their own ids", () => {
  const forbidden = observation('forbidden', {
    provision: provision('forbid', 'no-todo', { pattern: 'TODO', severity: 'warn' }),
  });
  const found = observation('plugin', { own: { rule: 'house-style' } });
  const guessed = observation('plugin', { own: { rule: 'naming', basis: 'inference', nextAction: 'Rename it.' } });
  expect(findingsOn({ observations: [forbidden, found, guessed] })).toMatchInlineSnapshot(`
  "block house-style src/add.ts:7 (e6d7d300cb39, fact)
    Message of plugin.
    evidence: Evidence of plugin.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Take it out. If it has to be so, ask a person: oguard except house-style --scope FILE --reason TEXT
  warn no-todo src/add.ts:7 (eed08e2762b8, fact)
    Message of forbidden.
    evidence: Evidence of forbidden.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Take it out. If it has to be so, ask a person: oguard except no-todo --scope FILE --reason TEXT
  warn naming src/add.ts:7 (2a4ca551de85, inference)
    Message of plugin.
    evidence: Evidence of plugin.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Rename it."
`);
});

test('a `drift` entry fires when all its signals reach their thresholds', () => {
  const provisions = [
    provision('drift', 'stay-small', { severity: 'block', when: { public_boundary_changes: 1, cumulative_risk: 'medium' } }),
  ];
  expect(findingsOn({ provisions, impact: { publicBoundaries: ['add'], risk: 'high' } })).toMatchInlineSnapshot(`
  "block stay-small src/add.ts:2 (8f7229a76e11, fact)
    The change has drifted as far as the policy's stay-small allows, or further.
    evidence: public_boundary_changes is 1 (threshold 1), cumulative_risk is high (threshold medium)
    Set by ./policy.yaml:4
    reproduce: oguard check --mode final
    next: Take out what the objective does not need, until one of these is below its threshold."
`);
  expect(rulesIn({ provisions, impact: { publicBoundaries: ['add'] } })).toEqual([]);
});
