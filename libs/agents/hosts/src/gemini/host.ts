import type { Host } from '../host.ts';
import { optionalText } from '../protocol/fields.ts';
import { geminiHistory } from './history.ts';
import { parse, render } from './protocol.ts';

export const gemini: Host = {
  label: 'Gemini',
  product: 'Gemini CLI',
  programs: ['gemini', 'gemini-cli'],
  conversationVariable: undefined,
  questionTool: 'ask_user',
  // Its reference has no `ask`, and a version that does not know it runs the command.
  canAsk: false,
  typesUnseen: false,
  parse,
  render,
  // Its `cwd` never follows a command's.
  projectOf: (payload) => optionalText(payload, 'cwd'),
  sandboxOf: async ({ project }, root) => (await import('./sandbox.ts')).geminiSandbox(project ?? root),
  history: geminiHistory,
  runsClaudeHooks: undefined,
  loadInstaller: async () => (await import('./installer.ts')).installer,
};
