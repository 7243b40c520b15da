import { Option, type Command } from 'commander';
import { currentConversation } from '@oguard/contract';
import type { Repository } from '@oguard/engine';
import { HOSTS, whoLine, whoOf } from '@oguard/hosts';
import type { LedgerEntry, Receipt, TreeId } from '@oguard/model';
import { circumstancesOf, importReport, Ledgers, receiptOf, stateOf } from '@oguard/promises';
import { GuardError } from '@oguard/util';

export interface Choice {
  host?: string;
  session?: string;
}

export const withChoiceFlags = (command: Command): Command =>
  command
    .addOption(
      new Option('--host <host>', "this host's latest conversation (default: the current one)").choices([...HOSTS.keys()]),
    )
    .option('--session <id>', "the host's id for a conversation");

/** The conversations that flags allow, likeliest first. */
export async function conversationsFor({ store, trees }: Repository, choice: Choice): Promise<Required<Choice>[]> {
  const ledgers = new Ledgers(store);
  await importReport(ledgers, trees);
  const current = currentConversation(store)?.key;
  const isCurrent = ({ host, session }: Choice): number => Number(`${host}:${session}` === current);
  return ledgers.find(choice).toSorted((a, b) => isCurrent(b) - isCurrent(a));
}

const time = (at: number): string => new Date(at).toISOString();

export interface LedgerView {
  receipt: Receipt;
  obligations: { claim: string; state: string; source: string; id: string }[];
  diagnostics: { code: string; message: string; count: number; active: boolean; first_seen: string; last_seen: string }[];
}

export async function viewOf(
  { store, trees }: Repository,
  entry: LedgerEntry | undefined,
  current = (): TreeId => trees.worktree(),
): Promise<LedgerView> {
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

const SHOWN = 10;

/** For `status`: the latest conversations, and the first with all its promises and diagnostics. */
export async function conversationsView(
  repository: Repository,
): Promise<{ documents: object[]; lines: string[]; problems: string[] }> {
  const view = { documents: [] as object[], lines: [] as string[], problems: [] as string[] };
  for (const { host, session } of (await conversationsFor(repository, {})).slice(0, SHOWN)) {
    try {
      const entry = new Ledgers(repository.store).get(host, session)!;
      const { receipt, ...details } = await viewOf(repository, entry);
      const { status, coverage, blockers } = receipt;
      view.documents.push({
        ...whoOf(entry),
        status,
        coverage,
        blockers: blockers.length,
        last_seen: time(entry.lastSeen),
        host,
        id: session,
        ...(view.lines.length === 0 ? details : {}),
      });
      view.lines.push(
        `${whoLine(entry)}: promises ${status}, last seen ${time(entry.lastSeen).slice(0, 16).replace('T', ' ')} UTC (${session})`,
      );
    } catch (error) {
      if (!(error instanceof GuardError)) throw error;
      view.problems.push(error.message);
    }
  }
  return view;
}
