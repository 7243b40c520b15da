// Keeps the ledger up with the conversation: what the agent promises, and which results keep that.
import { maskingIn } from '@oguard/masking';
import type { HookEvent, LedgerEntry, ToolResult } from '@oguard/model';
import {
  callHistory,
  diagnose,
  hear,
  hearingAt,
  mayConcern,
  mayHoldPromise,
  noteWho,
  promisesIn,
  readOn,
  skipHistory,
  takeIn,
  UNCLAIMED,
  weigh,
} from '@oguard/promises';
import type { HookContext } from './context.ts';
import { settingsOf } from './watching.ts';

/** What one hook call reads of a history. The rest waits for the next, or for `oguard backfill`. */
const MOST_BYTES = 16 << 20;
const HEARTBEAT_MS = 60_000;

function tell(hook: HookContext, lines: string[]): void {
  if (lines.length > 0) hook.update(({ outbox }) => outbox.push({ context: `oguard: ${lines.slice(0, 3).join('\n')}` }));
}

function noteEvent(entry: LedgerEntry, { event, host, hostName }: HookContext, now: number): void {
  const { OGUARD_PROVIDER: provider, OGUARD_SURFACE: surface, OGUARD_MODEL: model, OGUARD_EFFORT: effort } = process.env;
  noteWho(entry.who, { ...event.who, provider: host.product ? hostName : event.who?.provider });
  noteWho((entry.overrides = {}), { provider, surface: surface?.toLowerCase(), model, effort });
  entry.seenFromStart ||= event.type === 'session.start' && event.source === 'new';
  entry.endedAt = event.type === 'session.end' ? now : undefined;
  if (event.type !== 'tool.after' || now - entry.lastSeen > HEARTBEAT_MS) entry.lastSeen = now;
}

/** Takes in the agent's visible text: the history's new records, and then what the event itself carries. */
export async function listen(hook: HookContext): Promise<void> {
  const { event, host, hostName, session, ledgers } = hook;
  const now = Date.now();
  const known = ledgers.get(hostName, session)?.cursor;
  // Promises from before the hooks were there may have been kept unseen. Only `backfill` takes those.
  const isLate = event.type === 'session.start' && event.source !== 'new' && known?.path !== event.transcript;
  const batch =
    host.history && event.transcript
      ? readOn(host.history, event.transcript, isLate ? skipHistory(event.transcript) : known, { bytes: MOST_BYTES })
      : undefined;
  const text = (event.type === 'text' || event.type === 'stop') && mayHoldPromise(event.text) ? event.text : undefined;
  const promises = text !== undefined || (batch !== undefined && promisesIn(batch));
  const hearing = promises && (await settingsOf(hook)).mode !== 'off' ? await hearingAt(hook.root, now) : undefined;

  const problems = ledgers.update(hostName, session, (entry) => {
    // Another hook may have read further meanwhile, and hearing a promise twice does no harm.
    const { cursor } = entry;
    const found = batch ? takeIn(entry, batch, hearing) : [];
    if (cursor?.offset !== known?.offset) entry.cursor = cursor;
    entry.diagnostics = entry.diagnostics.filter(({ code }) => code !== 'history.behind');
    if (batch?.last === false)
      diagnose(
        entry,
        'history.behind',
        'history',
        "The host's history file has not been read to its end. Run: oguard backfill",
        now,
      );
    noteEvent(entry, hook, now);
    adoptUnclaimed(hook, entry);
    return [...found, ...(text && hearing ? hear(entry, text, hearing) : [])];
  });
  tell(
    hook,
    problems.map((problem) => `Your oguard-evidence directive was not accepted, and promises nothing. ${problem}`),
  );
}

function adoptUnclaimed({ ledgers }: HookContext, entry: LedgerEntry): void {
  const waiting = ledgers.get(UNCLAIMED.host, UNCLAIMED.session);
  if (!waiting) return;
  const fresh = waiting.obligations.filter(({ id }) => !entry.obligations.some((own) => own.id === id));
  entry.obligations.push(...fresh.map((obligation) => ({ ...obligation, position: 0 })));
  entry.diagnostics.push(...waiting.diagnostics);
  ledgers.store.ledgers.remove(UNCLAIMED.host, UNCLAIMED.session);
}

/** `editedAt` is from before this call, and `edits` says whether the call changed the tree. */
export async function weighResult(
  hook: HookContext,
  { tool, call, result }: HookEvent<'tool.after'>,
  editedAt: number,
  edits: boolean,
): Promise<void> {
  const { hostName, session, ledgers, root } = hook;
  if (!result || !ledgers.get(hostName, session)?.obligations.some((each) => mayConcern(each, tool))) return;
  const now = Date.now();
  const { mask, commandsIn } =
    tool.kind === 'shell' ? await hearingAt(hook.root, now) : { mask: maskingIn(hook.root), commandsIn: () => [] };
  const [parsed, once] = [
    new Map<string, ReturnType<typeof commandsIn>>(),
    {} as { result?: ToolResult; history?: ReturnType<typeof callHistory> },
  ];
  const messages = ledgers.update(hostName, session, (entry) =>
    weigh(entry, {
      id: call,
      tool,
      result: () => (once.result ??= result()),
      history: () => (once.history ??= callHistory(root, hook.call)),
      editedAt,
      edits,
      tree: () => hook.tree(true).id,
      root,
      now,
      mask,
      commandsIn: (text) => parsed.get(text) ?? parsed.set(text, commandsIn(text)).get(text)!,
    }),
  );
  tell(hook, messages);
}
