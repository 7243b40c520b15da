// A notice may offer an action, which the user hands to the agent with `oguard act`.
import { applyEvent } from '@oguard/conversation';
import type { Store } from '@oguard/store';
import { findingId, GuardError } from '@oguard/util';
import type { Notify } from './watchers/watcher.ts';

/** A notice as the user sees it. Its action is kept for `oguard act`. */
export function noticeText(store: Store, conversation: string, { text, action }: Notify): string {
  if (!action) return `oguard: ${text}`;
  const id = findingId('action', action.prompt);
  store.homework.offer(id, conversation, action.prompt);
  return `oguard: ${text} ${action.label}, type: oguard act ${id}`;
}

/** Hands a notice's action to an agent with its next event: that of `conversation`, or the one that the notice came from. */
export function act(store: Store, id: string, conversation?: string): { id: string; prompt: string } {
  const offered = store.homework.offered(id);
  if (!offered)
    throw new GuardError('unknown-action', `No notice has offered an action ${id}.`, 'Use the id at the end of the notice.');
  const context = `oguard: The user asks for this. ${offered.prompt}`;
  applyEvent(store, conversation ?? offered.conversation, { type: 'message.queued', message: { context } });
  return { id, prompt: offered.prompt };
}
