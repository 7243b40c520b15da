// What the user hears at a stop.
import { UNVERIFIED_BEHAVIOUR, type Pause, type Session, type Verdict, type Violation } from '@oguard/model';
import { findingsForUser, isInWorkLine, workLine } from '@oguard/report';
import { clip, digest, listed, oneLine, unique } from '@oguard/util';
import { isAboutPendingChecks, isUnder } from '@oguard/verdict';
import { isBlock, isMissedGuess, isOldGap, wantsEvidence, without } from '../blame.ts';
import type { HookContext } from '../context.ts';
import { waitingSession } from '../ownership.ts';
import type { Judgement } from './judgement.ts';

/** Why a stop with blocks of the agent's was not held. */
export type Release = Pause | 'gave-up' | 'held-enough' | 'bystander';

const LEADS: Record<Release, string> = {
  asks: 'The agent waits for your answer. For now, this is broken:',
  waits: 'The agent waits for its background work. For now, this is broken:',
  interrupted: "The agent's work was interrupted. For now, this is broken:",
  'gave-up': 'The agent says that it cannot be done. This is unresolved, and no pass:',
  'held-enough': 'The agent was held and did not mend this, so it was let go. It is unresolved, and no pass:',
  bystander: 'This is broken, perhaps by another agent in this worktree:',
};

export const BY_OTHERS = "Broken by edits that were not the agent's:";

const MOST_CLOSED = 20;

const list = (lead: string, violations: Violation[]): string[] =>
  violations.length > 0 ? [findingsForUser(`oguard: ${lead}`, violations)] : [];

const named = ({ contract: { kind, goal } }: Session): string =>
  `The ${kind === 'discovery' ? 'task' : kind} "${clip(oneLine(goal), 80)}"`;

const warningsIn = (verdict: Verdict): Violation[] =>
  verdict.violations.filter(
    (each) => each.severity === 'warn' && !isMissedGuess(each, verdict) && !isInWorkLine(each) && !isAboutPendingChecks(each),
  );

/** A cause that was there before the work is told once. Later lines only say what was not checked. */
const isNews = (hook: HookContext, { preexisting, id }: Violation): boolean =>
  !preexisting || hook.apply({ type: 'remark.wanted', name: `cause ${id}` }).isDue === true;

/** Why no test can show a change is told once too. */
function lineAbout(hook: HookContext, verdict: Verdict): string {
  const gap = verdict.not_checked.find(({ id }) => id === UNVERIFIED_BEHAVIOUR);
  const isGapTold = gap !== undefined && !hook.apply({ type: 'remark.wanted', name: `gap ${digest(gap.reason)}` }).isDue;
  return workLine(verdict, isGapTold);
}

/** What a stop that was not held came to. */
interface Outcome {
  release: Release | undefined;
  objective: Session | undefined;
  /** The objective was closed, so its verdict is told with that. */
  isClosed: boolean;
}

export const aboutGivingUp = (objective: Session): string =>
  `oguard: ${named(objective)} is not proven, as the agent says that it cannot be done.`;

export function aboutWork(hook: HookContext, judgement: Judgement, { release, objective, isClosed }: Outcome): string[] {
  const { verdict, all, toMend, leftBefore, byOthers } = judgement;
  const isPause = release === 'asks' || release === 'waits' || release === 'interrupted';
  const own = verdict?.violations ?? [];
  const unheld = without(own.filter(isBlock), [...toMend, ...leftBefore, ...byOthers]);
  // An objective that is still to be proven is not broken. Nor is its evidence worth a word while no check can give it.
  const hasOldCause = unheld.some(({ preexisting }) => preexisting);
  const blocks = unheld.filter((each) => each.needs_approval || !(wantsEvidence(each) && (isPause || hasOldCause)));
  const broken = isPause ? toMend.filter((each) => !wantsEvidence(each) && !each.progress) : toMend;
  const writtenFirst = isPause ? unique(toMend.filter(({ progress }) => progress).map(({ file }) => file)) : [];
  const isOver = verdict !== undefined && verdict.impact.files.length > 0 && !isPause && !isClosed;
  const isToldBelow = (each: Violation): boolean =>
    byOthers.length + leftBefore.length > 0 && (isUnder(each, 'test.inherited') || isOldGap(each, verdict!));
  const worthTelling = (violations: Violation[]): Violation[] =>
    violations.filter((each) => !isToldBelow(each) && isNews(hook, each));
  const pending = unique(all.flatMap((each) => (each.mode === 'final' ? each.pending : [])));
  return [
    ...(objective && release === 'gave-up' && toMend.length === 0 ? [aboutGivingUp(objective)] : []),
    // An objective that stays open is not called proven, whatever the checks showed.
    ...(isOver && toMend.length === 0 && pending.length === 0 ? [lineAbout(hook, { ...verdict, kind: 'discovery' })] : []),
    ...(writtenFirst.length > 0 ? [`oguard: New tests wait for their code, and fail for now: ${listed(writtenFirst)}.`] : []),
    ...(release ? list(LEADS[release], broken) : []),
    ...list(
      'This waits for you:',
      blocks.filter(({ needs_approval }) => needs_approval),
    ),
    ...list('The agent was not held for this, but it is no pass:', worthTelling(blocks.filter((each) => !each.needs_approval))),
    ...list(BY_OTHERS, byOthers),
    ...list('Still unresolved from an earlier turn:', leftBefore),
    ...list('Warnings:', isOver ? worthTelling(warningsIn(verdict)) : []),
    ...(pending.length > 0 && release !== 'waits'
      ? [
          `oguard: Not verified yet, as ${listed(pending)} did not finish in time. \`oguard check --mode final\` waits for the result.`,
        ]
      : []),
  ];
}

/** Sessions that were closed in this round, by the agent or by this stop, and one that the user's prompt left open. */
export function aboutSessions(hook: HookContext): string[] {
  const { closed = [] } = hook.conversation.round;
  const lines = hook.store.sessions
    .closed(closed.length > 0 ? MOST_CLOSED : 0)
    .filter(({ id }) => closed.includes(id))
    .toReversed()
    .flatMap((session) => aboutClosed(hook, session));
  if (closed.length > 0) hook.apply({ type: 'closings.told' });
  const waiting = waitingSession(hook);
  return waiting && isUntold(hook, waiting)
    ? [...lines, `oguard: ${named(waiting)} is unfinished, and was not judged in this turn.`]
    : lines;
}

const isUntold = (hook: HookContext, { id }: Session): boolean =>
  hook.apply({ type: 'remark.wanted', name: `unfinished ${id}` }).isDue === true;

function aboutClosed(hook: HookContext, session: Session): string[] {
  if (session.state !== 'finished') {
    const isEmpty = session.state === 'replaced' && !session.leftChanged?.length;
    return !isEmpty && isUntold(hook, session) ? [`oguard: ${named(session)} was ${session.state} unfinished.`] : [];
  }
  const verdict = hook.store.sessions.lastVerdict(session.id);
  if (!verdict) return [];
  const warnings = warningsIn(verdict).filter((each) => isNews(hook, each));
  // What the agent broke after its own `finish` may be the very thing that was proven.
  const isSpoilt = Boolean(hook.conversation.owed?.length) && verdict.tree !== hook.tree().id;
  const line = isSpoilt ? `oguard: ${named(session)} was finished, but later edits are unresolved.` : lineAbout(hook, verdict);
  return [line, ...list('Warnings:', warnings)];
}
