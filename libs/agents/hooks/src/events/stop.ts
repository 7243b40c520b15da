// A stop is checked in each worktree that the round changed, and may be held for findings and for unkept promises.
import { siblingWorktrees } from '@oguard/git';
import type { Reply } from '@oguard/model';
import { promisesAtStop } from '@oguard/promises';
import { HookContext } from '../context.ts';
import { takeOutbox } from '../outbox.ts';
import { isOthersWork, roundStart } from '../progress.ts';
import { joined } from '../replies.ts';
import { hasDatabase } from '../served.ts';
import type { Owed } from './stop-promises.ts';

const NOTHING_OWED: Owed = { ids: [] };

export async function atStop(hook: HookContext): Promise<Reply> {
  const { at: roundAt = 0 } = hook.apply({ type: 'seen' }).state.round;
  const elsewhere = worktreesEditedSince(hook, roundAt);
  for (const other of elsewhere) other.apply({ type: 'round.joined', at: roundAt });
  const changedHere = hasChangedTree(hook, roundAt);
  const owed = await owedBy(hook, roundAt, changedHere);
  const replies = await Promise.all([
    changedHere ? check(hook, owed) : forPromisesAlone(hook, owed),
    ...elsewhere.map(checkElsewhere),
  ]);
  return joined(...replies, ...[hook, ...elsewhere].map(takeOutbox));
}

const hasEditedSince = ({ conversation: { editedAt } }: HookContext, time: number): boolean =>
  editedAt !== undefined && editedAt >= time;

/** A host reports a stop in the folder where the conversation began, wherever the agent worked since. */
function worktreesEditedSince({ root, event, ref, host, viaNx }: HookContext, time: number): HookContext[] {
  return siblingWorktrees(root)
    .filter(hasDatabase)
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
    return unkept ? (await import('./stop-promises.ts')).owedFor(unkept) : NOTHING_OWED;
  } catch (error) {
    hook.log(error);
    return NOTHING_OWED;
  }
}

function forPromisesAlone(hook: HookContext, { ids, hold, notice }: Owed): Reply {
  return ids.length > 0 && hook.apply({ type: 'hold.wanted', findings: ids }).isDue ? { hold } : { notice };
}

const check = async (hook: HookContext, owed: Owed): Promise<Reply> => (await import('./stop-check.ts')).checkAtStop(hook, owed);

async function checkElsewhere(other: HookContext): Promise<Reply> {
  const { hold, context, notice } = await check(other, NOTHING_OWED);
  const located = (text: string | undefined): string | undefined => text && `${text}\nThat is in the worktree ${other.root}`;
  return { hold: located(hold), context: located(context), notice: located(notice) };
}
