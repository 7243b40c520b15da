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

/** False during the watcher's cooldown. Otherwise it notes the action in `raised`, which it keeps free of lapsed entries. */
export function raise(raised: Record<string, number>, { watcher, action }: Raised, now: number): boolean {
  if (action instanceof Gate) return true;
  for (const [key, until] of Object.entries(raised)) if (until <= now) delete raised[key];
  const key = `${watcher.id} ${action instanceof Inject ? 'inject' : action instanceof Prepare ? 'prepare' : 'notify'} ${action.situation}`;
  if (key in raised) return false;
  raised[key] = now + 1000 * watcher.cooldownSeconds;
  return true;
}
