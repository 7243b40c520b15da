import { HOSTS } from '@oguard/hosts';
import type { Conversation } from '@oguard/model';
import type { Store } from '@oguard/store';

/** A conversation that has been silent for longer is taken to be over, since a host may end without saying so. */
const ACTIVE_MS = 30 * 60_000;
const DECLARING_MS = 10 * 60_000;

/** Latest first. */
export const activeConversations = (store: Store): Conversation[] => store.conversations.activeSince(Date.now() - ACTIVE_MS);

export const isAtWork = ({ idle, round }: Conversation): boolean => !idle && round.at !== undefined;

/**
 * The conversation for which a command of the guard runs: the one that the host's variable names, else the last that was
 * about to run such a command, else the last that was seen.
 */
export function currentConversation(store: Store): Conversation | undefined {
  const active = activeConversations(store);
  const ids = [...HOSTS.values()].map(({ conversationVariable }) =>
    conversationVariable ? process.env[conversationVariable] : undefined,
  );
  const named = active.find(({ key }) => ids.includes(key.slice(key.indexOf(':') + 1)));
  const declaring = active.filter(({ declaringAt = 0 }) => declaringAt > Date.now() - DECLARING_MS);
  return named ?? declaring.toSorted((a, b) => b.declaringAt! - a.declaringAt!)[0] ?? active[0];
}
