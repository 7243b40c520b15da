// Reads Claude Code's payloads: its tools and their results.
import type { HookEvent, ToolResult, ToolUse } from '@oguard/model';
import { parseEvent } from '../protocol/claude-format.ts';
import { blocksText, byExitCode, objectAt, objectsAt, optionalText, textAt, type Fields } from '../protocol/fields.ts';
import { commandOfOther } from '../protocol/mcp-shells.ts';
import { enclosingWorktree } from './enclosing-worktree.ts';
import { claudeSurface } from './history.ts';

function toolOf(name: string, input: Fields): ToolUse {
  if (name === 'Bash' || name === 'PowerShell')
    return {
      kind: 'shell',
      name,
      command: textAt(input, 'command'),
      background: input.run_in_background === true,
      dialect: name === 'PowerShell' ? 'powershell' : undefined,
    };
  // It runs a command in the background, unless it listens to a WebSocket.
  if (name === 'Monitor' && typeof input.command === 'string')
    return { kind: 'shell', name, command: input.command, background: true };
  if (/^(Write|Edit|MultiEdit|NotebookEdit)$/.test(name))
    return { kind: 'edit', name, path: optionalText(input, 'file_path') ?? optionalText(input, 'notebook_path') };
  return {
    kind: /^(Read|Glob|Grep|LS|LSP|Web(Fetch|Search)|TodoWrite|ToolSearch)$/.test(name) ? 'read' : 'other',
    name,
    path: optionalText(input, 'file_path'),
    command: commandOfOther(name, input),
  };
}

/** With any of these, a command was reported as a success though it did not exit with 0, or has not exited. */
const NOT_AN_EXIT = ['interrupted', 'backgroundTaskId', 'timedOutAfterMs', 'returnCodeInterpretation', 'exitMeaning'];

function resultOf(payload: Fields): ToolResult {
  const isShell = payload.tool_name === 'Bash' || payload.tool_name === 'PowerShell';
  if (payload.hook_event_name === 'PostToolUseFailure') {
    const output = optionalText(payload, 'error') ?? '';
    const code = /^Exit code (\d+)/.exec(output)?.[1];
    return isShell
      ? byExitCode(code && !payload.is_interrupt ? Number(code) : undefined, output.replace(/^.*\n?/, ''))
      : { succeeded: false, output };
  }
  const response = objectAt(payload, 'tool_response');
  if (!isShell) {
    const blocks = Array.isArray(response) ? objectsAt(payload, 'tool_response') : objectsAt(response, 'content');
    const output =
      optionalText(payload, 'tool_response') ??
      optionalText(objectAt(response, 'file'), 'content') ??
      (blocksText(blocks) || JSON.stringify(response));
    return { succeeded: payload.tool_response === undefined ? undefined : response.isError !== true, output };
  }
  const output = [response.stdout, response.stderr].filter((text) => typeof text === 'string' && text !== '').join('\n');
  const exited = typeof response.stdout === 'string' && !NOT_AN_EXIT.some((field) => response[field]);
  return {
    ...byExitCode(exited ? 0 : undefined, output),
    partial: 'persistedOutputPath' in response || /\[\d+ \w+ truncated\]/.test(output),
  };
}

export const projectOf = (payload: Fields): string | undefined =>
  process.env.CLAUDE_PROJECT_DIR || enclosingWorktree(optionalText(payload, 'cwd') ?? '.');

export function parse(payload: Fields): HookEvent | undefined {
  const event = parseEvent(payload, toolOf, resultOf);
  if (event) event.who = { ...event.who, surface: claudeSurface(process.env.CLAUDE_CODE_ENTRYPOINT) };
  // A background command's result comes as a prompt that nobody typed. It may have changed the tree.
  if (event?.type === 'prompt' && event.text.trimStart().startsWith('<task-notification>'))
    return {
      type: 'tool.after',
      conversationId: event.conversationId,
      cwd: event.cwd,
      tool: { kind: 'background', name: 'task' },
    };
  return event;
}
