// A hook notes an edit as seen, and a finding as told, before it answers. If it never does, the next one makes up for it.
import type { Conversation } from '@oguard/model';
import { isAlive } from '@oguard/os';
import type { HookContext } from './context.ts';

/** Call it in the update that takes the edit or the finding on. */
export function oweAnswer(hook: HookContext, conversation: Conversation): void {
  if (!hook.owesAnswer) (conversation.answering ??= []).push(process.pid);
  hook.owesAnswer = true;
}

export function noteAnswered(hook: HookContext): void {
  if (hook.owesAnswer)
    hook.update((conversation) => (conversation.answering = conversation.answering?.filter((pid) => pid !== process.pid)));
}

/** True for one hook, once: a check that always outlasts the host's patience must not hold up every tool call. */
export function takeUnanswered(hook: HookContext, seen: number[] = []): boolean {
  if (seen.every(isAlive)) return false;
  return hook.update((conversation) => {
    const { answering = [] } = conversation;
    conversation.answering = answering.filter(isAlive);
    if (conversation.answering.length === answering.length) return false;
    conversation.told = [];
    return true;
  });
}
