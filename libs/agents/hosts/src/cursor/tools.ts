// Cursor's tools and their results. Beside its events for every tool, it has events for shells, MCP and edits alone.
import type { ToolResult, ToolUse } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { blocksText, byExitCode, objectAt, objectsAt, optionalText, textAt, type Fields } from '../protocol/fields.ts';
import { commandOfOther, isGuardTool } from '../protocol/mcp-shells.ts';
import { settingsIn } from '../protocol/settings-levels.ts';
import { mcpFiles } from './files.ts';

/** Some fields hold an object, and some its JSON. */
export function decodedAt(payload: Fields, name: string): Fields {
  const text = optionalText(payload, name);
  return text === undefined ? objectAt(payload, name) : objectAt({ value: parseJson(text) }, 'value');
}

const shell = (input: Fields): ToolUse => ({
  kind: 'shell',
  name: 'Shell',
  command: textAt(input, 'command'),
  background: input.is_background === true || input.block_until_ms === 0,
  dialect: process.platform === 'win32' ? 'powershell' : undefined,
});

/** Only the events for MCP alone name the server. Otherwise a name of the guard's is its tool, if it is among the servers. */
function mcpName(payload: Fields, roots: string[]): string {
  const tool = textAt(payload, 'tool_name').replace(/^MCP:/, '');
  const given = optionalText(payload, 'mcp_server_name');
  if (given) return `mcp__${given}__${tool}`;
  const asOurs = `mcp__oguard__${tool}`;
  const servers = (file: string): string[] => Object.keys(objectAt(settingsIn(file), 'mcpServers'));
  const isOurs =
    isGuardTool(asOurs) && mcpFiles(roots).some((file) => servers(file).some((name) => isGuardTool(`${name}__${tool}`)));
  return isOurs ? asOurs : `mcp__${tool}`;
}

/** `roots` are the workspace's folders. */
export function toolOf(event: string, payload: Fields, roots: string[]): ToolUse {
  if (event.endsWith('ShellExecution')) return shell(payload);
  if (event === 'afterFileEdit') return { kind: 'edit', name: 'Write', path: optionalText(payload, 'file_path') };
  const name = textAt(payload, 'tool_name');
  const input = decodedAt(payload, 'tool_input');
  if (event.endsWith('MCPExecution') || name.startsWith('MCP:')) {
    const fullName = mcpName(payload, roots);
    return { kind: 'other', name: fullName, command: commandOfOther(fullName, input) };
  }
  if (name === 'Shell' || name === 'Bash') return shell(input);
  const path = optionalText(input, 'file_path') ?? optionalText(input, 'path');
  if (/^(Write|Edit|StrReplace|ApplyPatch|EditNotebook|Delete)$/.test(name)) return { kind: 'edit', name, path };
  const reads = /^(Read|ReadLints|Grep|Glob|List|SemanticSearch|Web(Fetch|Search)|TodoWrite)$/.test(name);
  return { kind: reads ? 'read' : 'other', name, path };
}

export function resultOf(event: string, payload: Fields, { kind }: ToolUse): ToolResult {
  if (event === 'postToolUseFailure') {
    const hasFailed = payload.failure_type === 'error' && payload.is_interrupt !== true;
    return { succeeded: hasFailed ? false : undefined, output: optionalText(payload, 'error_message') ?? '' };
  }
  // This one has no exit code.
  if (event === 'afterShellExecution') return { output: optionalText(payload, 'output') ?? '' };
  if (event === 'afterFileEdit') return { succeeded: true, output: '' };
  const field = event === 'afterMCPExecution' ? 'result_json' : 'tool_output';
  const result = decodedAt(payload, field);
  const whole = optionalText(payload, field) ?? '';
  if (kind !== 'shell')
    return {
      succeeded: payload[field] === undefined ? undefined : result.isError !== true,
      output: blocksText(objectsAt(result, 'content')) || whole,
    };
  const streams = ['output', 'stdout', 'stderr'].flatMap((name) => optionalText(result, name) ?? []);
  return byExitCode(result.exitCode, streams.length > 0 ? streams.filter(Boolean).join('\n') : whole);
}
