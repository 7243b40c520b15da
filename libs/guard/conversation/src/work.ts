// Which changes are the agent's, from turn to turn.
//
//     earlier.baseline ── the user's edits, and what the agent left broken ──▶ opening.baseline ── the agent's work ──▶ now
//
// The opening moves up when work ends or the user edits. So all that breaks after it is the agent's doing, and of what
// broke before it, only the blocks in `earlier.owed` are.
import type { Conversation } from '@oguard/model';
import { unique } from '@oguard/util';
import type { EventOf } from './events.ts';

const MOST_LISTED = 1000;

/** The lists as one that is short enough to store. */
export const someOf = (...lists: (readonly string[] | undefined)[]): string[] =>
  unique(lists.flatMap((list) => list ?? [])).slice(0, MOST_LISTED);

export function afterPrompt(before: Conversation, { usersEdits, baseline }: EventOf<'prompted'>, now: number): Conversation {
  const state = afterWorkEnd(before);
  if (!baseline) return state;
  const opening = { baseline, at: now };
  if (usersEdits.length === 0) return { ...state, opening: state.opening ?? opening };
  const from = state.earlier ?? state.opening;
  const earlier = from && { ...from, owed: state.owed ?? [] };
  return { ...state, opening, earlier, usersFiles: someOf(state.usersFiles, usersEdits), usersEditAt: now };
}

function afterWorkEnd({ workEnd, ...state }: Conversation): Conversation {
  if (!workEnd || workEnd.baseline.tree !== state.tree?.id) return state;
  const { leftFiles, ...opening } = workEnd;
  const { owed = [] } = state;
  const from = state.earlier ?? state.opening;
  return { ...state, opening, earlier: from && owed.length > 0 ? { ...from, owed, leftFiles } : undefined, failingTests: [] };
}

export function afterFinish(state: Conversation, { session, baseline }: EventOf<'task.finished'>, now: number): Conversation {
  const next = { ...state, opening: { baseline, at: now }, failingTests: [] };
  const { opening, earlier, owed } = state;
  if (!opening || session.startedAt < opening.at) return { ...next, earlier: undefined, owed: [] };
  if (session.baseline.tree === opening.baseline.tree) return next;
  // The session's own baseline may have hidden edits that the agent made before it.
  return { ...next, earlier: earlier ? { ...earlier, owed: someOf(owed) } : { ...opening, owed: 'all' } };
}

/** No prompt is seen in a second worktree, so there it is the next edit that begins new work. */
export function afterOwnEdit(before: Conversation, files: string[]): Conversation {
  const state = afterWorkEnd(before);
  const { opening, usersFiles = [] } = state;
  const edited = new Set(files);
  return {
    ...state,
    opening: opening && { ...opening, ownFiles: someOf(opening.ownFiles, files) },
    usersFiles: usersFiles.filter((path) => !edited.has(path)),
  };
}

export function afterOthersEdit(state: Conversation, files: string[], now: number): Conversation {
  const { opening } = state;
  const own = new Set(opening?.ownFiles);
  const foreign = files.filter((path) => !own.has(path));
  return {
    ...state,
    opening: opening && { ...opening, othersFiles: someOf(opening.othersFiles, foreign) },
    usersFiles: someOf(state.usersFiles, foreign),
    usersEditAt: now,
  };
}
