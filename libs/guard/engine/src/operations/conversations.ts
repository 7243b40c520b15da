// Reads the agents' conversations and their promises, for `receipt`, `status` and the page.
import { currentConversation } from '@oguard/contract';
import type { LedgerEntry, Receipt, TreeId } from '@oguard/model';
import { circumstancesOf, importReport, Ledgers, receiptOf, stateOf } from '@oguard/promises';
import { GuardError } from '@oguard/util';
import type { Repository } from '../repository.ts';

/** Narrows which conversation is meant. `session` is the host's id for it. */
export interface Choice {
  host?: string;
  session?: string;
}

/** The conversations that the choice allows, likeliest first. */
export async function conversationsFor({ store, trees }: Repository, choice: Choice): Promise<Required<Choice>[]> {
  const ledgers = new Ledgers(store);
  await importReport(ledgers, trees);
  const current = currentConversation(store)?.key;
  const isCurrent = ({ host, session }: Choice): number => Number(`${host}:${session}` === current);
  return ledgers.find(choice).toSorted((a, b) => isCurrent(b) - isCurrent(a));
}

const time = (at: number): string => new Date(at).toISOString();

export interface PromisesView {
  receipt: Receipt;
  obligations: { claim: string; state: string; source: string; id: string }[];
  diagnostics: { code: string; message: string; count: number; active: boolean; first_seen: string; last_seen: string }[];
}

export async function promisesOf(
  { store, trees }: Repository,
  entry: LedgerEntry | undefined,
  current = (): TreeId => trees.worktree(),
): Promise<PromisesView> {
  const circumstances = await circumstancesOf(new Ledgers(store), trees, entry, current);
  return {
    receipt: receiptOf(entry, circumstances),
    obligations: (entry?.obligations ?? []).map((obligation) => {
      const {
        id,
        source,
        directive: { claim, kind, blocking, confidence },
        deferred,
      } = obligation;
      return {
        claim,
        state: stateOf(obligation, circumstances.isOutdated),
        kind,
        source,
        blocking,
        confidence,
        reason: deferred?.reason,
        id,
      };
    }),
    diagnostics: (entry?.diagnostics ?? []).map(({ code, message, subject, count, firstSeen, lastSeen, resolved }) => ({
      code,
      message,
      obligation: subject,
      count,
      active: !resolved,
      first_seen: time(firstSeen),
      last_seen: time(lastSeen),
      resolved: resolved && { at: time(resolved.at), summary: resolved.summary },
    })),
  };
}

const MOST_CONVERSATIONS = 10;

export interface ConversationStatus extends PromisesView {
  host: string;
  id: string;
  entry: LedgerEntry;
}

/** The latest conversations, likeliest first. One that cannot be read gives a problem instead. */
export async function latestConversations(
  repository: Repository,
): Promise<{ conversations: ConversationStatus[]; problems: string[] }> {
  const conversations: ConversationStatus[] = [];
  const problems: string[] = [];
  for (const { host, session } of (await conversationsFor(repository, {})).slice(0, MOST_CONVERSATIONS)) {
    try {
      const entry = new Ledgers(repository.store).get(host, session)!;
      conversations.push({ host, id: session, entry, ...(await promisesOf(repository, entry)) });
    } catch (error) {
      if (!(error instanceof GuardError)) throw error;
      problems.push(error.message);
    }
  }
  return { conversations, problems };
}

/** The receipt of the likeliest conversation that the choice allows. With no conversation there is no `entry`. */
export async function readReceipt(
  repository: Repository,
  choice: Choice,
): Promise<PromisesView & { entry: LedgerEntry | undefined }> {
  const [chosen] = await conversationsFor(repository, choice);
  const entry = chosen && new Ledgers(repository.store).get(chosen.host, chosen.session);
  return { ...(await promisesOf(repository, entry)), entry };
}
