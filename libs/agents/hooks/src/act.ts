// A notice may offer an action, which the user hands to the agent with `oguard act`.
import { applyEvent } from '@oguard/conversation';
import type { Store } from '@oguard/store';
import { findingId, GuardError } from '@oguard/util';
import type { Notify } from './watchers/watcher.ts';

const HANDED = 'handed actions';

const contextFor = (prompt: string): string => `oguard: The user asks for this. ${prompt}`;

const waitsIn = (store: Store, conversation: string, prompt: string): boolean =>
  store.conversations.get(conversation).outbox.some(({ context }) => context === contextFor(prompt));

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
  const key = conversation ?? offered.conversation;
  store.transaction(() => {
    // Asking twice before the agent has heard is asking once.
    if (waitsIn(store, key, offered.prompt)) return;
    applyEvent(store, key, { type: 'message.queued', message: { context: contextFor(offered.prompt) } });
    store.memos.put(HANDED, id, '', { key, at: Date.now() });
  });
  return { id, prompt: offered.prompt };
}

/** To which conversation an action was last handed, when, and whether its agent has yet to get it. */
export function handingOf(store: Store, id: string, prompt: string): { key: string; at: number; isWaiting: boolean } | undefined {
  const handed = store.memos.get(HANDED, id, '') as { key: string; at: number } | undefined;
  return handed && { ...handed, isWaiting: waitsIn(store, handed.key, prompt) };
}
