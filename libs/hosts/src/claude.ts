import type { Host, ToolUse } from '@oguard/model';
import { worktreeAround } from '@oguard/system';
import { parseEvent, renderReply } from './claude-format.ts';
import { optionalText, textAt, type Fields } from './fields.ts';

function toolOf(name: string, input: Fields): ToolUse {
  if (name === 'Bash')
    return { kind: 'shell', name, command: textAt(input, 'command'), background: input.run_in_background === true };
  if (/^(Write|Edit|MultiEdit|NotebookEdit)$/.test(name))
    return { kind: 'edit', name, path: optionalText(input, 'file_path') ?? optionalText(input, 'notebook_path') };
  return { kind: /^(Read|Glob|Grep|LS|LSP|Web(Fetch|Search)|TodoWrite|ToolSearch)$/.test(name) ? 'read' : 'other', name };
}

export const claude: Host = {
  canAsk: true,
  parse(payload) {
    const event = parseEvent(payload, toolOf);
    // A background command's result comes as a prompt that nobody typed. It may have changed the tree.
    if (event?.type === 'prompt' && event.text.trimStart().startsWith('<task-notification>'))
      return {
        type: 'tool.after',
        conversation: event.conversation,
        cwd: event.cwd,
        tool: { kind: 'background', name: 'task' },
      };
    // Its folder follows the agent's `cd`, which may have left the repository.
    const { CLAUDE_PROJECT_DIR: project } = process.env;
    return event && !('tool' in event) && project && worktreeAround(event.cwd) === undefined ? { ...event, cwd: project } : event;
  },
  render: renderReply,
};
