import type { ReviewedShortcut, ShortcutKind } from '@oguard/model';
import { groupBy, listed } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import type { Finding } from '../finding.ts';
import { defineRule, WARNS } from '../rule.ts';

type Needed = Facts<'shortcuts' | 'checkOutcomes' | 'observations'>;

const ADVICE: Record<ShortcutKind, string> = {
  stub: 'Write the real code, or tell the user that it is not done.',
  'special-case': 'Make the general code give this result, and test it with a second input.',
  'test-environment': 'Have the tests run the code that users run, and pass in what must differ.',
  'swallowed-error': 'Mend the cause, or handle only the error that you expect.',
  cast: 'Mend the types, and remove the cast.',
  'debug-output': 'Remove it.',
};

export const shortcutAdded = defineRule({
  id: 'shortcut.added',
  severity: WARNS,
  meaning:
    "Production code gains a stub, a special case for a test's input, a branch on the test environment, a swallowed error, a cast that silences the compiler, or debug output.",
  on: {
    change: (facts: Needed) => {
      const unsaid = facts.shortcuts.filter((shortcut) => !isSaidAlready(shortcut, facts));
      // Several casts or prints in one file are mended together.
      const keyOf = ({ kind, file, identity }: ReviewedShortcut): string =>
        kind === 'cast' || kind === 'debug-output' ? `${file} ${kind}` : identity;
      return Array.from(groupBy(unsaid, keyOf), ([identity, same]) => findingFor(identity, same));
    },
  },
});

/** How linters name the same thing. */
const LINT_RULES: Partial<Record<ShortcutKind, RegExp>> = {
  'swallowed-error': /empty/i,
  cast: /any|assertion/i,
  'debug-output': /console|debugger/i,
};

/** Whether a failing lint, or a rule of the repository's own, reports the same lines. */
function isSaidAlready({ kind, file, line, endLine }: ReviewedShortcut, { checkOutcomes, observations }: Needed): boolean {
  const isHere = (place: { file?: string; line?: number }): boolean =>
    place.file === file && line <= place.line! && place.line! <= endLine;
  const lints = checkOutcomes
    .filter(({ check }) => check.command.kind === 'lint')
    .flatMap(({ introduced, suspected }) => [...introduced, ...suspected]);
  return (
    observations.some((each) => (each.kind === 'forbidden' || each.kind === 'plugin') && isHere(each)) ||
    lints.some(
      (lint) =>
        (isHere(lint) || lint.message.includes(`${file}:${line}`)) && LINT_RULES[kind]?.test(`${lint.title} ${lint.message}`),
    )
  );
}

function findingFor(identity: string, same: ReviewedShortcut[]): Finding {
  const first = same.find(({ confirmation }) => confirmation) ?? same[0]!;
  const { kind, file, line, message, text, tests, confirmation } = first;
  const others = same.filter((each) => each.line !== line).map((each) => String(each.line));
  const test = tests?.[0];
  const evidence = [
    text,
    confirmation ?? (test && `The test is at ${test.file}:${test.line}.`),
    others.length > 0 && `More on line ${listed(others, 5)}.`,
  ];
  return {
    identity,
    file,
    line,
    message,
    evidence: evidence.filter(Boolean).join('\n'),
    reproduce: { via: 'diff', path: file },
    // That it is there is plain from the text. That it is there for a test, or for the compiler, takes a run.
    basis: confirmation || (tests === undefined && kind !== 'cast') ? 'fact' : 'inference',
    nextAction: `${ADVICE[kind]} If it has to be so, say why in a comment there.`,
  };
}
