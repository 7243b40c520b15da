// Weighs each offer by its best test.
import type { LineProof, WeakProof } from '@oguard/model';
import type { ProofContext } from '../context.ts';
import { changedFunctions, mayTestUnbroken, namedFunction } from './changed-code.ts';
import { isOfKind, triedFor, type Offer, type PassedTest } from './offers.ts';
import { trialOf, undoingFor, type Trial, type Undoing } from './trials.ts';
import { mostTelling, weaknessOf, type Grade } from './weakness.ts';
import { saysNoMoreThan } from './wording.ts';

/** Undefined where the offer is sound, or too little is known. */
export type Weight = WeakProof | 'pending' | undefined;

const MILDEST_FIRST = ['gone-only', 'crash-only', 'blind', 'apart'];

export function weigh(context: ProofContext, offer: Offer, offers: Offer[], lineProof: LineProof): Weight {
  const tried = triedFor(offer);
  const isOld = !tried[0]!.isWritten;
  // A bugfix's test mostly fails on the old code, and then needs no other break.
  if (isOfKind(context, 'bugfix') && !offer.objective) {
    const undoings = offer.tests.map((test) => undoingFor(context, test));
    if (undoings.includes('fails')) return undefined;
    if (undoings.includes('pending')) return 'pending';
  }
  const trials = tried.map((test) => trialOf(context, test, lineProof));
  if (trials.some((trial) => !trial)) return undefined;
  // A criterion in the words of an old test is about old behaviour. Any other needs a test that fails without the change.
  const mayRestOnRun = !isOld || tried.some(({ name }) => saysNoMoreThan(offer.criterion?.statement ?? '', name));
  if (mayRestOnRun && trials.some((trial) => trial !== 'pending' && trial!.isHeld)) return undefined;
  if (trials.includes('pending')) return 'pending';
  const runsChange = (trials as Trial[]).some(({ enters, noticed }) => enters?.length !== 0 || noticed.length > 0);
  if (isOld && mayRestOnRun && runsChange) return undefined;

  const undoings = new Map(offer.tests.map((test) => [test, undoingFor(context, test)]));
  if ([...undoings.values()].includes('pending')) return 'pending';
  if (offer.tests.some((test) => !test.isWritten && undoings.get(test) === 'fails')) return undefined;
  if (isOld) {
    const isKnown = [...undoings.values()].every((undoing) => undoing === 'passes');
    const grade: Grade = { weakness: 'old', isVacuous: false };
    return isKnown ? { ...weakProof(context, offer, tried[0]!, trials[0] as Trial, grade), runsChange } : undefined;
  }

  const isHeldByOther = offer.objective ? false : isHeldAtAll(context, offer, offers, lineProof);
  if (isHeldByOther === 'pending') return 'pending';
  const weak = tried.map((test, index) => {
    const [trial, undoing] = [trials[index] as Trial, undoings.get(test) as Undoing];
    const grade = weaknessOf({
      trial,
      undoing,
      claim: offer.claim,
      task: isOfKind(context, 'feature') ? 'adds' : isOfKind(context, 'bugfix') ? 'fixes' : 'keeps',
      asserts: test.declared?.asserts ?? 'values',
      usesProduct: test.declared?.usesProduct ?? true,
      isHeldByOther,
      mayTestUnbroken: mayTestUnbroken(context, test, trial, undoing === 'unknown' || offer.claim !== 'new'),
      namesChange: namedFunction(context, test) !== undefined,
    });
    return grade && weakProof(context, offer, test, trial, grade);
  });
  if (weak.includes(undefined)) return undefined;
  const rank = ({ isVacuous, weakness }: WeakProof): number => Number(isVacuous) * 10 + MILDEST_FIRST.indexOf(weakness);
  return (weak as WeakProof[]).toSorted((a, b) => rank(a) - rank(b))[0];
}

function weakProof(
  context: ProofContext,
  { criterion, objective }: Offer,
  test: PassedTest,
  trial: Trial,
  grade: Grade,
): WeakProof {
  const { file, name, line } = test;
  const first = context.change.edits.sources[0]!;
  return {
    ...grade,
    test: { file, name, line },
    criteria: criterion ? [criterion.id] : [],
    objective,
    unnoticed: mostTelling(grade.weakness, trial.unnoticed),
    assertsTypesOnly: test.declared?.asserts === 'shape' && Boolean(trial.enters?.length),
    missed: namedFunction(context, test) ??
      changedFunctions(context)[0] ?? { path: first.path, line: first.line, name: undefined },
  };
}

/** Whether a test of another offer is seen to hold the change. A bugfix owes such a test anyway. */
function isHeldAtAll(context: ProofContext, offer: Offer, offers: Offer[], lineProof: LineProof): boolean | 'pending' {
  if (lineProof.offered.some(({ isHeld }) => isHeld) || isOfKind(context, 'bugfix')) return true;
  const others = offers
    .flatMap(triedFor)
    .filter(({ run, isWritten }) => isWritten && !offer.tests.some((test) => test.run === run));
  const undoings = others.map((test) => undoingFor(context, test));
  if (undoings.includes('fails')) return true;
  const trials = others.map((test) => trialOf(context, test, lineProof));
  if (trials.some((trial) => trial !== 'pending' && trial?.isHeld)) return true;
  return undoings.includes('pending') || trials.includes('pending') ? 'pending' : false;
}
