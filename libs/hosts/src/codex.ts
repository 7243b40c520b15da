import { shellJoin, type Host, type ToolUse } from '@oguard/model';
import { parseEvent, renderReply } from './claude-format.ts';
import { optionalText, pathInPatch, textAt, type Fields } from './fields.ts';

function toolOf(name: string, input: Fields): ToolUse {
  // A patch comes in `command` too, and is no shell text.
  if (name === 'apply_patch') return { kind: 'edit', name, path: pathInPatch(optionalText(input, 'command')) };
  if (name !== 'Bash') return { kind: /^(update_plan|view_image|web_search)$/.test(name) ? 'read' : 'other', name };
  return {
    kind: 'shell',
    name,
    command: Array.isArray(input.command) ? shellJoin(input.command.map(String)) : textAt(input, 'command'),
  };
}

export const codex: Host = {
  // Codex takes `ask` for a failure of the hook, and runs the command.
  canAsk: false,
  parse(payload) {
    const event = parseEvent(payload, toolOf);
    return event?.type === 'prompt' && event.text.trimStart().startsWith('<hook_prompt') ? undefined : event;
  },
  // At a stop it ignores context, and only a block makes the turn go on.
  render: (reply, payload) =>
    renderReply(
      payload.hook_event_name === 'Stop' && !reply.hold ? { hold: reply.context, notice: reply.notice } : reply,
      payload,
    ),
};
