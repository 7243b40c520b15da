// Reads Gemini CLI's payloads, and puts replies in its form.
import { resolve } from 'node:path';
import type { HookEvent, Reply, ToolResult, ToolUse } from '@oguard/model';
import { byExitCode, objectAt, optionalText, textAt, textsIn, unknownEvent, type Fields } from '../protocol/fields.ts';
import { isOwnPrompt, promptToGoOn } from '../protocol/held-stop.ts';
import { commandOfOther } from '../protocol/mcp-shells.ts';
import { ranIn } from '../protocol/working-folder.ts';
import { lastMessage, textOfParts } from './history.ts';

const SHELL = 'run_shell_command';
const READS =
  /^(read_(file|many_files)|glob|grep_search|search_file_content|list_directory|google_web_search|web_fetch|write_todos|update_topic|get_internal_docs)$/;
const OF_NO_CONCERN = /^((Before|After)Model|BeforeToolSelection|Notification|PreCompress)$/;

/** Under `gemini -p`, what the hooks said at the start stands before the prompt. */
const START_CONTEXT = /^<hook_context>[^]*?<\/hook_context>\s*/;

/** Some versions leave the server out of an MCP tool's name, and all cut a long one. */
function nameOf(payload: Fields): string {
  const [server, tool] = ['server_name', 'tool_name'].map((field) => optionalText(objectAt(payload, 'mcp_context'), field));
  return server && tool ? `mcp__${server}__${tool}` : textAt(payload, 'tool_name').replace(/^mcp_(?!_)/, 'mcp__');
}

function toolOf(name: string, input: Fields): ToolUse {
  if (name === SHELL)
    return {
      kind: 'shell',
      name,
      command: textAt(input, 'command'),
      background: input.is_background === true,
      dialect: process.platform === 'win32' ? 'powershell' : undefined,
    };
  const path = optionalText(input, 'file_path');
  if (name === 'write_file' || name === 'replace') return { kind: 'edit', name, path };
  if (READS.test(name)) return { kind: 'read', name, path };
  return { kind: 'other', name, path, command: commandOfOther(name, input) };
}

/** What stands before the output of a command that has ended. Older versions repeat the command there. */
const OPENING = /^(?:Command: [^]*?\nDirectory: .*\n)?(?:Output|Stdout): /;

/** The lines that follow it. Newer versions give an exit code only if it is not 0. */
const ENDING = /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*){1,4}$/;

function resultOf(name: string, response: Fields): ToolResult {
  const text = textOfParts(response, 'llmContent').replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
  if (name !== SHELL)
    return { succeeded: response.llmContent === undefined && !response.error ? undefined : !response.error, output: text };
  const ending = ENDING.exec(text)?.[0] ?? '';
  // A command that was cancelled, or went to the background, is reported in other words.
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return { output: text };
  const output = text.slice(opening.length, text.length - ending.length).replace(/^\(empty\)$/, '');
  const code = [...ending.matchAll(/^Exit Code: (-?\d+)$/gm)].at(-1)?.[1];
  // Without its last line, the text was cut or rewritten, and may have lost the code.
  const isClean = !response.error && /^Process Group PGID: /m.test(ending) && !/^(Signal|Exit Code): /m.test(ending);
  const exitCode = code === undefined ? (isClean ? 0 : undefined) : Number(code);
  return { ...byExitCode(exitCode, output), partial: /\btruncated\b.*\]|Output too large/i.test(output) };
}

export function parse(payload: Fields): HookEvent | undefined {
  const name = textAt(payload, 'hook_event_name');
  if (OF_NO_CONCERN.test(name)) return undefined;
  const path = optionalText(payload, 'transcript_path');
  const base = {
    conversationId: optionalText(payload, 'session_id') ?? 'unknown',
    cwd: optionalText(payload, 'cwd') ?? process.cwd(),
    // Older versions keep one JSON document instead.
    transcript: path?.endsWith('.jsonl') ? path : undefined,
    who: { surface: 'cli' },
  };
  const input = objectAt(payload, 'tool_input');
  const folder = payload.tool_name === SHELL ? (optionalText(input, 'dir_path') ?? '.') : '.';
  const tool = (): ToolUse => toolOf(nameOf(payload), input);
  switch (name) {
    case 'SessionStart':
      return { ...base, type: 'session.start', source: /^(startup|clear)$/.test(String(payload.source)) ? 'new' : 'resume' };
    case 'BeforeAgent': {
      const prompt = textAt(payload, 'prompt');
      if (isOwnPrompt(prompt)) return undefined;
      if (prompt.includes('Background execution update:\n<background_output>'))
        return { ...base, type: 'tool.after', tool: { kind: 'background', name: 'task' } };
      const text = prompt.replace(START_CONTEXT, '');
      // Only a Gemini that another one's agent started has this variable.
      return { ...base, type: 'prompt', text, sentBy: text !== prompt || process.env.GEMINI_CLI_IN_SHELL ? 'script' : undefined };
    }
    case 'BeforeTool':
      return { ...base, type: 'tool.before', cwd: resolve(base.cwd, folder), tool: tool(), texts: textsIn(input) };
    case 'AfterTool':
      return {
        ...base,
        type: 'tool.after',
        tool: ranIn(folder, base.cwd, tool()),
        result: () => resultOf(nameOf(payload), objectAt(payload, 'tool_response')),
      };
    case 'AfterAgent':
      return { ...base, type: 'stop', text: lastMessage(optionalText(payload, 'prompt_response') ?? '', base.transcript) };
    case 'SessionEnd':
      return { ...base, type: 'session.end' };
    default:
      throw unknownEvent(name);
  }
}

export function render(reply: Reply, { hook_event_name: hookEventName }: Fields): object | undefined {
  const { gate, context, notice } = reply;
  const reason = hookEventName === 'AfterAgent' ? promptToGoOn(reply) : gate?.reason;
  if (reason) return { decision: 'deny', reason, systemMessage: notice };
  if (!context && !notice) return undefined;
  return { hookSpecificOutput: context ? { hookEventName, additionalContext: context } : undefined, systemMessage: notice };
}
