// Making a promise, putting one off, and reading past ones from a host's history.
import { currentConversation, hookSettings, refuseEmpty } from '@oguard/contract';
import { maskingIn } from '@oguard/masking';
import type { History } from '@oguard/model';
import { backfill, defer, hearingAt, Ledgers, promise, UNCLAIMED } from '@oguard/promises';
import { GuardError } from '@oguard/util';
import type { Repository } from '../repository.ts';
import { conversationsFor, type Choice } from './conversations.ts';

export const EXAMPLE_DIRECTIVE =
  '{"version":1,"kind":"test","claim":"The tests pass","evidence":{"tool":"shell","command":"npm test"},"accept":[{"predicate":"exit_code","equals":0}],"blocking":"completion"}';

interface Promised {
  id: string;
  claim: string;
  blocking: string;
  state: 'open' | 'cleared' | 'deferred';
}

/** Takes a directive, as JSON text. Undefined where promises are not tracked. */
export async function makePromise(repository: Repository, json: string, choice: Choice): Promise<Promised | undefined> {
  const { root, store } = repository;
  if ((await hookSettings(root)).mode === 'off') return undefined;
  const { host, session } = await promisingConversation(repository, choice);
  const hearing = { ...(await hearingAt(root, Date.now())), timely: true };
  const taken = new Ledgers(store).update(host, session, (entry) => {
    entry.lastSeen = hearing.now;
    return promise(entry, json, hearing);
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

async function promisingConversation(repository: Repository, choice: Choice): Promise<Required<Choice>> {
  const { host, session } = choice;
  const [likeliest] = await conversationsFor(repository, choice);
  // A conversation that is over gets the promise only if it is asked for.
  if (likeliest && (host ?? session ?? currentConversation(repository.store))) return likeliest;
  return host && session ? { host, session } : UNCLAIMED;
}

/** Puts off a promised check. The receipt then names it, and is conditional at best. */
export async function deferPromise(
  repository: Repository,
  id: string,
  request: Choice & { reason: string },
): Promise<{ id: string; state: 'deferred'; claim: string; reason: string }> {
  refuseEmpty(request);
  const ledgers = new Ledgers(repository.store);
  const holder = (await conversationsFor(repository, request)).find(({ host, session }) =>
    ledgers.get(host, session)?.obligations.some((each) => each.id === id),
  );
  if (!holder) throw new GuardError('unknown-obligation', `Nobody has promised ${id}.`, '`oguard receipt` lists the promises.');
  const { directive, deferred } = ledgers.update(holder.host, holder.session, (entry) => {
    const obligation = entry.obligations.find((each) => each.id === id)!;
    defer(entry, obligation, maskingIn(repository.root)(request.reason), Date.now());
    return obligation;
  });
  return { id, state: 'deferred', claim: directive.claim, reason: deferred!.reason };
}

interface Backfilled {
  mode: 'recent' | 'full' | 'live';
  messages: number;
  conversations: Awaited<ReturnType<typeof backfill>>;
}

/** Reads promises from these hosts' histories. `depth` is a number of recent messages, all of them, or what is new. */
export async function backfillPromises(
  { root, store }: Repository,
  histories: [host: string, History][],
  depth: number | 'full' | 'live',
): Promise<Backfilled> {
  if ((await hookSettings(root)).mode === 'off')
    throw new GuardError('obligations-off', 'Promises are not tracked here.', 'Set obligations.mode to report or enforce.');
  const conversations = await backfill(new Ledgers(store), root, histories, depth);
  const messages = conversations.reduce((sum, each) => sum + each.messages, 0);
  return { mode: typeof depth === 'number' ? 'recent' : depth, messages, conversations };
}
