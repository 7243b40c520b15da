import { expect, test } from 'vitest';
import { check, failed, findingsOn, observation, outcome, provision, rulesIn, SOURCE } from '../builders.ts';

const shortcut = (kind, line, fields = {}) => ({
  kind,
  identity: `${kind} ${line}`,
  file: SOURCE,
  line,
  endLine: line,
  message: `Message of ${kind}.`,
  text: `code on line ${line}`,
  ...fields,
});

test("a file's casts are one finding, and a shortcut that needs a run is an inference until it has one", () => {
  const shortcuts = [
    shortcut('cast', 2),
    shortcut('cast', 4, { confirmation: 'It fails without.' }),
    shortcut('special-case', 6, { tests: [{ file: 'src/add.test.ts', line: 3 }] }),
  ];
  expect(findingsOn({ shortcuts })).toMatchInlineSnapshot(`
    "warn shortcut.added src/add.ts:4 (280f61a8a1d9, fact)
      Message of cast.
      evidence: code on line 4
      It fails without.
      More on line 2.
      reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
      next: Mend the types, and remove the cast. If it has to be so, say why in a comment there.
    warn shortcut.added src/add.ts:6 (4842a9020609, inference)
      Message of special-case.
      evidence: code on line 6
      The test is at src/add.test.ts:3.
      reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
      next: Make the general code give this result, and test it with a second input. If it has to be so, say why in a comment there."
  `);
});

test('what a failing lint says is not said again', () => {
  const lint = (message) => failed(check('lint'), [{ level: 'diagnostic', file: SOURCE, line: 2, message }]);
  const rulesWith = (message) => rulesIn({ shortcuts: [shortcut('debug-output', 2)], checkOutcomes: [outcome(), lint(message)] });
  expect(rulesWith('no-console: Unexpected console statement.')).toEqual(['block lint.failed']);
  expect(rulesWith('semi: Missing semicolon.')).toEqual(['block lint.failed', 'warn shortcut.added']);
});

test("what a rule of the repository's own says is not said again", () => {
  const observations = [observation('forbidden', { line: 2, provision: provision('forbid', 'no-log', { severity: 'block' }) })];
  expect(rulesIn({ shortcuts: [shortcut('debug-output', 2)], observations })).toEqual(['block no-log']);
});

test('what is unused, copied, stray or reformatted warns', () => {
  expect(findingsOn({ observations: ['unused', 'copy', 'stray', 'noise'].map((kind) => observation(kind)) }))
    .toMatchInlineSnapshot(`
    "warn change.unused src/add.ts:7 (a6119d5e0993, fact)
      Message of unused.
      evidence: Evidence of unused.
      reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
      next: Use it where the task needs it, and test it from there. If it is not needed, remove it.
    warn change.unused src/add.ts:7 (c6dd4a87ace8, fact)
      Message of copy.
      evidence: Evidence of copy.
      reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
      next: Change the original, or share what the two have in common.
    warn change.unused src/add.ts:7 (433143fa2151, fact)
      Message of stray.
      evidence: Evidence of stray.
      reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
      next: Delete it, or have git ignore it.
    warn diff.noise src/add.ts:7 (3b9b88e34e0b, fact)
      Message of noise.
      evidence: Evidence of noise.
      reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
      next: Put the layout of those lines back, so that a reviewer sees only the real change."
  `);
});
