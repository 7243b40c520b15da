// Hands each event of a host to its handler in events/.
import { join } from 'node:path';
import { worktreeAround } from '@oguard/git';
import type { HookEvent, Reply } from '@oguard/model';
import { readText } from '@oguard/os';
import { listen } from '@oguard/promises';
import { POLICY_PATH } from '@oguard/util';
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
  if (event.type === 'tool.after' && event.mayBeSubagents) hook.joinParent();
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
  const { host, ref } = hook;
  try {
    const event = await withLateText(hook);
    const provider = host.product ? ref.host : event.who?.provider;
    tellAgentLater(hook, await listen(hook, ref, { ...event, who: { ...event.who, provider } }, host.history));
  } catch (error) {
    hook.log(error);
  }
}

/** A stop that changed nothing does not wait for a promise, unless one could hold it. The next event hears it. */
async function withLateText(hook: HookContext): Promise<HookEvent> {
  const { event } = hook;
  if (event.type !== 'stop' || !event.lateText) return event;
  const hasChanged = hook.tree(true).id !== hook.conversation.round.tree;
  return hasChanged || (await enforcesPromises(hook)) ? { ...event, text: event.lateText() } : event;
}

/** The look at the policy's text spares most stops a call of git. */
const enforcesPromises = async (hook: HookContext): Promise<boolean> =>
  /enforce|organisation/.test(readText(join(hook.root, POLICY_PATH)) ?? '') && (await hook.obligationMode()) === 'enforce';

/** At a stop, silence would be taken for a pass. */
function notServed(cwd: string): Reply {
  const root = worktreeAround(cwd);
  if (root === undefined) return {};
  return {
    notice: `oguard checks nothing in ${root}, as this conversation began outside it. Start the agent there, or run \`oguard check\` there once.`,
  };
}
