import { activeSession } from '@oguard/contract';
import type { Reply } from '@oguard/model';
import { atBoundary } from '@oguard/obligations';
import { siblingWorktrees, worktreeAround } from '@oguard/system';
import { takeHold, type Owed } from './holds.ts';
import { afterTool } from './moments/after-tool.ts';
import { beforeTool } from './moments/before-tool.ts';
import { isOthersWork, roundStart } from './progress.ts';
import { listen } from './promises.ts';
import { joined, Scene } from './scene.ts';
import { hasDatabase } from './served.ts';
import { observe } from './watching.ts';

/** Tool events come by the hundred, so what the rarer ones need is loaded for them alone. */
export async function dispatch(scene: Scene): Promise<Reply> {
  const { event } = scene;
  if (event.type === 'tool.before') return beforeTool(scene, event);
  if (scene.worktree === undefined) return event.type === 'stop' ? notServed(event.cwd) : {};
  // Promises come first, as this very event may keep one. A fault in their ledger must not cost the edit its check.
  await listen(scene).catch((error: unknown) => scene.log(error));
  switch (event.type) {
    case 'text':
      return observe(scene);
    case 'session.start':
      return joined(await (await import('./moments/start.ts')).atStart(scene, event), await observe(scene));
    case 'prompt':
      return joined(await (await import('./moments/prompt.ts')).atPrompt(scene, event), await observe(scene), takeOutbox(scene));
    case 'tool.after':
      return joined(await afterTool(scene, event), await observe(scene), takeOutbox(scene));
    case 'stop':
      return stopEverywhere(scene);
    default:
      scene.update((conversation) => (conversation.ended = true));
      return observe(scene);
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

async function stopEverywhere(scene: Scene): Promise<Reply> {
  const { at = 0 } = scene.update(({ round }) => round);
  // A host reports a stop in the folder where the conversation began, wherever the agent worked since.
  const elsewhere = siblingWorktrees(scene.root)
    .filter(hasDatabase)
    .map((cwd) => new Scene({ ...scene.event, cwd, project: cwd }, scene.hostName, scene.host, scene.viaNx))
    .filter(({ conversation: { editedAt = -1 } }) => editedAt >= at);
  for (const other of elsewhere)
    other.update(
      (conversation) => (conversation.round.at ?? 0) < at && Object.assign(conversation.round, { at, holds: {}, injected: [] }),
    );
  const edits = (scene.conversation.editedAt ?? -1) >= at;
  const here =
    scene.tree(true).id !== roundStart(scene) &&
    (edits || !isOthersWork(scene) || activeSession(scene.root, scene.store)?.conversation === scene.key);
  const owed = await owedBy(scene, here);
  const alone: Reply = here
    ? {}
    : owed.ids.length > 0 && takeHold(scene, owed.ids)
      ? { hold: owed.hold }
      : { notice: owed.notice };
  const replies = await Promise.all(
    [...(here ? [scene] : []), ...elsewhere].map(async (each) => {
      const reply = await (await import('./moments/stop.ts')).atStop(each, each === scene ? owed : { ids: [] });
      const placed = (text: string | undefined): string | undefined =>
        text && each !== scene ? `${text}\nThat is in the worktree ${each.root}` : text;
      return { hold: placed(reply.hold), context: placed(reply.context), notice: placed(reply.notice) };
    }),
  );
  return joined(alone, ...replies, ...[scene, ...elsewhere].map(takeOutbox));
}

async function owedBy(scene: Scene, treeChanged: boolean): Promise<Owed> {
  try {
    const { ledgers, hostName, session } = scene;
    const { obligations = [] } = ledgers.get(hostName, session) ?? {};
    const { at = 0 } = scene.conversation.round;
    if (obligations.some(({ promisedAt, deferred }) => treeChanged || Math.max(promisedAt, deferred?.at ?? 0) >= at))
      return await (await import('./owed.ts')).owedAtStop(scene, treeChanged);
    // Nothing is raised again after a mere question, but each stop counts.
    if (obligations.length > 0) ledgers.update(hostName, session, (entry) => atBoundary(entry, () => false, Date.now()));
  } catch (error) {
    scene.log(error);
  }
  return { ids: [] };
}

/** What arrived since the last event. Words for the model would make a stopping turn go on, so they wait. */
function takeOutbox(scene: Scene): Reply {
  if (scene.conversation.outbox.length === 0) return {};
  return scene.update((conversation) => {
    const due = conversation.outbox.filter(({ context }) => scene.event.type !== 'stop' || context === undefined);
    conversation.outbox = conversation.outbox.filter((entry) => !due.includes(entry));
    return joined(...due);
  });
}
