// Finds and reads Codex's transcripts, which it calls rollouts.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { worktreeAround } from '@oguard/git';
import type { History } from '@oguard/model';
import { linesFrom, parseJson, pathWithin } from '@oguard/os';
import { blocksText, objectAt, objectsAt, optionalText, surfaceOf, type Fields } from '../protocol/fields.ts';
import { filesIn, openingRecord } from '../protocol/history-files.ts';

const SEARCHED_TAIL = 8 << 20;

/** A hook is not told a command's exit status, but the rollout has it by then. */
export function commandRecord(path: string | undefined, call: string | undefined): Fields | undefined {
  const size = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined || call === undefined) return undefined;
  let found: Fields | undefined;
  for (const { text } of linesFrom(path!, Math.max(0, size - SEARCHED_TAIL))) {
    const record = (text?.includes(JSON.stringify(call)) ? (parseJson(text) ?? {}) : {}) as Fields;
    const payload = objectAt(record, 'payload');
    const item = objectAt(payload, 'item');
    if (record.type === 'event_msg' && payload.type === 'item_completed' && item.type === 'CommandExecution' && item.id === call)
      found = item;
  }
  return found;
}

/** The folder, the sandbox and the other settings of the latest turn. */
export function turnContext(path: string | undefined): Fields | undefined {
  const size = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) return undefined;
  const lastFrom = (offset: number): Fields | undefined => {
    let found: Fields | undefined;
    for (const { text } of linesFrom(path!, offset)) {
      const record = (text?.includes('"turn_context"') ? (parseJson(text) ?? {}) : {}) as Fields;
      if (record.type === 'turn_context') found = objectAt(record, 'payload');
    }
    return found;
  };
  return (size > SEARCHED_TAIL ? lastFrom(size - SEARCHED_TAIL) : undefined) ?? lastFrom(0);
}

const rollouts = (): string[] => filesIn(join(process.env.CODEX_HOME ?? join(homedir(), '.codex'), 'sessions'), true);

/** For a caller that is not given the file. */
export const rolloutOf = (conversationId: string): string | undefined =>
  rollouts().find((path) => path.endsWith(`-${conversationId}.jsonl`));

export const codexHistory: History = {
  find: (root) =>
    rollouts().flatMap((path) => {
      const meta = objectAt(openingRecord(path, ({ type }) => type === 'session_meta') ?? {}, 'payload');
      const cwd = optionalText(meta, 'cwd') ?? '/';
      const conversationId = optionalText(meta, 'id') ?? optionalText(meta, 'session_id');
      return conversationId !== undefined && pathWithin(root, cwd) !== undefined && worktreeAround(cwd) === root
        ? [{ path, conversationId }]
        : [];
    }),
  read(record) {
    const payload = objectAt(record, 'payload');
    // Its `source` says `vscode` for the terminal and the desktop app alike.
    if (record.type === 'session_meta')
      return {
        who: {
          surface: surfaceOf(
            optionalText(payload, 'originator'),
            /^codex(-tui|_exec|_cli_rs)$/,
            /^(Codex Desktop|codex_work_desktop)$/,
          ),
        },
      };
    if (record.type === 'turn_context')
      return { who: { model: optionalText(payload, 'model'), effort: optionalText(payload, 'effort') ?? 'unknown' } };
    const item = objectAt(payload, 'item');
    if (record.type === 'event_msg') return item.type === 'CommandExecution' ? { calls: [String(item.id)] } : {};
    if (record.type !== 'response_item') return {};
    if (/^(function|custom_tool)_call$/.test(String(payload.type))) return { calls: [String(payload.call_id)] };
    // Each message is repeated as an event, and this copy is the one that is taken.
    return payload.type === 'message' && payload.role === 'assistant'
      ? { text: blocksText(objectsAt(payload, 'content'), 'output_text') || undefined }
      : {};
  },
};
