import { expect, test } from 'vitest';
import { plainText } from '../src/text/lines.ts';
import { verdictLines } from '../src/text/verdict.ts';
import { verdict, violation } from './builders.ts';

test('a pass says what changed and what ran', () => {
  expect(plainText(verdictLines(verdict([])))).toMatchInlineSnapshot(`
    "PASS  feature, final mode
    Changed: src/add.ts
    Affects: app (risk low, confidence high)

    Checks: 1 run, 2 cached, 3 skipped, in 1.5 s"
  `);
});

test('a block shows its code, and all that was left unproven', () => {
  const blocked = verdict([violation({ carried_from: 's0' })], {
    complete: false,
    acceptance: [{ id: 'ac-1', state: 'unknown', evidence: 'No test is bound to it.' }],
    approved: [{ rule_id: 'scope.sensitive', file: 'db/a.sql', by: 'f2' }],
    unverified_constraints: ['Keep it fast'],
    inherited: [{ file: 'src/old.ts', line: 1, message: 'no-var' }],
    pending: ['lint:app'],
    not_checked: [{ id: 'e2e:app', reason: 'It may touch real services' }],
    omitted: { violations: 4 },
  });
  const frames = { f1: { start: 2, lines: ["test('adds', () =>", '  expect(add(1, 2)).toBe(4));'] } };
  expect(plainText(verdictLines(blocked, frames))).toMatchInlineSnapshot(`
    "BLOCK  feature, final mode, incomplete
    Changed: src/add.ts
    Affects: app (risk low, confidence high)

    block test.failed  src/add.test.ts:3  (carried over from s0)
      Test failed: adds
        expected 3 to be 4
        2 | test('adds', () =>
      > 3 |   expect(add(1, 2)).toBe(4));
      reproduce: npx vitest run src/add.test.ts
      next: Mend the code so that this test passes.

    and 4 more; --full shows them

    Proof
      unknown  ac-1: No test is bound to it.

    Let through by a person
      scope.sensitive  db/a.sql  (f2)

    Constraints that no check verifies
      Keep it fast

    Inherited from the baseline
      src/old.ts:1  no-var

    Not finished
      lint:app

    Not checked
      e2e:app: It may touch real services

    Checks: 1 run, 2 cached, 3 skipped, in 1.5 s"
  `);
});

const textOf = (shown) => plainText(verdictLines(shown));

test('promises are mentioned only if one was made', () => {
  const receipt = { status: 'clear', mode: 'report', coverage: 'full', blockers: [], limitations: [], deferred: 0, digest: 'd' };
  expect(textOf(verdict([], { receipt }))).toBe(textOf(verdict([])));
  expect(textOf(verdict([], { receipt: { ...receipt, promised: true } }))).toContain("The agent's promises\n  clear");
});

test('a fast verdict shows the new tests, and not the proof that only final mode looks for', () => {
  const reproduction = { state: 'unknown', evidence: 'Final mode looks for it.' };
  const text = textOf(
    verdict([], { mode: 'fast', reproduction, new_tests: [{ file: 'a.test.ts', title: 'adds', state: 'passing' }] }),
  );
  expect(text).toContain('New tests\n  passing  a.test.ts::adds');
  expect(text).not.toContain('reproduction');
});
