// The event model itself as JSON, for any other agent program.
import type { HookEvent, ToolResult, ToolUse } from '@oguard/model';
import { byExitCode, objectAt, optionalText, textAt, unknownEvent, type Fields } from '../protocol/fields.ts';
import { commandOfOther } from '../protocol/mcp-shells.ts';

/** People write these payloads, and `Shell` must not slip past the gate. */
const wordAt = (holder: Fields, name: string): string => textAt(holder, name).trim().toLowerCase();

function toolOf(tool: Fields): ToolUse {
  const kind = wordAt(tool, 'kind');
  const name = optionalText(tool, 'name') ?? kind;
  if (kind === 'shell') {
    const dialect = /^\s*(powershell|pwsh)\s*$/i.test(optionalText(tool, 'shell') ?? '') ? 'powershell' : undefined;
    return { kind, name, command: textAt(tool, 'command'), background: tool.background === true, dialect };
  }
  const path = optionalText(tool, 'path');
  return kind === 'edit' || kind === 'read'
    ? { kind, name, path }
    : { kind: 'other', name, path, command: commandOfOther(name, tool) };
}

function resultOf(result: Fields): ToolResult {
  const said = typeof result.succeeded === 'boolean' ? result.succeeded : undefined;
  return {
    succeeded: said,
    ...byExitCode(result.exit_code, optionalText(result, 'output') ?? ''),
    partial: result.truncated === true,
  };
}

export function parse(payload: Fields): HookEvent | undefined {
  const type = wordAt(payload, 'event');
  const base = {
    conversationId: optionalText(payload, 'conversation') ?? 'unknown',
    cwd: optionalText(payload, 'cwd') ?? process.cwd(),
    who: Object.fromEntries(
      ['provider', 'surface', 'model', 'effort'].map((key) => [key, optionalText(objectAt(payload, 'who'), key)]),
    ),
  };
  switch (type) {
    case 'session.start': {
      const source = typeof payload.source === 'string' && wordAt(payload, 'source');
      return { ...base, type, source: source === 'resume' || source === 'compact' ? source : 'new' };
    }
    case 'prompt': {
      const isTyped = typeof payload.source !== 'string' || wordAt(payload, 'source') === 'user';
      return { ...base, type, text: textAt(payload, 'text'), sentBy: isTyped ? undefined : 'host' };
    }
    case 'text':
      return { ...base, type, text: textAt(payload, 'text') };
    case 'tool.before':
    case 'tool.after':
      return {
        ...base,
        type,
        tool: toolOf(objectAt(payload, 'tool')),
        call: optionalText(payload, 'call'),
        result: () => resultOf(objectAt(payload, 'result')),
      };
    case 'stop':
      return {
        ...base,
        type,
        text: optionalText(payload, 'text') ?? '',
        background: payload.waiting === true ? [{ kind: 'agent' }] : undefined,
      };
    case 'session.end':
      return { ...base, type };
    default:
      throw unknownEvent(type);
  }
}
