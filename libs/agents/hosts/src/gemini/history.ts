// Finds and reads Gemini CLI's transcripts.
import { join } from 'node:path';
import { worktreeAround } from '@oguard/git';
import type { History } from '@oguard/model';
import { namesIn, readText } from '@oguard/os';
import { objectsAt, optionalText, type Fields } from '../protocol/fields.ts';
import { filesIn, latestRecords, openingRecord } from '../protocol/history-files.ts';
import { geminiHome } from './files.ts';

/** Gemini's content is a text, or parts of which some are the model's thoughts. */
export const textOfParts = (holder: Fields, name: string): string =>
  optionalText(holder, name) ??
  objectsAt(holder, name)
    .flatMap((part) => (part.thought ? [] : (optionalText(part, 'text') ?? [])))
    .join('');

export const geminiHistory: History = {
  find: (root) =>
    namesIn(join(geminiHome(), 'tmp')).flatMap((name) => {
      const folder = join(geminiHome(), 'tmp', name);
      const project = readText(join(folder, '.project_root'))?.trim();
      if (!project || worktreeAround(project) !== root) return [];
      return filesIn(join(folder, 'chats')).flatMap((path) => {
        const { sessionId, kind } = openingRecord(path, (record) => 'sessionId' in record) ?? {};
        return typeof sessionId === 'string' && kind !== 'subagent' ? [{ path, conversationId: sessionId }] : [];
      });
    }),
  // A message is written again whenever one of its tool calls gets further, and only its first copy has none.
  read: (record) =>
    record.type === 'gemini' && objectsAt(record, 'toolCalls').length === 0
      ? { text: textOfParts(record, 'content') || undefined, who: { model: optionalText(record, 'model') } }
      : {},
};

/** A stop's payload has all that the agent said since the prompt, and only the transcript shows where the last message begins. */
export function lastMessage(allSaid: string, path: string | undefined): string {
  for (const record of latestRecords(path)) {
    if (record.type !== 'gemini') continue;
    const text = textOfParts(record, 'content').trim();
    return allSaid.trimEnd().endsWith(text) ? text : allSaid;
  }
  return allSaid;
}
