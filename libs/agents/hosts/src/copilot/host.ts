import type { Host } from '../host.ts';
import { copilotHistory } from './history.ts';
import { hookFiles, isCopilots, parse, projectOf, render } from './protocol.ts';

export const copilot: Host = {
  label: 'Copilot',
  product: 'Copilot CLI',
  programs: ['copilot'],
  conversationVariable: 'COPILOT_AGENT_SESSION_ID',
  questionTool: 'ask_user',
  canAsk: true,
  typesUnseen: false,
  parse,
  render,
  projectOf,
  sandboxOf: async ({ project }, root) => (await import('./sandbox.ts')).copilotSandbox(project ?? root),
  history: copilotHistory,
  runsClaudeHooks: { sent: isCopilots, hookFiles },
  loadInstaller: async () => (await import('./installer.ts')).installer,
};
