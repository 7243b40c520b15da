// Reads Codex's payloads, and puts replies in a form that it heeds.
import { existsSync } from 'node:fs';
import { worktreeAround } from '@oguard/git';
import type { HookEvent, Reply, ToolResult, ToolUse } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { parseEvent, renderReply } from '../protocol/claude-format.ts';
import {
  blocksText,
  byExitCode,
  objectAt,
  objectsAt,
  optionalText,
  pathInPatch,
  textAt,
  type Fields,
} from '../protocol/fields.ts';
import { commandOfOther } from '../protocol/mcp-shells.ts';
import { commandRecord, turnContext } from './history.ts';

function toolOf(name: string, input: Fields): ToolUse {
  // A patch comes in `command` too, and is no shell text.
  if (name === 'apply_patch') return { kind: 'edit', name, path: pathInPatch(optionalText(input, 'command')) };
  if (name === 'write_stdin') return { kind: 'other', name, command: optionalText(input, 'chars') };
  if (name !== 'Bash')
    return {
      kind: /^(update_plan|view_image|web_search)$/.test(name) ? 'read' : 'other',
      name,
      command: commandOfOther(name, input),
    };
  return {
    kind: 'shell',
    name,
    command: Array.isArray(input.command) ? shellJoin(input.command.map(String)) : textAt(input, 'command'),
    // Every shell is reported as `Bash`.
    dialect: process.platform === 'win32' ? 'powershell' : undefined,
  };
}

function resultOf(payload: Fields): ToolResult {
  const text = optionalText(payload, 'tool_response');
  if (payload.tool_name === 'Bash') {
    const record = commandRecord(optionalText(payload, 'transcript_path'), optionalText(payload, 'tool_use_id')) ?? {};
    const output = optionalText(record, 'aggregated_output') || (text ?? '');
    return {
      ...byExitCode(record.exit_code, output),
      partial: /\d (tokens|chars|characters|bytes) (truncated|omitted)/.test(output),
    };
  }
  if (payload.tool_name === 'apply_patch')
    return { succeeded: text?.startsWith('Exit code: 0') || undefined, output: text ?? '' };
  const response = objectAt(payload, 'tool_response');
  return {
    succeeded: payload.tool_response === undefined ? undefined : response.isError !== true,
    output: text ?? blocksText(objectsAt(response, 'content')),
  };
}

/** Codex starts its hooks in the conversation's folder, while `cwd` follows the command's. */
export function projectOf(payload: Fields): string | undefined {
  const cwd = optionalText(payload, 'cwd') ?? '.';
  if (worktreeAround(cwd) === worktreeAround('.')) return undefined;
  // With `--ephemeral` there is no rollout.
  const recorded = optionalText(turnContext(optionalText(payload, 'transcript_path')) ?? {}, 'cwd');
  return recorded !== undefined && existsSync(recorded) ? recorded : process.cwd();
}

export function parse(payload: Fields): HookEvent | undefined {
  const event = parseEvent(payload, toolOf, resultOf);
  // The reason for a held stop comes back as a prompt.
  return event?.type === 'prompt' && event.text.trimStart().startsWith('<hook_prompt') ? undefined : event;
}

export const render = (reply: Reply, payload: Fields): object | undefined => renderReply(heededForm(reply, payload), payload);

function heededForm(reply: Reply, payload: Fields): Reply {
  const { gate, hold, context, notice } = reply;
  // Some versions take context beside a refusal for a failure of the hook, and run the command.
  if (gate && context) return { gate: { ...gate, reason: `${gate.reason}\n${context}` }, notice };
  // At a stop it ignores context, and only a block makes the turn go on.
  return payload.hook_event_name === 'Stop' && !hold ? { hold: context, notice } : reply;
}
