import type { Reply } from '@oguard/model';
import { afterTool } from './moments/after-tool.ts';
import { beforeTool } from './moments/before-tool.ts';
import { roundStart } from './progress.ts';
import { joined, type Scene } from './scene.ts';
import { observe } from './watching.ts';

/** Tool events come by the hundred, so what the rarer ones need is loaded for them alone. */
export async function dispatch(scene: Scene): Promise<Reply> {
  const { event } = scene;
  if (event.type === 'tool.before') return beforeTool(scene, event);
  if (scene.worktree === undefined) return {};
  switch (event.type) {
    case 'session.start':
      return joined((await import('./moments/start.ts')).atStart(scene, event), await observe(scene));
    case 'prompt':
      return joined(await (await import('./moments/prompt.ts')).atPrompt(scene, event), await observe(scene), takeOutbox(scene));
    case 'tool.after':
      return joined(await afterTool(scene, event), await observe(scene), takeOutbox(scene));
    case 'stop':
      return joined(
        scene.tree(true).id === roundStart(scene) ? {} : await (await import('./moments/stop.ts')).atStop(scene),
        takeOutbox(scene),
      );
    default:
      scene.update((conversation) => (conversation.ended = true));
      return observe(scene);
  }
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
