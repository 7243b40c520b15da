// Runs the checks that a stop needs, and sorts their blocks by whose they are.
import { currentTerms, restartIdentity } from '@oguard/contract';
import type { Mode, Session, Verdict, Violation, Work } from '@oguard/model';
import { findingId, isProse, isTestSide, topicOf } from '@oguard/util';
import { isAboutObjective, isAgentsToMend, isUsersScope, wantsEvidence, without } from '../blame.ts';
import { budgetFor } from '../budgets.ts';
import type { HookContext } from '../context.ts';
import { waitingSession } from '../ownership.ts';
import { changedInRound, changedSince } from '../progress.ts';
import { withoutSandboxGaps } from '../sandbox.ts';

export interface Judgement {
  /** On the objective, or else on the present work. Undefined if there is neither. */
  verdict: Verdict | undefined;
  /** Every verdict that was reached. */
  all: Verdict[];
  /** What the agent has to mend now. */
  toMend: Violation[];
  /** What it left broken in an earlier turn, as the user was told then. */
  leftBefore: Violation[];
  /** What the user or another agent broke. */
  byOthers: Violation[];
}

/** Mostly one check answers everything. More are needed where the objective, or an earlier change, has another baseline. */
async function runChecks(hook: HookContext, objective: Session | undefined): Promise<Partial<Record<Work, Verdict>>> {
  const deadline = Date.now() + 1000 * budgetFor('final');
  const check = (work: Work, mode: Mode = 'final'): Promise<Verdict> =>
    hook.check(mode, work, Math.min(budgetFor(mode), Math.max(0, deadline - Date.now()) / 1000));
  const { opening, earlier } = hook.conversation;
  const isAllObjective =
    objective && (!opening || (objective.baseline.tree === opening.baseline.tree && !opening.othersFiles?.length));
  const hasPresent = !isAllObjective && opening?.baseline.tree !== hook.tree().id;
  const hasEarlier = earlier && !(objective && opening && objective.startedAt < opening.at);
  // The last verdict is the one on record. So a look at the user's edits comes first, and one at the agent's debts last.
  const ofUser = hasEarlier && earlier.owed.length === 0 ? await check('earlier', 'fast') : undefined;
  return {
    present: hasPresent ? await check('present') : undefined,
    objective: objective && (await check('objective')),
    earlier: ofUser ?? (hasEarlier ? await check('earlier') : undefined),
  };
}

export async function judge(hook: HookContext, objective: Session | undefined): Promise<Judgement> {
  const verdicts = await runChecks(hook, objective);
  const { conversation } = hook;
  const { owed = [], leftFiles } = conversation.earlier ?? {};
  const isOwed = (violation: Violation): boolean => owed === 'all' || owed.includes(topicOf(violation));

  const present = mendableIn(hook, verdicts.present);
  const declared = objective ? mendableIn(hook, verdicts.objective).filter((each) => !isAboutTerms(hook, objective, each)) : [];
  const isShared = objective !== undefined && (conversation.usersEditAt ?? 0) > objective.startedAt;
  const isAgents = (violation: Violation): boolean => isOwed(violation) || present.some(({ id }) => id === violation.id);
  const brokenByOthers = isShared ? declared.filter((each) => !isAboutObjective(each) && !isAgents(each)) : [];
  // Evidence may be missing or failing only because of what they broke.
  const isSpoilt = (violation: Violation): boolean =>
    brokenByOthers.includes(violation) ||
    (brokenByOthers.length > 0 && (wantsEvidence(violation) || violation.rule_id === 'acceptance.violated'));
  const current = without([...declared.filter((each) => !isSpoilt(each)), ...present], []);

  const older = without(mendableIn(hook, verdicts.earlier), current);
  const debts = older.filter(isOwed);
  const isBackAtIt = !leftFiles || (debts.length > 0 && changedInRound(hook).some((path) => leftFiles.includes(path)));
  return {
    verdict: verdicts.objective ?? verdicts.present,
    all: Object.values(verdicts).filter((verdict) => verdict !== undefined),
    toMend: isBackAtIt ? [...current, ...debts] : current,
    leftBefore: isBackAtIt ? [] : debts,
    byOthers: without([...brokenByOthers, ...older], debts),
  };
}

export function mendableIn(hook: HookContext, verdict: Verdict | undefined): Violation[] {
  if (!verdict) return [];
  const { conversation } = hook;
  return withoutSandboxGaps(verdict.violations).filter(
    (violation) =>
      isAgentsToMend(violation, verdict) &&
      !isUsersScope(conversation, violation) &&
      !(violation.needs_approval && isTakenBack(hook, verdict, violation.file)),
  );
}

/**
 * Taking back uncommitted work, as the user may have asked, leaves nothing weaker than the last commit. A test must go with its
 * code or its objective: if it alone is gone, it may only have been in the way.
 */
function isTakenBack(hook: HookContext, { baseline, impact, session }: Verdict, file: string): boolean {
  const head = hook.head();
  const began = hook.conversation.opening?.baseline.commit ?? baseline;
  if (head.commit !== baseline || head.commit !== began) return false;
  const uncommitted = changedSince(hook, head.tree);
  if (uncommitted.includes(file)) return false;
  const isCodeTakenBack = impact.files.some((path) => !isTestSide(path) && !isProse(path) && !uncommitted.includes(path));
  const isObjectiveLeft = session === null && waitingSession(hook) !== undefined;
  return isCodeTakenBack || isObjectiveLeft;
}

/** A looser contract is already a question to the user. */
function isAboutTerms({ store }: HookContext, session: Session, violation: Violation): boolean {
  if (!violation.needs_approval) return false;
  const restart = findingId('policy.loosened', restartIdentity(session.id, session.contract));
  return [restart, ...currentTerms(store, session).requests.map(({ id }) => id)].includes(topicOf(violation));
}
