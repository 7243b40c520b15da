// Where no test can show a change, types, lint and the build are its proof, and the verdict says what they leave unverified.
import { objectivesOf } from '@oguard/contract';
import { UNVERIFIED_BEHAVIOUR, type CriterionOutcome, type NotChecked, type Untestable } from '@oguard/model';
import { listed } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { isRunnableChange, needsTest, testsCovering } from './outcomes.ts';

export type UntestableFacts = Facts<'impact' | 'untestable' | 'testSide' | 'checkOutcomes'>;

export const UNVERIFIED = { unverified: true } as const;
export const TRY_IT = 'Try it yourself, and tell the user that no check covers it.';

export const WHY_UNVERIFIED: Record<Untestable, string> = {
  'no-runner': 'Behaviour is unverified, as there is no test runner.',
  style: 'Only style changed, and how it looks is unverified.',
  wording: 'Only the text of a page changed, and how it reads is unverified.',
  prose: 'Only prose changed, and what it says is unverified.',
};

/** A test of another project may reach a file whose own project has no runner. */
function untestableIn({ untestable, checkOutcomes }: Facts<'untestable' | 'checkOutcomes'>): Map<string, Untestable> {
  const covering = untestable.size > 0 ? testsCovering(checkOutcomes) : undefined;
  return new Map([...untestable].filter(([path, why]) => why !== 'no-runner' || !covering!.has(path)));
}

/** Why no test can show any of the change. Undefined if one can, or if nothing but tests changed. */
export function whyUntestable(facts: UntestableFacts): Untestable | undefined {
  const untestable = untestableIn(facts);
  const reasons = facts.impact.changes
    .filter(({ path, role }) => role !== 'guard' && !facts.testSide.has(path))
    // A lockfile only follows its manifest, which may be in a project with no runner.
    .filter(({ role }) => role !== 'lockfile' || ![...untestable.values()].includes('no-runner'))
    .map(({ path }) => untestable.get(path));
  if (reasons.includes(undefined)) return undefined;
  return (['no-runner', 'wording', 'style', 'prose'] as const).find((why) => reasons.includes(why));
}

/** The same for a bugfix, which a command that the agent bound to it still has to show. */
export function whyNoReproduction(facts: UntestableFacts & Facts<'contract' | 'reproduction'>): Untestable | undefined {
  const isBound = objectivesOf(facts.contract).some(({ reproduction }) => reproduction !== undefined);
  return facts.reproduction?.state === 'missing' && !isBound ? whyUntestable(facts) : undefined;
}

const ABOUT_COMMENTS = /comment|doc(s|ument|string)|[jt]sdoc|typo|spell|wording|explain|describe|format|indent|header|\bnote/i;

/** Only comments or layout in code changed, which cannot meet a criterion that is about something else. */
export function isOnlyCommentedOn(statement: string, facts: UntestableFacts): boolean {
  if (whyUntestable(facts) !== 'prose' || ABOUT_COMMENTS.test(statement)) return false;
  return !facts.impact.changes.some(({ role }) => role === 'prose');
}

/** The same for a criterion, which evidence that is bound to it, or waits in another suite, still has to prove. */
export function whyNoEvidence(
  { criterion, state, owner, awaits }: CriterionOutcome,
  facts: UntestableFacts,
): Untestable | undefined {
  const why = state === 'unknown' && !owner && !awaits ? whyUntestable(facts) : undefined;
  if (!why || isOnlyCommentedOn(criterion.statement, facts)) return undefined;
  const hasTests = facts.checkOutcomes.some(({ check }) => check.command.kind === 'test');
  const asksForRunner = criterion.require.every((each) => 'test' in each || each.check === 'test');
  return criterion.require.length === 0 || (why === 'no-runner' && asksForRunner && !hasTests) ? why : undefined;
}

/** The changed production code that would need a test, if there were a runner for it. */
function codeWithoutRunner(facts: UntestableFacts): string[] {
  const untestable = untestableIn(facts);
  return facts.impact.changes
    .filter(
      (change) =>
        untestable.get(change.path) === 'no-runner' && change.production && isRunnableChange(change) && needsTest(change),
    )
    .map(({ path }) => path);
}

/** The entry for `not_checked`, if one is due. */
export function unverifiedBehaviour(
  facts: UntestableFacts & Facts<'reproduction' | 'proofs' | 'criteria' | 'sideSuites'>,
): NotChecked[] {
  const owed = [facts.reproduction ?? [], facts.proofs.filter(({ what }) => what === 'new-behaviour'), facts.criteria].flat();
  const isOwed = owed.some(({ state }) => state !== 'proven' && state !== 'not_applicable');
  if (owed.some(({ state }) => state === 'proven') && !isOwed) return [];
  const why = whyUntestable(facts);
  const paths = codeWithoutRunner(facts).filter(
    (path) => !facts.sideSuites.some(({ isOn, reaches }) => isOn && reaches.includes(path)),
  );
  if (why && (why === 'style' || why === 'wording' || isOwed || paths.length > 0))
    return [{ id: UNVERIFIED_BEHAVIOUR, reason: WHY_UNVERIFIED[why] }];
  const reason = `The behaviour of ${listed(paths, 2)} is unverified, as there is no test runner for it.`;
  return paths.length > 0 ? [{ id: UNVERIFIED_BEHAVIOUR, reason }] : [];
}
