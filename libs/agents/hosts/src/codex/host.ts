import type { Host } from '../host.ts';
import { codexHistory } from './history.ts';
import { parse, projectOf, render } from './protocol.ts';
import { codexSandbox } from './sandbox.ts';

export const codex: Host = {
  label: 'Codex',
  product: 'Codex',
  programs: ['codex'],
  conversationVariable: 'CODEX_THREAD_ID',
  questionTool: 'request_user_input',
  // Codex takes `ask` for a failure of the hook, and runs the command.
  canAsk: false,
  typesUnseen: true,
  parse,
  render,
  projectOf,
  sandboxOf: codexSandbox,
  history: codexHistory,
  runsClaudeHooks: undefined,
  loadInstaller: async () => (await import('./installer.ts')).installer,
};
