// Decides from its trial whether an offered test is weak. Each doubt goes to the test.
import type { DeclaredTest, TextBreak, Weakness } from '@oguard/model';
import type { Trial, Undoing } from './trials.ts';
import type { Claim } from './wording.ts';

/** All that bears on one test. */
export interface Circumstances extends Pick<DeclaredTest, 'asserts' | 'usesProduct'> {
  trial: Trial;
  undoing: Undoing;
  claim: Claim;
  /** `keeps`: the task adds no behaviour, as in a refactor. */
  task: 'fixes' | 'adds' | 'keeps';
  /** Another offered test holds the change. */
  isHeldByOther: boolean;
  /** The test may be about a part of the change that was not broken, such as data, an enum or deleted code. */
  mayTestUnbroken: boolean;
  /** It names a changed function. */
  namesChange: boolean;
}

export interface Grade {
  weakness: Weakness;
  isVacuous: boolean;
}

const warning = (weakness: Weakness): Grade => ({ weakness, isVacuous: false });

/** Undefined for a test that is sound, or of which too little is known. */
export function weaknessOf(circumstances: Circumstances): Grade | undefined {
  const { trial, undoing, task, asserts, namesChange } = circumstances;
  if (trial.isHeld || asserts === 'types') return undefined;
  if (trial.seesOnlyObject)
    return circumstances.claim === 'new' && task === 'adds' && undoing !== 'fails' && !circumstances.mayTestUnbroken
      ? warning('gone-only')
      : undefined;
  // A test that mocks a new function fails on the old code too, which has nothing to mock.
  const onlyNamesChange = namesChange && trial.enters?.length === 0 && trial.noticed.length === 0;
  if (undoing === 'fails' && (task === 'fixes' || (asserts === 'values' && !onlyNamesChange))) return undefined;
  return undoing === 'fails' || trial.noticed.length > 0 ? ofFaintTest(circumstances) : ofSilentTest(circumstances);
}

/** It noticed something, but no wrong result. */
function ofFaintTest({
  trial,
  undoing,
  claim,
  task,
  asserts,
  isHeldByOther,
  mayTestUnbroken,
  namesChange,
}: Circumstances): Grade | undefined {
  const { noticed, unnoticed, enters, isThorough, runsUnbroken } = trial;
  if (claim !== 'new' && noticed.some(({ kind, by }) => kind === 'condition' || (kind !== 'body' && by === 'assertion')))
    return undefined;
  if (enters?.length === 0 && noticed.length === 0) return namesChange && isThorough ? warning('gone-only') : undefined;
  if (asserts === 'values') {
    const isOfOldBehaviour = task === 'keeps' ? isHeldByOther : undoing === 'passes' || claim !== 'new';
    // What is read back may throw if a step was left out, before any assertion is reached.
    const missesStep = noticed.some(({ kind, original }) => kind === 'statement' && !original.startsWith('return'));
    if (isOfOldBehaviour || missesStep || runsUnbroken || mayTestUnbroken || !isThorough) return undefined;
  }
  const noticesGone = undoing === 'fails' || noticed.some(({ kind }) => kind === 'body');
  if (!noticesGone) return unnoticed.length > 0 ? warning('crash-only') : undefined;
  // A test that waits for an event asserts nothing, and notices by timing out.
  if (asserts === 'nothing' && !isThorough) return undefined;
  // Where every break also changes the result's type, a test of types notices them all, and would still miss a wrong value.
  if (asserts === 'shape' && claim === 'new' && task === 'adds' && isThorough && enters?.length) return warning('gone-only');
  return unnoticed.some(({ kind }) => kind !== 'body' && kind !== 'condition') ? warning('gone-only') : undefined;
}

/** It noticed nothing. */
function ofSilentTest(circumstances: Circumstances): Grade | undefined {
  const { trial, claim, task, asserts, usesProduct, isHeldByOther, mayTestUnbroken, namesChange } = circumstances;
  const { enters, unnoticed, isThorough, isCoarse } = trial;
  if (enters === undefined) return undefined;
  const isApart = enters.length === 0;
  // A test that only looks whether a changed function is there is about that function, whatever else changed.
  if (mayTestUnbroken && !(isApart && namesChange && asserts !== 'values')) return undefined;
  // A hook, or a test beside it, may have run the code for it.
  const isRunForIt = unnoticed.some(({ kind, within }) => kind !== 'body' && within !== undefined);
  const weakness = isApart && !isRunForIt ? 'apart' : 'blind';
  if (!isApart && unnoticed.length === 0) return undefined;
  if (!isThorough) return asserts !== 'values' && unnoticed.some(({ kind }) => kind === 'body') ? warning(weakness) : undefined;
  if (asserts === 'nothing') return { weakness, isVacuous: claim !== 'absent' || isApart };

  if (isApart) {
    if (usesProduct && (claim === 'kept' || task === 'keeps')) return undefined;
    // That something does not happen may be true of the old code already.
    const mayBeMetAlready = usesProduct && asserts === 'values' && isHeldByOther && claim === 'absent';
    return { weakness, isVacuous: !mayBeMetAlready };
  }
  if (claim === 'absent' || (task === 'keeps' ? isHeldByOther : claim === 'kept')) return undefined;
  if (asserts !== 'values' || !isHeldByOther) return { weakness, isVacuous: true };
  if (isCoarse) return undefined;
  // Two conditions may each keep something from happening, so that no single break shows.
  return { weakness, isVacuous: !unnoticed.some(({ kind }) => kind === 'condition') };
}

/** An emptied function says the most of a test that noticed nothing, and a wrong value of one that noticed only that. */
export function mostTelling(weakness: Weakness, unnoticed: TextBreak[]): TextBreak | undefined {
  if (weakness === 'apart' || weakness === 'old') return undefined;
  const order =
    weakness === 'gone-only' ? ['value', 'element', 'statement', 'loop'] : ['body', 'value', 'element', 'statement', 'loop'];
  const best = order.map((kind) => unnoticed.filter((each) => each.kind === kind)).find(({ length }) => length > 0);
  // What a function does last is the likeliest to be its result.
  return (best ?? unnoticed).toSorted((a, b) => b.line - a.line)[0];
}
