// Messages that wait for the next event whose reply can carry them.
import type { Reply } from '@oguard/model';
import type { HookContext } from './context.ts';
import { joined } from './replies.ts';

const MOST_LINES = 3;

export function tellAgentLater(hook: HookContext, lines: string[]): void {
  if (lines.length === 0) return;
  hook.apply({ type: 'message.queued', message: { context: `oguard: ${lines.slice(0, MOST_LINES).join('\n')}` } });
}

export function takeOutbox(hook: HookContext): Reply {
  // Reading first spares most calls the write lock.
  if (hook.conversation.outbox.length === 0) return {};
  const { messages = [] } = hook.apply({ type: 'outbox.emptied' });
  return joined(...messages);
}
