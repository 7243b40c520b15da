// The final check at a stop: whether the agent is held, and what becomes of its work and its objective if it is not.
import { setTimeout as sleep } from 'node:timers/promises';
import { closerOf } from '@oguard/conversation';
import { UNVERIFIED_BEHAVIOUR, type Reply, type Session, type Verdict, type Violation } from '@oguard/model';
import { findingsForAgent } from '@oguard/report';
import { GuardError, isProse, topicOf } from '@oguard/util';
import { isAboutObjective } from '../blame.ts';
import type { HookContext } from '../context.ts';
import { newsIn } from '../feedback.ts';
import { changedInRound } from '../progress.ts';
import { joined } from '../replies.ts';
import { sandboxHint } from '../sandbox.ts';
import { observe } from '../watchers/run-watchers.ts';
import { judge, type Judgement } from './judgement.ts';
import { isPause, pauseOf, type Ending } from './last-message.ts';
import { aboutWork, type Release } from './notices.ts';
import type { Owed } from './promises.ts';

/** Homework that ends within this is shown with this stop, and not with the next prompt. */
const HOMEWORK_MS = 4000;

const WAY_OUT = 'If it cannot be done, stop and say "This cannot be done" and why. The user is told, and no pass is recorded.';

export interface Stop {
  ending: Ending;
  objective: Session | undefined;
  promises: Owed;
  /** Another agent is at work here, and no edit of this one's was seen. */
  isBystander: boolean;
}

export async function checkAtStop(hook: HookContext, stop: Stop): Promise<Reply> {
  const { ending, objective, promises } = stop;
  const tree = hook.tree();
  const close = objective && closerOf(hook.store, objective);
  const excuse = excuseFor(hook, stop);
  const judgement = await judge(hook, objective).catch((error: unknown) => {
    // Breaking a manifest or the policy must be no way out of a hold.
    const isOwnDoing = error instanceof GuardError && error.file !== undefined && changedInRound(hook).includes(error.file);
    if (isOwnDoing && !excuse && hook.apply({ type: 'hold.wanted', findings: [error.message] }).isDue) return error;
    throw error;
  });
  if (judgement instanceof GuardError)
    return {
      hold: `oguard: Nothing can be checked until you mend this. ${judgement.message} ${judgement.nextAction}\n${WAY_OUT}`,
    };

  const { verdict, toMend, leftBefore } = judgement;
  // At a pause the agent hears nothing, so nothing counts as told.
  if (verdict && !excuse) newsIn(hook, verdict);
  const owed = stop.isBystander ? [] : [...toMend, ...leftBefore].filter((each) => !isAboutObjective(each)).map(topicOf);
  // Once the user has heard of interrupted work, it waits for their word as it would after a question.
  const paused = ending.why === 'interrupted' ? 'asks' : pauseOf(ending);
  hook.apply({ type: 'stop.checked', tree, isVerified: !verdict || hasVerified(verdict), owed, paused });

  const holding = excuse ? [] : toMend;
  const findings = [...holding.map(({ id }) => id), ...promises.ids];
  const once = promises.ids.length === 0 && holding.every(({ needs_approval }) => needs_approval);
  if (findings.length > 0 && hook.apply({ type: 'hold.wanted', findings, once }).isDue)
    return joined({ hold: holding.length > 0 ? holdFor(hook, holding, objective) : undefined }, { hold: promises.hold });

  const observed = isPause(ending) ? {} : await observeWrapUp(hook);
  // An agent that is let go is not nudged on by another route.
  if (observed.context && findings.length + toMend.length === 0) return observed;

  const isOver =
    !isPause(ending) && !stop.isBystander && judgement.all.every(({ mode, pending }) => mode === 'fast' || pending.length === 0);
  const baseline = { commit: hook.head().commit, tree: tree.id };
  const isProven = isOver && verdict?.status !== 'block' && findings.length + toMend.length === 0;
  const isClosed = isProven && ending.why !== 'goes-on' && !excuse && close?.(baseline) === 'finished';
  // An objective that is only unproven keeps its work in view, so that taking it back later is no change.
  if (isOver && (owed.length > 0 || toMend.length === 0))
    hook.apply({ type: 'work.ended', baseline, leftFiles: owed.length > 0 ? filesOf(hook, judgement) : [] });
  const release = excuse ?? (toMend.length > 0 ? 'held-enough' : undefined);
  return joined(
    ...aboutWork(hook, judgement, { release, objective, isClosed }).map((notice) => ({ notice })),
    { notice: promises.notice },
    { notice: observed.notice },
  );
}

/** Why the agent is not to be held, whatever the checks find. */
function excuseFor(hook: HookContext, { ending, isBystander }: Stop): Release | undefined {
  if (isBystander) return 'bystander';
  if (isPause(ending) || !ending.givesUp) return pauseOf(ending);
  const { holds, closed = [] } = hook.conversation.round;
  // An agent that also claims to be done, or that has dropped its objective, first has to hear what it leaves broken.
  const hasHeard = Object.keys(holds).length > 0;
  return hasHeard || (ending.why !== 'done' && closed.length === 0) ? 'gave-up' : undefined;
}

function holdFor(hook: HookContext, violations: Violation[], objective: Session | undefined): string {
  const lead = objective ? 'The objective is not met yet.' : 'Your change broke or weakened something.';
  // Any `oguard check` resumes an objective, even one that the user has called off.
  const isResumed = objective !== undefined && objective.startedAt < (hook.conversation.round.askedAt ?? 0);
  const lines = [
    findingsForAgent(`oguard: ${lead} Mend this before you finish:`, violations),
    sandboxHint(violations),
    isResumed && violations.some(isAboutObjective) && 'If the user no longer wants this objective: oguard finish --abandon',
    WAY_OUT,
  ];
  return lines.filter(Boolean).join('\n');
}

async function observeWrapUp(hook: HookContext): Promise<Reply> {
  const homework: Promise<unknown>[] = [];
  const observed = await observe(hook, homework);
  await Promise.race([Promise.all(homework), sleep(HOMEWORK_MS)]);
  return observed;
}

/** The files of work that is left broken. A later turn's other files do not join them. */
function filesOf(hook: HookContext, { verdict, toMend }: Judgement): string[] {
  const own = toMend.length > 0 ? [...(verdict?.impact.files ?? []), ...toMend.map(({ file }) => file)] : [];
  return [...(hook.conversation.earlier?.leftFiles ?? []), ...own].filter((path) => !isProse(path));
}

/** The guard's own check verifies a change if it ran any of the project's commands, or if there is none that could. */
function hasVerified({ checks, status, impact, not_checked }: Verdict): boolean {
  const isCosmetic = status === 'pass' && impact.risk === 'low' && impact.symbols.length === 0;
  return (
    isCosmetic ||
    status === 'block' ||
    not_checked.some(({ id }) => id === UNVERIFIED_BEHAVIOUR) ||
    checks.some(({ kind, status: result }) => kind !== 'api' && kind !== 'boundary' && result !== 'pending')
  );
}
