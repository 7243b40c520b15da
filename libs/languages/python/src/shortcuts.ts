import type { ShortcutSigns } from '@oguard/common';

export const pythonShortcuts: ShortcutSigns = {
  functions: ['function_definition'],
  branches: ['if_statement', 'elif_clause'],
  handlers: ['except_clause'],
  calls: ['call', 'raise_statement'],
  notImplemented: /^raise NotImplementedError\b(.*)/,
  // With no mark on it, this is how a method says that a subclass must define it.
  declaresAbstract: /^\s*(async )?def \w+\(\s*(self|cls)\b/,
  output: /^(p?print|breakpoint|i?pdb\.set_trace)\((?!.*\bfile=)/,
  testEnvironment:
    /PYTEST_CURRENT_TEST|['"](pytest|unittest)['"] (not )?in sys\.(modules|argv)|(environ|getenv).{1,8}['"]TESTING['"]/,
  catchesAll: /^except( (Base)?Exception( as \w+)?)? ?:/,
  idle: /^(pass|continue|\.\.\.|[rb]?""".*"""|[rb]?'''.*''')$/,
  constantWords: /\b(True|False|None|set|dict|list)\b/g,
};
