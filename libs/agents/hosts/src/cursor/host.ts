import type { Host } from '../host.ts';
import { hookFiles, isCursors, parse, projectOf, render } from './protocol.ts';

export const cursor: Host = {
  label: 'Cursor',
  product: 'Cursor',
  programs: ['cursor', 'cursor-agent', 'agent'],
  conversationVariable: undefined,
  questionTool: 'AskQuestion',
  // Before a tool, Cursor accepts `ask` and does not enforce it.
  canAsk: false,
  typesUnseen: false,
  parse,
  render,
  projectOf,
  // Neither an edit nor a stop says whether it has one.
  sandboxOf: () => undefined,
  history: undefined,
  runsClaudeHooks: { sent: isCursors, hookFiles },
  loadInstaller: async () => (await import('./installer.ts')).installer,
};
