// Messages that wait for the next event whose reply can carry them.
import type { Reply } from '@oguard/model';
import type { HookContext } from './context.ts';
import { joined } from './replies.ts';

const MOST_LINES = 3;

export function tellAgentLater(hook: HookContext, lines: string[]): void {
  if (lines.length === 0) return;
  hook.apply({ type: 'message.queued', message: { context: `oguard: ${lines.slice(0, MOST_LINES).join('\n')}` } });
}

/** The reply without its context, where the host would drop that. */
export function deferContext(hook: HookContext, reply: Reply): Reply {
  const { context, ...rest } = reply;
  if (!context || !hook.event.takesNoContext) return reply;
  if (!hook.conversation.outbox.some((waiting) => waiting.context === context))
    hook.apply({ type: 'message.queued', message: { context } });
  return rest;
}

export function takeOutbox(hook: HookContext): Reply {
  // Reading first spares most calls the write lock.
  if (hook.event.takesNoContext || hook.conversation.outbox.length === 0) return {};
  const { messages = [] } = hook.apply({ type: 'outbox.emptied' });
  return joined(...messages);
}
