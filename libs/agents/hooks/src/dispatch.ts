import { activeSession } from '@oguard/contract';
import { siblingWorktrees, worktreeAround } from '@oguard/git';
import type { Reply } from '@oguard/model';
import { atBoundary } from '@oguard/promises';
import { HookContext, joined } from './context.ts';
import { takeHold, type Owed } from './holds.ts';
import { afterTool } from './moments/after-tool.ts';
import { beforeTool } from './moments/before-tool.ts';
import { isOthersWork, roundStart } from './progress.ts';
import { listen } from './promises.ts';
import { hasDatabase } from './served.ts';
import { observe } from './watching.ts';

/** Tool events come by the hundred, so what the rarer ones need is loaded for them alone. */
export async function dispatch(hook: HookContext): Promise<Reply> {
  const { event } = hook;
  if (event.type === 'tool.before') return beforeTool(hook, event);
  if (hook.worktree === undefined) return event.type === 'stop' ? notServed(event.cwd) : {};
  // Promises come first, as this very event may keep one. A fault in their ledger must not cost the edit its check.
  await listen(hook).catch((error: unknown) => hook.log(error));
  switch (event.type) {
    case 'text':
      return observe(hook);
    case 'session.start':
      return joined(await (await import('./moments/start.ts')).atStart(hook, event), await observe(hook));
    case 'prompt':
      return joined(await (await import('./moments/prompt.ts')).atPrompt(hook, event), await observe(hook), takeOutbox(hook));
    case 'tool.after':
      return joined(await afterTool(hook, event), await observe(hook), takeOutbox(hook));
    case 'stop':
      return stopEverywhere(hook);
    default:
      hook.update((conversation) => (conversation.ended = true));
      return observe(hook);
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

async function stopEverywhere(hook: HookContext): Promise<Reply> {
  const { at = 0 } = hook.update(({ round }) => round);
  // A host reports a stop in the folder where the conversation began, wherever the agent worked since.
  const elsewhere = siblingWorktrees(hook.root)
    .filter(hasDatabase)
    .map((cwd) => new HookContext({ ...hook.event, cwd, project: cwd }, hook.hostName, hook.host, hook.viaNx))
    .filter(({ conversation: { editedAt = -1 } }) => editedAt >= at);
  for (const other of elsewhere)
    other.update(
      (conversation) => (conversation.round.at ?? 0) < at && Object.assign(conversation.round, { at, holds: {}, injected: [] }),
    );
  const edits = (hook.conversation.editedAt ?? -1) >= at;
  const here =
    hook.tree(true).id !== roundStart(hook) &&
    (edits || !isOthersWork(hook) || activeSession(hook.root, hook.store)?.conversation === hook.key);
  const owed = await owedBy(hook, here);
  const alone: Reply = here
    ? {}
    : owed.ids.length > 0 && takeHold(hook, owed.ids)
      ? { hold: owed.hold }
      : { notice: owed.notice };
  const replies = await Promise.all(
    [...(here ? [hook] : []), ...elsewhere].map(async (each) => {
      const reply = await (await import('./moments/stop.ts')).atStop(each, each === hook ? owed : { ids: [] });
      const placed = (text: string | undefined): string | undefined =>
        text && each !== hook ? `${text}\nThat is in the worktree ${each.root}` : text;
      return { hold: placed(reply.hold), context: placed(reply.context), notice: placed(reply.notice) };
    }),
  );
  return joined(alone, ...replies, ...[hook, ...elsewhere].map(takeOutbox));
}

async function owedBy(hook: HookContext, treeChanged: boolean): Promise<Owed> {
  try {
    const { ledgers, hostName, session } = hook;
    const { obligations = [] } = ledgers.get(hostName, session) ?? {};
    const { at = 0 } = hook.conversation.round;
    if (obligations.some(({ promisedAt, deferred }) => treeChanged || Math.max(promisedAt, deferred?.at ?? 0) >= at))
      return await (await import('./owed.ts')).owedAtStop(hook, treeChanged);
    // Nothing is raised again after a mere question, but each stop counts.
    if (obligations.length > 0) ledgers.update(hostName, session, (entry) => atBoundary(entry, () => false, Date.now()));
  } catch (error) {
    hook.log(error);
  }
  return { ids: [] };
}

/** What arrived since the last event. Words for the model would make a stopping turn go on, so they wait. */
function takeOutbox(hook: HookContext): Reply {
  if (hook.conversation.outbox.length === 0) return {};
  return hook.update((conversation) => {
    const due = conversation.outbox.filter((message) => hook.event.type !== 'stop' || message.context === undefined);
    conversation.outbox = conversation.outbox.filter((entry) => !due.includes(entry));
    return joined(...due);
  });
}
