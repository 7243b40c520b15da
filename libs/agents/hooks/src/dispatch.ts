// Hands each event of a host to its handler in events/.
import { worktreeAround } from '@oguard/git';
import type { Reply } from '@oguard/model';
import { listen } from '@oguard/promises';
import type { HookContext } from './context.ts';
import { afterTool } from './events/after-tool.ts';
import { beforeTool } from './events/before-tool.ts';
import { atStop } from './events/stop.ts';
import { deferContext, takeOutbox, tellAgentLater } from './outbox.ts';
import { joined, withProgram } from './replies.ts';
import { noteEnding } from './stop/ending.ts';
import { observe } from './watchers/run-watchers.ts';

export async function dispatch(hook: HookContext): Promise<Reply> {
  const reply = deferContext(hook, await answer(hook));
  const runnable = (text: string | undefined): string | undefined =>
    text && hook.worktree ? withProgram(text, hook.program) : text;
  return { ...reply, hold: runnable(reply.hold), context: runnable(reply.context), notice: runnable(reply.notice) };
}

/** Tool events come by the hundred, so what the rarer ones need is loaded for them alone. */
async function answer(hook: HookContext): Promise<Reply> {
  const { event } = hook;
  if (event.type === 'tool.before') return beforeTool(hook, event);
  if (hook.worktree === undefined) return event.type === 'stop' ? notServed(event.cwd) : {};
  // Promises come first, as this very event may keep one.
  await hearPromises(hook);
  switch (event.type) {
    case 'text':
      if (event.turn !== undefined) noteEnding(hook, event.turn, event.text);
      return observe(hook);
    case 'session.start':
      return joined(await (await import('./events/start.ts')).atStart(hook, event), await observe(hook));
    case 'prompt':
      return joined(await (await import('./events/prompt.ts')).atPrompt(hook, event), await observe(hook), takeOutbox(hook));
    case 'tool.after':
      return joined(await afterTool(hook, event), await observe(hook), takeOutbox(hook));
    case 'stop':
      return atStop(hook, event);
    case 'session.end':
      hook.apply({ type: 'ended' });
      return observe(hook);
  }
}

/** A fault here must not cost an edit its check. */
async function hearPromises(hook: HookContext): Promise<void> {
  const { event, host, ref } = hook;
  try {
    const provider = host.product ? ref.host : event.who?.provider;
    tellAgentLater(hook, await listen(hook, ref, { ...event, who: { ...event.who, provider } }, host.history));
  } catch (error) {
    hook.log(error);
  }
}

/** At a stop, silence would be taken for a pass. */
function notServed(cwd: string): Reply {
  const root = worktreeAround(cwd);
  if (root === undefined) return {};
  return {
    notice: `oguard checks nothing in ${root}, as this conversation began outside it. Start the agent there, or run \`oguard check\` there once.`,
  };
}
