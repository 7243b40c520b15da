// "Write the tests for me": what the agent can be asked to do, and the asking.
import { act, currentConversation, handingOf } from '@oguard/hooks';
import type { Verdict } from '@oguard/model';
import type { Store } from '@oguard/store';
import { findingId, isCode, isNamedAsTest, languageOf, listed, unique } from '@oguard/util';
import { isUnder } from '@oguard/verdict';
import type { OfferView } from '../../snapshot.ts';

const OFFERED_MS = 24 * 3_600_000;

/** One for the verdict's untested files, or else the watchers' latest notice since a given time. */
export function offersIn(store: Store, verdict: Verdict | undefined, since: number, workBegan: number): OfferView[] {
  const untested = (verdict?.violations ?? []).filter(
    ({ rule_id, file }) =>
      (isUnder({ rule_id }, 'test.missing') || isUnder({ rule_id }, 'change.untested')) &&
      (isCode(file) || languageOf(file)) &&
      !isNamedAsTest(file),
  );
  const prompt = `Draft tests for the behaviour that changed in ${listed(
    unique(untested.map(({ file }) => file)),
    10,
  )}. Follow the tests near it, assert on results, and run them. Leave the code under test as it is.`;
  const [notice] = store.homework.offeredSince(Math.max(since, Date.now() - OFFERED_MS));
  const offer = untested.length > 0 ? { id: findingId('action', prompt), prompt } : notice;
  if (!offer) return [];
  return [{ id: offer.id, prompt: offer.prompt, state: stateOf(store, offer, workBegan) }];
}

function stateOf(store: Store, { id, prompt }: Omit<OfferView, 'state'>, workBegan: number): OfferView['state'] {
  const conversation = currentConversation(store);
  if (!conversation) return 'nobody';
  const handing = handingOf(store, id, prompt);
  // What another conversation was given, this one has not heard.
  if (handing?.key !== conversation.key) return 'open';
  return handing.isWaiting ? 'handed' : handing.at >= workBegan ? 'received' : 'open';
}

export function handOver(store: Store, { id, prompt }: OfferView): void {
  const { key } = currentConversation(store)!;
  if (!store.homework.offered(id)) store.homework.offer(id, key, prompt);
  act(store, id, key);
}
