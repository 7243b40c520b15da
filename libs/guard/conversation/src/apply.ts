import type { Store } from '@oguard/store';
import type { ConversationEvent } from './events.ts';
import { advance, type Occasion, type Step } from './machine.ts';

/** The only way in which a stored conversation changes. */
export const applyEvent = (store: Store, key: string, event: ConversationEvent, hook?: Occasion['hook']): Step =>
  store.conversations.update(key, (state) => advance(state, event, { now: Date.now(), hook }));
