import type { Host } from '../host.ts';
import { optionalText } from '../protocol/fields.ts';
import { renderPlainly } from '../protocol/plain-reply.ts';
import { parse } from './protocol.ts';

export const opencode: Host = {
  label: 'OpenCode',
  product: 'OpenCode',
  programs: ['opencode', 'opencode-ai'],
  conversationVariable: undefined,
  questionTool: 'question',
  canAsk: false,
  typesUnseen: false,
  parse,
  render: renderPlainly,
  projectOf: (payload) => optionalText(payload, 'directory'),
  sandboxOf: () => undefined,
  history: undefined,
  runsClaudeHooks: undefined,
  loadInstaller: async () => (await import('./installer.ts')).installer,
};
