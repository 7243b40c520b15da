// Why the agent stops, also where the host reports its last message apart from the stop. No text is kept for that.
import type { HookContext } from '../context.ts';
import { endingOf, type Ending } from './last-message.ts';

const SHELF = 'endings';
const MOST_KEPT = 50;

export function noteEnding({ store, key }: HookContext, turn: string, message: string): void {
  store.transaction(() => {
    store.memos.put(SHELF, key, turn, endingOf(message));
    store.memos.keepLatest(SHELF, MOST_KEPT);
  });
}

/** At any other event, nothing has been said of the work. */
export function endingAt(hook: HookContext): Ending {
  const { event } = hook;
  if (event.type !== 'stop') return endingOf('');
  const noted = event.turn === undefined ? undefined : hook.store.memos.get(SHELF, hook.key, event.turn);
  return (noted as Ending | undefined) ?? endingOf(event.lateText?.() ?? event.text, event.background);
}
