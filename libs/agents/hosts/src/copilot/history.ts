// Finds and reads Copilot CLI's transcripts.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { worktreeAround } from '@oguard/git';
import type { History } from '@oguard/model';
import { namesIn } from '@oguard/os';
import { objectAt, optionalText, type Fields } from '../protocol/fields.ts';
import { latestRecords, openingRecord } from '../protocol/history-files.ts';
import { conversationsFolder, transcriptOf } from './files.ts';

const LONGEST_WAIT_MS = 1000;
/** A stop's record and its payload are stamped one after the other. */
const STAMP_GAP_MS = 50;

const isSubagents = (record: Fields): boolean => Boolean(record.agentId ?? objectAt(record, 'data').parentToolCallId);

/** What the agent showed to the user. In autopilot, its last word is the summary of its task. */
function shownText(record: Fields): string | undefined {
  if (isSubagents(record)) return undefined;
  const field = { 'assistant.message': 'content', 'session.task_complete': 'summary' }[String(record.type)];
  return field && (optionalText(objectAt(record, 'data'), field) || undefined);
}

export const copilotHistory: History = {
  find: (root) =>
    namesIn(conversationsFolder()).flatMap((conversationId) => {
      const path = transcriptOf(conversationId);
      const start = existsSync(path) ? openingRecord(path, ({ type }) => type === 'session.start') : undefined;
      const cwd = optionalText(objectAt(objectAt(start ?? {}, 'data'), 'context'), 'cwd');
      return cwd !== undefined && worktreeAround(cwd) === root ? [{ path, conversationId }] : [];
    }),
  read(record) {
    if (isSubagents(record)) return {};
    const data = objectAt(record, 'data');
    const effort = optionalText(data, 'reasoningEffort');
    if (record.type === 'session.start') return { who: { model: optionalText(data, 'selectedModel'), effort } };
    if (record.type === 'session.model_change')
      return { who: { model: optionalText(data, 'newModel'), effort: effort ?? 'unknown' } };
    const text = shownText(record);
    return record.type === 'assistant.message' ? { text, who: { model: optionalText(data, 'model') } } : { text };
  },
};

function hasStopAt(path: string, time: number): boolean {
  for (const record of latestRecords(path)) {
    if (Date.parse(String(record.timestamp)) < time - STAMP_GAP_MS) break;
    if (record.type === 'hook.start' && objectAt(record, 'data').hookType === 'agentStop' && !isSubagents(record)) return true;
  }
  return false;
}

/** Copilot writes its transcript about 100 ms late. False if the stop has not reached it in time. */
function waitForStop(path: string, time: number): boolean {
  // Without that file, no running Copilot writes here.
  if (Number.isNaN(time) || !existsSync(join(dirname(path), 'workspace.yaml'))) return true;
  for (const deadline = performance.now() + LONGEST_WAIT_MS; !hasStopAt(path, time);) {
    if (performance.now() > deadline) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
  return true;
}

/** Gives the message with which the agent stopped at `time`, which no payload has. It waits at most once. */
export function lateMessage(path: string, time: number): () => string {
  let message: string | undefined;
  return () => (message ??= lastMessage(path, time));
}

/** It is empty if that is not known. */
function lastMessage(path: string, time: number): string {
  if (!waitForStop(path, time)) return '';
  for (const record of latestRecords(path)) {
    const text = shownText(record);
    if (text !== undefined) return text;
    if (!isSubagents(record) && /^(user|assistant)\.message$/.test(String(record.type))) break;
  }
  return '';
}
