// "Write the tests for me": what the agent can be asked to do, and the asking.
import { act, currentConversation } from '@oguard/hooks';
import type { Verdict } from '@oguard/model';
import type { Store } from '@oguard/store';
import { findingId, isCode, isNamedAsTest, languageOf, listed } from '@oguard/util';
import { isUnder } from '@oguard/verdict';
import type { OfferView } from '../../snapshot.ts';

const OFFERED_MS = 24 * 3_600_000;

/** One for the verdict's untested files, or else the watchers' latest notice since a given time. */
export function offersIn(store: Store, verdict: Verdict | undefined, since: number, handed: ReadonlySet<string>): OfferView[] {
  const conversation = currentConversation(store);
  const untested = (verdict?.violations ?? []).filter(
    ({ rule_id, file }) => isUnder({ rule_id }, 'test.missing') && (isCode(file) || languageOf(file)) && !isNamedAsTest(file),
  );
  const prompt = `Draft tests for the behaviour that changed in ${listed(
    untested.map(({ file }) => file),
    10,
  )}. Follow the tests near it, assert on results, and run them. Leave the code under test as it is.`;
  const [notice] = store.homework.offeredSince(Math.max(since, Date.now() - OFFERED_MS));
  const offer = untested.length > 0 ? { id: findingId('action', prompt), prompt } : notice;
  if (!offer) return [];
  const isHanded = handed.has(offer.id) || conversation?.outbox.some(({ context }) => context?.endsWith(offer.prompt));
  return [{ id: offer.id, prompt: offer.prompt, state: isHanded ? 'handed' : conversation ? 'open' : 'nobody' }];
}

export function handOver(store: Store, { id, prompt }: OfferView): void {
  const { key } = currentConversation(store)!;
  if (!store.homework.offered(id)) store.homework.offer(id, key, prompt);
  act(store, id, key);
}
