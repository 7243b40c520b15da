// Reads what the plugin passes on: a callback's name and its arguments.
import { resolve } from 'node:path';
import type { HookEvent, ToolResult, ToolUse, Who } from '@oguard/model';
import {
  blocksText,
  byExitCode,
  objectAt,
  objectsAt,
  optionalText,
  pathInPatch,
  surfaceOf,
  textAt,
  textsIn,
  unknownEvent,
  type Fields,
} from '../protocol/fields.ts';
import { commandOfOther } from '../protocol/mcp-shells.ts';

/** On Windows its `bash` tool runs PowerShell, unless the user's shell is another. */
const runsPowerShell = (): boolean => process.platform === 'win32' && !/\b(ba|z)?sh(\.exe)?$/i.test(process.env.SHELL ?? '');

function toolOf(name: string, args: Fields): ToolUse {
  if (name === 'bash')
    return { kind: 'shell', name, command: textAt(args, 'command'), dialect: runsPowerShell() ? 'powershell' : undefined };
  if (/^(write|edit|multiedit|patch|apply_patch)$/.test(name))
    return { kind: 'edit', name, path: optionalText(args, 'filePath') ?? pathInPatch(optionalText(args, 'patchText')) };
  return {
    kind: /^(read|glob|grep|list|lsp|webfetch|websearch|todo(read|write)|skill)$/.test(name) ? 'read' : 'other',
    name,
    path: optionalText(args, 'filePath'),
    command: commandOfOther(name, args),
  };
}

/** The callback comes only for a tool that did not fail, but a command may have, or may have timed out. */
function resultOf(tool: string, output: Fields): ToolResult {
  const { exit, truncated } = objectAt(output, 'metadata');
  const text = optionalText(output, 'output') ?? blocksText(objectsAt(output, 'content'));
  return {
    ...(tool === 'bash' ? byExitCode(exit, text) : { succeeded: output.isError !== true, output: text }),
    partial: truncated === true,
  };
}

function whoOf(payload: Fields): Who {
  const surface = surfaceOf(process.env.OPENCODE_CLIENT ?? 'cli', /^cli$/, /^desktop$/);
  return { surface, model: optionalText(payload, 'model'), effort: optionalText(payload, 'variant') };
}

function fromBus(payload: Fields, cwd: string): HookEvent | undefined {
  const event = objectAt(payload, 'event');
  const base = {
    conversationId: optionalText(objectAt(event, 'properties'), 'sessionID') ?? 'unknown',
    cwd,
    who: whoOf(payload),
  };
  if (event.type === 'session.created') return { ...base, type: 'session.start', source: 'new' };
  if (event.type === 'session.compacted') return { ...base, type: 'session.start', source: 'compact' };
  if (event.type === 'session.deleted') return { ...base, type: 'session.end' };
  return event.type === 'session.idle' ? { ...base, type: 'stop', text: optionalText(payload, 'text') ?? '' } : undefined;
}

export function parse(payload: Fields): HookEvent | undefined {
  const [hook, input, output] = [textAt(payload, 'hook'), objectAt(payload, 'input'), objectAt(payload, 'output')];
  const directory = optionalText(payload, 'directory') ?? process.cwd();
  const base = { conversationId: optionalText(input, 'sessionID') ?? 'unknown', cwd: directory, who: whoOf(payload) };
  switch (hook) {
    case 'event':
      return fromBus(payload, directory);
    case 'experimental.text.complete':
      return { ...base, type: 'text', text: textAt(output, 'text') };
    case 'resume':
      return { ...base, type: 'session.start', source: 'resume' };
    case 'dispose':
      return { ...base, type: 'session.end' };
    case 'chat.message': {
      const typed = ([output.parts].flat() as (Fields | undefined)[]).filter((part) => part?.type === 'text' && !part.synthetic);
      // `opencode run` puts quotes around a message with spaces.
      return typed.length === 0
        ? undefined
        : {
            ...base,
            type: 'prompt',
            text: typed
              .map((part) => textAt(part!, 'text'))
              .join('\n')
              .replace(/^"(.*)"$/s, '$1'),
          };
    }
    case 'tool.execute.before':
    case 'tool.execute.after': {
      const args = objectAt(hook === 'tool.execute.before' ? output : input, 'args');
      const cwd = resolve(directory, optionalText(args, 'workdir') ?? '.');
      return {
        ...base,
        cwd,
        type: hook === 'tool.execute.before' ? 'tool.before' : 'tool.after',
        tool: toolOf(textAt(input, 'tool'), args),
        call: optionalText(input, 'callID'),
        texts: textsIn(args),
        result: () => resultOf(textAt(input, 'tool'), output),
      };
    }
    default:
      throw unknownEvent(hook);
  }
}
