// Reads Copilot CLI's payloads. They are in camelCase, or in snake_case for a hook that is registered under Claude's names.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { worktreeAround } from '@oguard/git';
import type { HookEvent, Reply } from '@oguard/model';
import { namesIn, parseJson } from '@oguard/os';
import { renderReply } from '../protocol/claude-format.ts';
import { objectAt, optionalText, textAt, textsIn, unknownEvent, type Fields } from '../protocol/fields.ts';
import { isOwnPrompt, promptToGoOn } from '../protocol/held-stop.ts';
import { conversationsFolder, projectHooks, settingsFiles, transcriptOf, userHooks } from './files.ts';
import { lateMessage } from './history.ts';
import { resultOf, toolOf } from './tools.ts';

/**
 * A payload in camelCase does not name its event. The first row whose fields it has tells. A tool's rows come first, so that a
 * field which a later version adds cannot switch the gate off.
 */
const EVENT_BY_FIELDS: [fields: string[], event: string][] = [
  [['toolResult'], 'PostToolUse'],
  [['toolName', 'error'], 'PostToolUseFailure'],
  [['toolArgs'], 'PreToolUse'],
  [['toolInput'], 'PermissionRequest'],
  [['toolName'], 'PreToolUse'],
  [['agentName'], 'SubagentStop'],
  [['stopReason'], 'Stop'],
  [['transformedPrompt'], 'UserPromptTransformed'],
  [['prompt'], 'UserPromptSubmit'],
  [['trigger'], 'PreCompact'],
  [['errorContext'], 'ErrorOccurred'],
  [['source'], 'SessionStart'],
  [['reason'], 'SessionEnd'],
  [['error'], 'ErrorOccurred'],
];

const OF_NO_CONCERN = /^(Subagent(Start|Stop)|ErrorOccurred|PreCompact|UserPromptTransformed|PermissionRequest|Notification)$/;

/** How autopilot drives the agent on. */
const AUTOPILOT = 'You have not yet marked the task as complete';

const eventOf = (payload: Fields): string | undefined =>
  optionalText(payload, 'hook_event_name') ??
  EVENT_BY_FIELDS.find(([fields]) => fields.every((field) => payload[field] !== undefined && payload[field] !== null))?.[1];

/** The name that a field has in this payload. */
const spelled = (payload: Fields, camel: string, snake: string): string => (snake in payload ? snake : camel);

/** Older versions send the arguments as JSON text, and a patch is text alone. */
function argumentsOf(payload: Fields): Fields {
  const field = spelled(payload, 'toolArgs', 'tool_input');
  const text = optionalText(payload, field);
  return text === undefined ? objectAt(payload, field) : objectAt({ value: parseJson(text) ?? { input: text } }, 'value');
}

/** A subagent's own subagent names only its parent, which is no conversation. */
const isSubagent = (id: string): boolean => existsSync(conversationsFolder()) && !existsSync(dirname(transcriptOf(id)));

export function parse(payload: Fields): HookEvent | undefined {
  const name = eventOf(payload);
  if (name === undefined) throw new Error('The payload has the fields of no known event');
  if (OF_NO_CONCERN.test(name)) return undefined;
  const optional = (camel: string, snake: string): string | undefined => optionalText(payload, spelled(payload, camel, snake));
  // A subagent's edits are the agent's work, and are judged at the agent's stop.
  const parent = optional('parentAgentId', 'parent_agent_id');
  if (parent !== undefined && name !== 'PreToolUse' && (!name.startsWith('PostToolUse') || isSubagent(parent))) return undefined;
  const conversationId = parent ?? optional('sessionId', 'session_id') ?? 'unknown';
  // Only a stop names it.
  const transcript =
    optional('transcriptPath', 'transcript_path') || [transcriptOf(conversationId)].find((path) => existsSync(path));
  // Its cloud agent runs the same hooks, and is given the job's prompt in a variable.
  const who = { surface: process.env.COPILOT_CLI && !process.env.COPILOT_AGENT_PROMPT ? 'cli' : undefined };
  const base = { conversationId, cwd: optionalText(payload, 'cwd') ?? process.cwd(), transcript, who };
  const toolName = (): string => textAt(payload, spelled(payload, 'toolName', 'tool_name'));
  switch (name) {
    case 'SessionStart':
      return { ...base, type: 'session.start', source: /^(startup|new)$/.test(String(payload.source)) ? 'new' : 'resume' };
    case 'UserPromptSubmit': {
      const text = textAt(payload, 'prompt');
      if (isOwnPrompt(text) || text.startsWith(AUTOPILOT)) return undefined;
      // Background work has ended, and may have changed the tree.
      if (text.trimStart().startsWith('<system_notification>'))
        return { ...base, type: 'tool.after', tool: { kind: 'background', name: 'task' } };
      // Only a Copilot that another one's agent started has this variable.
      return { ...base, type: 'prompt', text, sentBy: process.env.COPILOT_AGENT_SESSION_ID ? 'script' : undefined };
    }
    case 'PreToolUse': {
      const input = argumentsOf(payload);
      return { ...base, type: 'tool.before', tool: toolOf(toolName(), input), texts: textsIn(input) };
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return {
        ...base,
        type: 'tool.after',
        tool: toolOf(toolName(), argumentsOf(payload)),
        result: () => resultOf(toolName(), payload),
      };
    case 'Stop':
      return {
        ...base,
        type: 'stop',
        text: '',
        lateText: transcript ? lateMessage(transcript, new Date(payload.timestamp as string).getTime()) : undefined,
      };
    case 'SessionEnd':
      return { ...base, type: 'session.end' };
    default:
      throw unknownEvent(name);
  }
}

/** It never says `allow`, which would skip the user's own permission prompt. Only a line of progress reaches the user. */
export function render(reply: Reply, payload: Fields): object[] {
  const { gate, context, notice } = reply;
  const reason = eventOf(payload) === 'Stop' ? promptToGoOn(reply) : undefined;
  const answer = reason
    ? { decision: 'block', reason }
    : { permissionDecision: gate?.decision, permissionDecisionReason: gate?.reason, additionalContext: context };
  if (mayBeEditors(payload))
    return reason || gate || context || notice ? [{ ...answer, ...forEditor(reply, payload, reason) }] : [];
  return [...(notice ? [{ type: 'progress', message: notice }] : []), ...(reason || gate || context ? [answer] : [])];
}

/** VS Code runs the same files of hooks. It reads one object, in Claude's format but for a held stop. */
function forEditor(reply: Reply, payload: Fields, reason: string | undefined): object | undefined {
  if (reason === undefined) return renderReply(reply, payload);
  return { hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason }, systemMessage: reply.notice };
}

/** The CLI names its transcript only at a stop, beside the reason. */
const mayBeEditors = (payload: Fields): boolean =>
  payload.transcript_path !== undefined && !('stop_reason' in payload) && projectOf() === undefined;

export const projectOf = (): string | undefined => process.env.COPILOT_PROJECT_DIR || undefined;

/** Claude Code sends no time, and names its transcript at every event. Copilot in VS Code does too, in a folder of its own. */
export function isCopilots(payload: Fields): boolean {
  if (payload.timestamp === undefined || 'permission_mode' in payload) return false;
  return !mayBeEditors(payload) || /github\.copilot-chat/i.test(String(payload.transcript_path));
}

export function hookFiles(payload: Fields): string[] {
  const root = projectOf() ?? worktreeAround(optionalText(payload, 'cwd') ?? '.');
  const folders = [...(root ? [projectHooks(root)] : []), userHooks()];
  const files = folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
  return [...files.filter((file) => file.endsWith('.json')), ...settingsFiles(root)];
}
