// Holds a finished tool call against a conversation's promises.
import { callHistory } from '@oguard/conversation';
import type { HookEvent, ToolResult, TreeId } from '@oguard/model';
import { memoize } from '@oguard/util';
import type { PromiseContext } from '../context.ts';
import type { ConversationRef } from '../record.ts';
import { readRecord, updateRecord } from '../storage.ts';
import type { Shell } from './commands.ts';
import { mayConcern } from './quick-match.ts';

interface FinishedCall extends Pick<HookEvent<'tool.after'>, 'tool' | 'call' | 'result'> {
  /** Its name in the hooks' log. */
  loggedAs: string | undefined;
  /** When the conversation last edited by another call, and whether this one did. */
  editedAt: number;
  edits: boolean;
  tree(this: void): TreeId;
}

/** Returns what the agent must be told of a run that did not count. Most calls concern no promise, and load nothing. */
export async function weighResult(context: PromiseContext, ref: ConversationRef, finished: FinishedCall): Promise<string[]> {
  const { store, root } = context;
  const { tool, call, result: readResult, loggedAs, editedAt, edits, tree } = finished;
  if (!readResult || !readRecord(store, ref)?.obligations.some((each) => mayConcern(each, tool))) return [];
  const now = Date.now();
  const { weigh } = await import('./evidence.ts');
  const commandsIn: Shell = tool.kind === 'shell' ? memoize((await import('@oguard/shell')).commandsIn) : () => [];
  let result: ToolResult | undefined;
  let history: ReturnType<typeof callHistory> | undefined;
  return updateRecord(store, ref, (record) =>
    weigh(record, {
      id: call,
      tool,
      result: () => (result ??= readResult()),
      history: () => (history ??= callHistory(root, loggedAs)),
      editedAt,
      edits,
      tree,
      root,
      now,
      mask: context.mask,
      commandsIn,
    }),
  );
}
