// What the commands `promise`, `defer`, `receipt` and `status` do with promises.
import { hookSettings } from '@oguard/contract';
import { maskingIn } from '@oguard/masking';
import { GuardError } from '@oguard/util';
import type { PromiseContext } from './context.ts';
import { importReport } from './import-report.ts';
import { defer, hearingAt, promise } from './making/obligations.ts';
import { viewOfPromises, type PromisesView } from './receipt/view.ts';
import { keyOf, type ConversationRef, type PromiseRecord } from './record.ts';
import { listRecords, readRecord, UNCLAIMED, updateRecord } from './storage.ts';

export const EXAMPLE_DIRECTIVE =
  '{"version":1,"kind":"test","claim":"The tests pass","evidence":{"tool":"shell","command":"npm test"},"accept":[{"predicate":"exit_code","equals":0}],"blocking":"completion"}';

const MOST_IN_STATUS = 10;

/** Which conversations a command is about. */
export interface ConversationChoice extends Partial<ConversationRef> {
  /** The key of the conversation for which the command runs, if one is going on. */
  current: string | undefined;
}

export function promiseContextOf({ root, store, trees }: Pick<PromiseContext, 'root' | 'store' | 'trees'>): PromiseContext {
  return { root, store, trees, mask: maskingIn(root), obligationMode: async () => (await hookSettings(root)).mode };
}

/** The current one first, and then the latest. */
export async function findConversations(context: PromiseContext, choice: ConversationChoice): Promise<ConversationRef[]> {
  await importReport(context);
  const rank = (ref: ConversationRef): number => (keyOf(ref) === choice.current ? 0 : 1);
  return listRecords(context.store, choice).toSorted((a, b) => rank(a) - rank(b));
}

interface Promised {
  id: string;
  claim: string;
  blocking: string;
  state: 'open' | 'cleared' | 'deferred';
}

/** Takes a directive, as JSON text. Undefined where promises are not tracked. */
export async function makePromise(
  context: PromiseContext,
  choice: ConversationChoice,
  json: string,
): Promise<Promised | undefined> {
  if ((await context.obligationMode()) === 'off') return undefined;
  const ref = await whoPromises(context, choice);
  const hearing = { ...(await hearingAt(context, Date.now())), timely: true };
  const taken = updateRecord(context.store, ref, (record) => {
    record.lastSeen = hearing.now;
    return promise(record, json, hearing);
  });
  if ('problem' in taken)
    throw new GuardError(
      'invalid-directive',
      `The directive was not accepted. ${taken.problem}`,
      `Mend it, and promise again. For example: ${EXAMPLE_DIRECTIVE}`,
    );
  const { id, directive, cleared, deferred } = taken.obligation;
  return {
    id,
    claim: directive.claim,
    blocking: directive.blocking,
    state: deferred ? 'deferred' : cleared ? 'cleared' : 'open',
  };
}

async function whoPromises(context: PromiseContext, choice: ConversationChoice): Promise<ConversationRef> {
  const { host, conversationId, current } = choice;
  const [likeliest] = await findConversations(context, choice);
  // With none named and none going on, the latest conversation is over, and is not the one that promises.
  if (likeliest && (host ?? conversationId ?? current)) return likeliest;
  return host && conversationId ? { host, conversationId } : UNCLAIMED;
}

/** Puts off a promised check. The receipt then names it, and is conditional at best. */
export async function deferPromise(
  context: PromiseContext,
  choice: ConversationChoice,
  id: string,
  reason: string,
): Promise<{ id: string; state: 'deferred'; claim: string; reason: string }> {
  const { store, mask } = context;
  const candidates = await findConversations(context, choice);
  const holder = candidates.find((ref) => readRecord(store, ref)?.obligations.some((each) => each.id === id));
  if (!holder) throw new GuardError('unknown-obligation', `Nobody has promised ${id}.`, '`oguard receipt` lists the promises.');
  return updateRecord(store, holder, (record) => {
    const obligation = record.obligations.find((each) => each.id === id)!;
    defer(record, obligation, mask(reason), Date.now());
    return { id, state: 'deferred', claim: obligation.directive.claim, reason: obligation.deferred!.reason };
  });
}

/** The receipt of the likeliest conversation that the choice allows. With no conversation there is no `record`. */
export async function readReceipt(
  context: PromiseContext,
  choice: ConversationChoice,
): Promise<PromisesView & { record: PromiseRecord | undefined }> {
  const [chosen] = await findConversations(context, choice);
  const record = chosen && readRecord(context.store, chosen);
  return { ...(await viewOfPromises(context, record)), record };
}

export interface ConversationStatus extends PromisesView {
  host: string;
  id: string;
  record: PromiseRecord;
}

/** The current conversation, and then the latest. One that cannot be read gives a problem instead. */
export async function latestConversations(
  context: PromiseContext,
  current: string | undefined,
): Promise<{ conversations: ConversationStatus[]; problems: string[] }> {
  const conversations: ConversationStatus[] = [];
  const problems: string[] = [];
  for (const ref of (await findConversations(context, { current })).slice(0, MOST_IN_STATUS)) {
    try {
      const record = readRecord(context.store, ref)!;
      conversations.push({ host: ref.host, id: ref.conversationId, record, ...(await viewOfPromises(context, record)) });
    } catch (error) {
      if (!(error instanceof GuardError)) throw error;
      problems.push(error.message);
    }
  }
  return { conversations, problems };
}
