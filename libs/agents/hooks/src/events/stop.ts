// A stop is checked in each worktree that the round changed, and may be held for findings and for unkept promises.
import { siblingWorktrees, worktreeAround } from '@oguard/git';
import type { Conversation, HookEvent, Reply, Session } from '@oguard/model';
import { promisesAtStop } from '@oguard/promises';
import { HookContext } from '../context.ts';
import { isAtWork } from '../current-conversation.ts';
import { takeOutbox } from '../outbox.ts';
import { isOthersWork, roundStart } from '../progress.ts';
import { joined } from '../replies.ts';
import { hasDatabase } from '../served.ts';
import type { Stop } from '../stop/check.ts';
import { endingAt } from '../stop/ending.ts';
import { isPause, type Ending } from '../stop/last-message.ts';
import type { Owed } from '../stop/promises.ts';

const NOTHING_OWED: Owed = { ids: [] };

export async function atStop(hook: HookContext, { otherProjects = [] }: HookEvent<'stop'>): Promise<Reply> {
  const { at: roundAt = 0, askedAt } = hook.apply({ type: 'seen' }).state.round;
  const elsewhere = worktreesEditedSince(hook, otherProjects, roundAt);
  for (const other of elsewhere) other.apply({ type: 'round.joined', at: roundAt, askedAt });
  // Most stops have nothing to judge, and so need not read the message.
  let read: Ending | undefined;
  const ending = (): Ending => (read ??= endingAt(hook));
  const replies = await Promise.all([
    stopHere(hook, ending, roundAt),
    ...elsewhere.map((other) => stopElsewhere(other, ending())),
  ]);
  return joined(...replies, ...[hook, ...elsewhere].map(takeOutbox));
}

async function stopHere(hook: HookContext, ending: () => Ending, roundAt: number): Promise<Reply> {
  const hasChanged = hasChangedTree(hook, roundAt);
  const owed = await owedBy(hook, roundAt, hasChanged);
  // A promise is not due while the agent waits.
  const promises = owed === NOTHING_OWED || isPause(ending()) ? NOTHING_OWED : owed;
  const objective = await objectiveIn(hook);
  const isBystander = !objective && !hasEditedSince(hook, roundAt) && hook.others.some(isAtWork);
  // The same files are not reported twice.
  const isTold = !objective && isWorkOver(hook);
  if (!isTold && (hasChanged || isDueUnchanged(hook, ending, objective)))
    return check(hook, { ending: ending(), objective, promises, isBystander });
  // The user may have broken in to halt the work, so they hear how it stands, and the agent is not driven on.
  if (!isTold && hook.conversation.paused === 'interrupted') {
    const why = isPause(ending()) ? ending().why : 'interrupted';
    return check(hook, { ending: { ...ending(), why }, objective, promises, isBystander });
  }
  const gaveUp = objective && ending().givesUp ? (await import('../stop/notices.ts')).aboutGivingUp(objective) : undefined;
  const ofUser = hasUserEdited(hook.conversation)
    ? await (await import('../stop/users-edits.ts')).aboutUsersEdits(hook)
    : undefined;
  return withSessions(hook, joined({ notice: gaveUp }, { notice: ofUser }, forPromisesAlone(hook, promises)));
}

/** No stop has looked at the user's edits from before this prompt. */
const hasUserEdited = ({ round, earlier, workEnd }: Conversation): boolean =>
  round.followsEdits === true && earlier !== undefined && !workEnd;

function isWorkOver(hook: HookContext): boolean {
  const { workEnd, owed = [] } = hook.conversation;
  return owed.length === 0 && workEnd?.baseline.tree === hook.tree().id;
}

/** A turn that changed nothing is checked only if it ends work that is still to be judged. */
function isDueUnchanged(hook: HookContext, ending: () => Ending, objective: Session | undefined): boolean {
  const { round, paused, earlier } = hook.conversation;
  if (Object.keys(round.holds).length > 0) return true;
  const isLeftBroken = earlier !== undefined && earlier.owed.length > 0;
  if (!(objective || paused || isLeftBroken) || isPause(ending())) return false;
  if (paused === 'waits' || ending().why === 'done' || (paused && ending().givesUp)) return true;
  return objective !== undefined && (objective.contract.conclusion !== undefined || objective.baseline.tree !== hook.tree().id);
}

const objectiveIn = async (hook: HookContext): Promise<Session | undefined> =>
  hook.store.sessions.open().length > 0 ? (await import('../ownership.ts')).objectiveOf(hook) : undefined;

/** Once the agent may go, the user hears what became of its sessions. */
async function withSessions(hook: HookContext, reply: Reply): Promise<Reply> {
  const hasAny = hook.store.sessions.open().length > 0 || hook.conversation.round.closed?.length;
  if (reply.hold || reply.context || !hasAny) return reply;
  const notices = (await import('../stop/notices.ts')).aboutSessions(hook);
  return joined(...notices.map((notice) => ({ notice })), reply);
}

const hasEditedSince = ({ conversation: { editedAt } }: HookContext, time: number): boolean =>
  editedAt !== undefined && editedAt >= time;

/** A host reports a stop in the folder where the conversation began, wherever the agent worked since. */
function worktreesEditedSince(
  { root, event, ref, host, viaNx }: HookContext,
  otherProjects: string[],
  time: number,
): HookContext[] {
  const others = [...siblingWorktrees(root), ...otherProjects.flatMap((folder) => worktreeAround(folder) ?? [])];
  return [...new Set(others)]
    .filter((other) => other !== root && hasDatabase(other))
    .map((cwd) => new HookContext({ ...event, cwd, project: cwd }, ref.host, host, viaNx))
    .filter((other) => hasEditedSince(other, time));
}

/** Whether the tree changed in this round, and not by another conversation's work alone. */
function hasChangedTree(hook: HookContext, roundAt: number): boolean {
  if (hook.tree(true).id === roundStart(hook)) return false;
  return hasEditedSince(hook, roundAt) || !isOthersWork(hook) || hook.session()?.conversation === hook.key;
}

async function owedBy(hook: HookContext, roundAt: number, treeChanged: boolean): Promise<Owed> {
  try {
    const unkept = await promisesAtStop(hook, hook.ref, { at: roundAt, treeChanged, tree: () => hook.tree(true).id });
    return unkept ? (await import('../stop/promises.ts')).owedFor(unkept) : NOTHING_OWED;
  } catch (error) {
    hook.log(error);
    return NOTHING_OWED;
  }
}

function forPromisesAlone(hook: HookContext, { ids, hold, notice }: Owed): Reply {
  return ids.length > 0 && hook.apply({ type: 'hold.wanted', findings: ids }).isDue ? { hold } : { notice };
}

const check = async (hook: HookContext, stop: Stop): Promise<Reply> =>
  withSessions(hook, await (await import('../stop/check.ts')).checkAtStop(hook, stop));

async function stopElsewhere(other: HookContext, ending: Ending): Promise<Reply> {
  const objective = await objectiveIn(other);
  const { hold, context, notice } = await check(other, { ending, objective, promises: NOTHING_OWED, isBystander: false });
  const located = (text: string | undefined): string | undefined => text && `${text}\nThat is in the worktree ${other.root}`;
  return { hold: located(hold), context: located(context), notice: located(notice) };
}
