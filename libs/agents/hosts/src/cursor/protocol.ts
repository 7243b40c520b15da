// Reads Cursor's payloads, and puts replies in its form.
import { dirname, resolve } from 'node:path';
import type { HookEvent, Reply, ToolResult, Who } from '@oguard/model';
import { pathWithin } from '@oguard/os';
import {
  blocksText,
  objectAt,
  objectsAt,
  optionalText,
  textAt,
  textsAt,
  textsIn,
  unknownEvent,
  type Fields,
} from '../protocol/fields.ts';
import { isOwnPrompt, promptToGoOn } from '../protocol/held-stop.ts';
import { latestRecords } from '../protocol/history-files.ts';
import { ranIn } from '../protocol/working-folder.ts';
import { projectHooks, userHooks } from './files.ts';
import { decodedAt, resultOf, toolOf } from './tools.ts';

const OF_NO_CONCERN =
  /^(subagent(Start|Stop)|beforeReadFile|beforeTabFileRead|afterTabFileEdit|afterAgentThought|preCompact|workspaceOpen)$/;

/** Cursor's name for the event. A hook in Claude Code's settings is registered under Claude's. */
function eventOf(payload: Fields): string {
  const name = optionalText(payload, 'hook_event_name') ?? '';
  if (name === 'UserPromptSubmit') return 'beforeSubmitPrompt';
  const isClaudes = /^((Pre|Post)ToolUse(Failure)?|Session(Start|End)|(Subagent)?Stop|PreCompact)$/.test(name);
  return isClaudes ? name[0]!.toLowerCase() + name.slice(1) : name;
}

const rootsOf = (payload: Fields): string[] => {
  const roots = textsAt(payload, 'workspace_roots');
  return roots.length > 0 ? roots : [process.env.CURSOR_PROJECT_DIR || []].flat();
};

/** Where a tool works, if the payload tells. Its `cwd` may be empty, and a user's hook does not start in the project. */
function folderOf(payload: Fields): string | undefined {
  const input = decodedAt(payload, 'tool_input');
  const folders = [payload.cwd, input.cwd, input.working_directory].filter((folder) => typeof folder === 'string' && folder);
  return folders.length > 0 ? resolve(rootsOf(payload)[0] ?? '.', ...(folders as string[])) : undefined;
}

/** Of a workspace's roots, the one in which the event happens. */
export function projectOf(payload: Fields): string | undefined {
  const roots = rootsOf(payload);
  if (roots.length < 2) return roots[0];
  const file = optionalText(decodedAt(payload, 'tool_input'), 'file_path') ?? optionalText(payload, 'file_path');
  const folder = file ? dirname(resolve(folderOf(payload) ?? roots[0]!, file)) : folderOf(payload);
  const around = roots.filter((root) => folder !== undefined && pathWithin(root, folder) !== undefined);
  return around.toSorted((a, b) => b.length - a.length)[0] ?? roots[0];
}

function whoOf(payload: Fields): Who {
  const effort = objectsAt(payload, 'model_params').find(({ id }) => id === 'effort');
  const model = optionalText(payload, 'model_id') ?? optionalText(payload, 'model');
  return { model: model === 'default' ? undefined : model, effort: effort && optionalText(effort, 'value') };
}

/** Cursor does not document its transcripts, so anything else than the expected record gives no message. */
function lastMessage(path: string | undefined): string {
  for (const record of latestRecords(path))
    if (record.role !== undefined)
      return record.role === 'assistant' ? blocksText(objectsAt(objectAt(record, 'message'), 'content')) : '';
  return '';
}

export function parse(payload: Fields): HookEvent | undefined {
  const name = eventOf(payload) || textAt(payload, 'hook_event_name');
  if (OF_NO_CONCERN.test(name)) return undefined;
  const home = projectOf(payload) ?? folderOf(payload) ?? process.cwd();
  const base = {
    conversationId: optionalText(payload, 'conversation_id') || optionalText(payload, 'session_id') || 'unknown',
    cwd: folderOf(payload) ?? home,
    who: whoOf(payload),
  };
  const call = optionalText(payload, 'tool_use_id');
  const turn = optionalText(payload, 'generation_id') ?? '';
  switch (name) {
    case 'sessionStart':
      return { ...base, type: 'session.start', source: 'new' };
    case 'beforeSubmitPrompt': {
      const text = textAt(payload, 'prompt');
      return isOwnPrompt(text) ? undefined : { ...base, type: 'prompt', text, takesNoContext: true };
    }
    case 'afterAgentResponse':
      return { ...base, type: 'text', text: textAt(payload, 'text'), turn };
    case 'preToolUse':
    case 'beforeShellExecution':
    case 'beforeMCPExecution':
      return {
        ...base,
        type: 'tool.before',
        tool: toolOf(name, payload, rootsOf(payload)),
        call,
        texts: textsIn(decodedAt(payload, 'tool_input')),
      };
    case 'postToolUse':
    case 'postToolUseFailure':
    case 'afterShellExecution':
    case 'afterMCPExecution':
    case 'afterFileEdit': {
      if (payload.failure_type === 'permission_denied') return undefined;
      const tool = ranIn(base.cwd, home, toolOf(name, payload, rootsOf(payload)));
      const takesNoContext = name !== 'postToolUse';
      const result = (): ToolResult => resultOf(name, payload, tool);
      return { ...base, type: 'tool.after', tool, call, result, takesNoContext, mayBeSubagents: true };
    }
    case 'stop':
      // An agent that the user halted, or whose model failed, must not be driven on.
      if (payload.status === 'aborted' || payload.status === 'error') return undefined;
      if ((payload.status ?? 'completed') !== 'completed') throw new Error("The stop's status is not known");
      return {
        ...base,
        type: 'stop',
        text: lastMessage(optionalText(payload, 'transcript_path')),
        turn,
        otherProjects: rootsOf(payload).slice(1),
      };
    case 'sessionEnd':
      return { ...base, type: 'session.end' };
    default:
      throw unknownEvent(name);
  }
}

/** It never says `allow`, so the user's own rules decide. A reply before a tool that is no valid decision would block it. */
export function render(reply: Reply, payload: Fields): object | undefined {
  const event = eventOf(payload);
  const { gate, context, notice } = reply;
  if (/^(preToolUse|before\w+Execution)$/.test(event))
    return gate && { permission: gate.decision, user_message: gate.reason, agent_message: gate.reason };
  if (event === 'beforeSubmitPrompt') return notice ? { continue: true, user_message: notice } : undefined;
  const forAgent = event === 'stop' ? { followup_message: promptToGoOn(reply) } : { additional_context: context };
  return Object.values(forAgent)[0] || notice ? { ...forAgent, user_message: notice } : undefined;
}

export const isCursors = (payload: Fields): boolean => 'cursor_version' in payload || 'workspace_roots' in payload;

export const hookFiles = (payload: Fields): string[] => [...rootsOf(payload).map(projectHooks), userHooks()];
