// Takes back the proof that rests on tests which cannot fail, and lists what is weak.
import type { CheckOutcome, CriterionOutcome, LineProof, Proof, Reproduction, Review, WeakProof } from '@oguard/model';
import { groupBy, unique } from '@oguard/util';
import type { ProofContext } from '../context.ts';
import { leaningTests } from './crutches.ts';
import { testsBesideWritten, testsOf, type Offer } from './offers.ts';
import { alwaysEmpty } from './results.ts';
import { weakTexts } from './weak-texts.ts';
import { weigh, type Weight } from './weigh.ts';

type Claimed = Pick<Review, 'criteria' | 'proofs' | 'reproduction' | 'lineProof' | 'checkOutcomes'>;

const isShownByTest = (proof: Proof | Reproduction | undefined): boolean =>
  proof?.state === 'proven' && proof.witness?.check.command.kind === 'test';

const isFeatureProof = ({ what, objective }: Proof): boolean => what === 'new-behaviour' && objective.kind === 'feature';

const isWeak = (weight: Weight): weight is WeakProof => typeof weight === 'object';

const evidenceOf = ({ test, weakness }: WeakProof): string =>
  `${test.file}::${test.name} ${weakness === 'apart' ? 'does not run the changed code' : 'passes however the changed code is broken'}.`;

/** Nothing is tried while a test fails anew, since the change is about to change again. */
export function withoutVacuous(
  context: ProofContext,
  offers: Offer[],
  claimed: Claimed,
): Pick<Review, 'criteria' | 'proofs' | 'weakProofs'> {
  const { lineProof, checkOutcomes } = claimed;
  if (!lineProof || context.plan.owns) return { criteria: claimed.criteria, proofs: claimed.proofs, weakProofs: [] };
  const feature = claimed.proofs.find((proof) => isFeatureProof(proof) && isShownByTest(proof));
  const isProven = ({ criterion, tests }: Offer): boolean =>
    criterion
      ? claimed.criteria.some((each) => each.criterion === criterion && each.state === 'proven')
      : tests.some(({ outcome }) => outcome.check === feature?.witness!.check);
  const weights = new Map(offers.filter(isProven).map((offer) => [offer.criterion, weigh(context, offer, offers, lineProof)]));

  const criteria = claimed.criteria.map((outcome): CriterionOutcome => {
    const weight = weights.get(outcome.criterion);
    if (weight === 'pending')
      return {
        ...outcome,
        state: 'unknown',
        lacks: 'result',
        evidence: `${outcome.evidence}, and is being tried on broken code.`,
      };
    return weight?.isVacuous ? { ...outcome, state: 'unknown', lacks: 'strength', evidence: evidenceOf(weight) } : outcome;
  });
  const ofFeature = weights.get(undefined);
  const proofs = claimed.proofs.map((proof): Proof => {
    if (!isFeatureProof(proof) || !ofFeature) return proof;
    if (ofFeature === 'pending') return { ...proof, state: 'pending', evidence: 'Its tests are being tried on broken code.' };
    return ofFeature.isVacuous ? { ...proof, state: 'missing', isVacuous: true, evidence: evidenceOf(ofFeature) } : proof;
  });

  const weak = [...weights.values()].filter(isWeak);
  const unpinned =
    feature && weak.length === 0 && !ofFeature
      ? [...unpinnedFeature(feature, lineProof), ...alwaysEmpty(context, feature.objective, lineProof)].slice(0, 1)
      : [];
  const leaning = leaningProofs(context, criteria, [feature, claimed.reproduction], checkOutcomes);
  const found = [...oncePerTest(weak), ...unpinned, ...leaning];
  const isUnsaid = ({ test }: WeakProof): boolean =>
    !found.some((each) => each.test.file === test.file && each.test.name === test.name);
  return {
    criteria,
    proofs,
    weakProofs: [...found, ...oncePerTest(weakTexts(context, criteria, checkOutcomes).filter(isUnsaid))],
  };
}

/** What the feature owes is said only where no criterion has the same to say. */
function oncePerTest(weak: WeakProof[]): WeakProof[] {
  const ofCriteria = weak.filter(({ objective }) => !objective);
  const isSaid = ({ isVacuous }: WeakProof): boolean =>
    ofCriteria.some((other) => other.weakness !== 'old' && (other.isVacuous || !isVacuous));
  const distinct = weak.filter((each) => !each.objective || !isSaid(each));
  return [...groupBy(distinct, ({ test, isVacuous }) => `${isVacuous} ${test.file} ${test.name}`).values()].map((same) => ({
    ...same[0],
    criteria: same.flatMap(({ criteria }) => criteria),
  }));
}

/** A feature whose tests notice its undoing, while no test notices any break in its lines. */
function unpinnedFeature({ objective }: Proof, { files = [], unmeasured, offered }: LineProof): WeakProof[] {
  const lines = files.flatMap((file) => file.lines).filter(({ state }) => state !== 'not_run');
  const isUnnoticed = lines.every(({ breaks }) => breaks.length > 0 && breaks.every(({ outcome }) => outcome === 'unnoticed'));
  const line = lines.findLast(({ tests }) => tests.some(({ name }) => name !== ''));
  if (!line || !isUnnoticed || unmeasured.length > 0 || offered.some(({ isHeld }) => isHeld)) return [];
  const named = line.tests.filter(({ name }) => name !== '');
  const test = named.find((each) => offered.some(({ file, name }) => file === each.file && name === each.name)) ?? named[0]!;
  return [{ weakness: 'unpinned', isVacuous: false, test, criteria: [], objective, unnoticed: line.breaks[0] }];
}

function leaningProofs(
  context: ProofContext,
  criteria: CriterionOutcome[],
  witnessed: (Proof | Reproduction | undefined)[],
  checkOutcomes: CheckOutcome[],
): WeakProof[] {
  const ofCriteria = criteria
    .filter(({ state }) => state === 'proven')
    .flatMap(({ criterion }) => testsOf(context, criterion, checkOutcomes).map((test) => ({ id: criterion.id, test })));
  const shown = checkOutcomes.filter(({ check }) =>
    witnessed.some((proof) => isShownByTest(proof) && proof!.witness!.check === check),
  );
  const witnesses = testsBesideWritten(context, shown).filter(({ isWritten }) => isWritten);
  return leaningTests(context, [...ofCriteria.map(({ test }) => test), ...witnesses]).map(({ test, crutch }) => {
    const resting = ofCriteria.filter((each) => each.test.file === test.file && each.test.name === test.name);
    return { weakness: 'crutch', isVacuous: false, test, crutch, criteria: unique(resting.map(({ id }) => id)) };
  });
}
