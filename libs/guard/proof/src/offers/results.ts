// Reads the breaks for what the tests saw of a function's result.
import type { Contract, LineProof, LineResult, OfferedTest, TextBreak, Variant, WeakProof } from '@oguard/model';
import { groupBy } from '@oguard/util';
import type { ProofContext } from '../context.ts';

/** These put something of another kind in a value's place, which says no more than that the value is there. */
const TAKES_AWAY: (Variant | undefined)[] = ['other-object', 'other-result', 'no-op'];
const ABOUT_NOTHING = /\b(empty|no|none|nothing|not|never|without)\b/i;

/** The steps that were to work on an object, if a test notices none of them but only that the object is handed on. */
export function missedWork({ file, name, noticed: own }: OfferedTest, { files = [] }: LineProof): TextBreak[] {
  const isRunByIt = ({ tests }: LineResult): boolean => tests.some((test) => test.file === file && test.name === name);
  const breaks = files.flatMap(({ lines }) => lines.filter(isRunByIt)).flatMap((line) => line.breaks);
  const noticed = [...own, ...breaks.filter(({ outcome }) => outcome === 'noticed')];
  const steps = breaks.filter(({ kind, outcome }) => kind === 'statement' && outcome === 'unnoticed');
  const isOfPresence = ({ kind, variant, original }: TextBreak): boolean =>
    kind === 'body' || TAKES_AWAY.includes(variant) || original.startsWith('return ');
  const isWorkedOn = ({ original, within }: TextBreak): boolean =>
    steps.some((step) => step.within === within && step.original.split(/[^\w$]+/).includes(original));
  // A line on which nothing was tried may be just the one that the test holds.
  const isAllTried = files.every(({ lines }) =>
    lines.filter(isRunByIt).every((line) => line.breaks.some(({ outcome }) => outcome !== 'no_evidence')),
  );
  return isAllTried && noticed.every(isOfPresence) && noticed.some(isWorkedOn) ? steps : [];
}

/** A new function that gave an empty list in every test, as a stub would. A list is lengthened only if it was never seen to hold anything. */
export function alwaysEmpty(
  { change, contract }: ProofContext,
  objective: Contract,
  { files = [], unmeasured }: LineProof,
): WeakProof[] {
  const statements = contract.acceptance.map(({ statement }) => statement);
  if (unmeasured.length > 0 || (statements.length > 0 && statements.every((each) => ABOUT_NOTHING.test(each)))) return [];
  return files.flatMap(({ path, lines }) => {
    const texts = change.read(path).split('\n');
    const added = change.files.find((file) => file.path === path)?.added ?? [];
    const results = lines.flatMap(({ line, breaks, tests }) =>
      breaks
        .filter(
          ({ kind, original }) =>
            kind === 'value' && original !== '[]' && texts[line - 1]!.includes(`return ${original.split('\n')[0]}`),
        )
        .map((each) => ({ ...each, test: tests.find(({ name }) => name !== '') })),
    );
    const isNew = (name: string): boolean =>
      texts.every((text, index) => !text.includes(name) || added.some(([first, last]) => first <= index + 1 && index < last));
    return [...groupBy(results, ({ within }) => within ?? '')].flatMap(([name, own]): WeakProof | [] => {
      const { test, line } = own[0];
      if (!test || name === '' || !own.every(({ variant }) => variant === 'longer') || !isNew(name)) return [];
      return { weakness: 'empty', isVacuous: false, test, criteria: [], objective, missed: { path, line, name } };
    });
  });
}
