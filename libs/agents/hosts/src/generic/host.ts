import type { Host } from '../host.ts';
import { optionalText } from '../protocol/fields.ts';
import { renderPlainly } from '../protocol/plain-reply.ts';
import { parse } from './protocol.ts';

export const generic: Host = {
  label: 'Other programs',
  product: undefined,
  programs: [],
  conversationVariable: undefined,
  questionTool: undefined,
  // Nothing says that the caller has a user to ask.
  canAsk: false,
  typesUnseen: false,
  parse,
  render: renderPlainly,
  projectOf: (payload) => optionalText(payload, 'project'),
  sandboxOf: () => undefined,
  history: undefined,
  runsClaudeHooks: undefined,
  loadInstaller: undefined,
};
