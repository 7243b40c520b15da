// Reads what the plugin passes on: a callback's name and its arguments.
import { resolve } from 'node:path';
import type { HookEvent, Host, ToolUse } from '@oguard/model';
import { objectAt, optionalText, pathInPatch, textAt, unknownEvent, type Fields } from '../fields.ts';
import { renderPlainly } from '../generic.ts';

function toolOf(name: string, args: Fields): ToolUse {
  if (name === 'bash') return { kind: 'shell', name, command: textAt(args, 'command') };
  if (/^(write|edit|multiedit|patch|apply_patch)$/.test(name))
    return { kind: 'edit', name, path: optionalText(args, 'filePath') ?? pathInPatch(optionalText(args, 'patchText')) };
  return { kind: /^(read|glob|grep|list|lsp|webfetch|websearch|todo(read|write)|skill)$/.test(name) ? 'read' : 'other', name };
}

function fromBus(payload: Fields, cwd: string): HookEvent | undefined {
  const event = objectAt(payload, 'event');
  const base = { conversation: optionalText(objectAt(event, 'properties'), 'sessionID') ?? 'unknown', cwd };
  if (event.type === 'session.created') return { ...base, type: 'session.start', source: 'new' };
  if (event.type === 'session.compacted') return { ...base, type: 'session.start', source: 'compact' };
  if (event.type === 'session.deleted') return { ...base, type: 'session.end' };
  return event.type === 'session.idle' ? { ...base, type: 'stop', text: optionalText(payload, 'text') ?? '' } : undefined;
}

export const opencode: Host = {
  canAsk: false,
  parse(payload) {
    const [hook, input, output] = [textAt(payload, 'hook'), objectAt(payload, 'input'), objectAt(payload, 'output')];
    const directory = optionalText(payload, 'directory') ?? process.cwd();
    const base = { conversation: optionalText(input, 'sessionID') ?? 'unknown', cwd: directory };
    switch (hook) {
      case 'event':
        return fromBus(payload, directory);
      case 'resume':
        return { ...base, type: 'session.start', source: 'resume' };
      case 'dispose':
        return { ...base, type: 'session.end' };
      case 'chat.message': {
        const typed = ([output.parts].flat() as (Fields | undefined)[]).filter(
          (part) => part?.type === 'text' && !part.synthetic,
        );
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
        };
      }
      default:
        throw unknownEvent(hook);
    }
  },
  render: renderPlainly,
};
