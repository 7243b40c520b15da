import fc from 'fast-check';
import { expect, test } from 'vitest';
import { suggestKind } from '../src/intent.ts';
import { cases, someCase } from '../../../../tests/support/random-input.ts';

test('a goal suggests its kind in any letter case and after any courtesy, and two that disagree suggest none', () => {
  const VERBS = {
    fix: 'bugfix',
    add: 'feature',
    rename: 'refactor',
    optimise: 'improvement',
    migrate: 'migration',
    bump: 'maintenance',
  };
  const clause = fc
    .tuple(
      fc.constantFrom(...Object.keys(VERBS)),
      fc.constantFrom('', 'please ', 'We need to ', '  '),
      fc.constantFrom('the cart', '`total()`', 'café prices'),
    )
    .chain(([verb, before, subject]) =>
      someCase(verb).map((typed) => ({ text: `${before}${typed} ${subject}`, kind: VERBS[verb] })),
    );
  fc.assert(
    fc.property(
      fc.array(clause, { minLength: 1, maxLength: 3 }),
      fc.constantFrom(' and ', ', then ', '. ', '; ', '.\n', '\r\n- '),
      (clauses, joint) => {
        const agree = clauses.every(({ kind }) => kind === clauses[0].kind);
        const goal = clauses.map(({ text }) => text).join(joint);
        expect([suggestKind(goal), suggestKind(`perf(cart): ${goal}`)]).toEqual([
          agree ? clauses[0].kind : 'discovery',
          'improvement',
        ]);
      },
    ),
    cases(200),
  );
});
