import type { Host } from '../host.ts';
import { renderReply } from '../protocol/claude-format.ts';
import { claudeHistory } from './history.ts';
import { parse, projectOf } from './protocol.ts';
import { claudeSandbox } from './sandbox.ts';

export const claude: Host = {
  label: 'Claude',
  product: 'Claude Code',
  programs: ['claude', 'claude-code'],
  conversationVariable: 'CLAUDE_CODE_SESSION_ID',
  questionTool: 'AskUserQuestion',
  canAsk: true,
  typesUnseen: false,
  parse,
  render: renderReply,
  projectOf,
  sandboxOf: claudeSandbox,
  history: claudeHistory,
  runsClaudeHooks: undefined,
  loadInstaller: async () => (await import('./installer.ts')).installer,
};
