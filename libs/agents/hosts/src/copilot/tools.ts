// Copilot CLI's tools and their results. Under Claude Code's settings it gives them Claude's names, with its own arguments.
import type { ToolResult, ToolUse } from '@oguard/model';
import { byExitCode, objectAt, optionalText, pathInPatch, textAt, type Fields } from '../protocol/fields.ts';
import { commandOfOther } from '../protocol/mcp-shells.ts';

const SHELL = /^(bash|powershell|Bash|run_in_terminal)$/;
const EDITS = /^(create|edit|str_replace_editor|apply_patch|Write|Edit)$/;
const READS =
  /^(view|grep|rg|glob|web_(fetch|search)|update_todo|report_intent|list_(bash|powershell|agents)|Read|Grep|Glob|Web(Fetch|Search)|TodoWrite)$/;

export function toolOf(name: string, input: Fields): ToolUse {
  if (SHELL.test(name))
    return {
      kind: 'shell',
      name,
      command: textAt(input, 'command'),
      background: input.mode === 'async' || input.detach === true || input.isBackground === true,
      dialect: name === 'powershell' || (name !== 'bash' && process.platform === 'win32') ? 'powershell' : undefined,
    };
  const path = optionalText(input, 'path') ?? optionalText(input, 'file_path');
  // `str_replace_editor` also shows files.
  if (READS.test(name) || (EDITS.test(name) && input.command === 'view')) return { kind: 'read', name, path };
  if (EDITS.test(name)) return { kind: 'edit', name, path: path ?? pathInPatch(optionalText(input, 'input')) };
  const typed = /^write_(bash|powershell)$/.test(name) ? optionalText(input, 'input') : undefined;
  return { kind: 'other', name, path, command: typed?.replaceAll('{enter}', '\n') ?? commandOfOther(name, input) };
}

/** Copilot's own last line. A command that failed is reported as a success of its tool, so only this tells. */
const EXIT_LINE = /\n?<(?:shellId: [^<>\n]* completed|exited) with exit code (-?\d+)>\s*$/;

export function resultOf(name: string, payload: Fields): ToolResult {
  const error = optionalText(payload, 'error');
  const result = objectAt(payload, 'toolResult' in payload ? 'toolResult' : 'tool_result');
  const output = error ?? optionalText(result, 'textResultForLlm') ?? optionalText(result, 'text_result_for_llm') ?? '';
  const partial = output.startsWith('Output too large');
  if (SHELL.test(name)) {
    const code = EXIT_LINE.exec(output)?.[1];
    return { ...byExitCode(code && Number(code), output.replace(EXIT_LINE, '')), partial };
  }
  const type = error === undefined ? (result.resultType ?? result.result_type) : 'failure';
  return { succeeded: type === undefined ? undefined : type === 'success', output, partial };
}
