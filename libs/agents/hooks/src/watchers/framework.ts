import type { ConversationEvent } from '@oguard/conversation';
import type { HookEvent } from '@oguard/model';
import { Gate, Inject, Prepare, type Action, type Watcher, type WatcherState } from './watcher.ts';

export interface Raised {
  watcher: Watcher;
  action: Action;
}

/** Asks each watcher that listens for the event. One that throws is reported, and the others are still asked. */
export function evaluateAll(
  watchers: readonly Watcher[],
  event: HookEvent,
  stateFor: (watcher: Watcher) => WatcherState,
  onError: (watcher: Watcher, error: unknown) => void,
): Raised[] {
  return watchers
    .filter(({ on }) => on.includes(event.type))
    .flatMap((watcher) => {
      try {
        const action = watcher.evaluate(event, stateFor(watcher));
        if (action instanceof Gate && (watcher.lane !== 'gate' || event.type !== 'tool.before'))
          throw new Error('only a gate can stop a tool, and only before it runs');
        return action ? [{ watcher, action }] : [];
      } catch (error) {
        onError(watcher, error);
        return [];
      }
    });
}

function kindOf(action: Exclude<Action, Gate>): string {
  if (action instanceof Inject) return 'inject';
  return action instanceof Prepare ? 'prepare' : 'notify';
}

/** The event by which the conversation decides whether an action is due. A gate always is. */
export const raisedEvent = (watcher: Watcher, action: Exclude<Action, Gate>, atStop: boolean): ConversationEvent => ({
  type: 'watcher.raised',
  watcher: watcher.id,
  situation: `${kindOf(action)} ${action.situation}`,
  cooldownMs: 1000 * watcher.cooldownSeconds,
  continuesTurn: atStop && action instanceof Inject,
});
