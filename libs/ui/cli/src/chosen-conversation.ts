// Which conversation `promise`, `defer` and `receipt` are about.
import { currentConversation } from '@oguard/hooks';
import { promiseContextOf, type ConversationChoice, type PromiseContext } from '@oguard/promises';
import { currentRepository } from './repository.ts';

export interface ChoiceFlags {
  host?: string;
  /** The host's id for the conversation. */
  session?: string;
}

export function chosenBy({ host, session }: ChoiceFlags): { context: PromiseContext; choice: ConversationChoice } {
  const context = promiseContextOf(currentRepository());
  return { context, choice: { host, conversationId: session, current: currentConversation(context.store)?.key } };
}
