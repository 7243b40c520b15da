import type { ShortcutSigns } from '@oguard/common';

export const javaShortcuts: ShortcutSigns = {
  functions: ['method_declaration'],
  branches: ['if_statement'],
  handlers: ['catch_clause'],
  calls: ['method_invocation', 'throw_statement'],
  notImplemented:
    /^throw new (?:NotImplementedException|\w+(?=\("[^"]*(?:TODO|[Nn]ot (?:yet )?implemented|[Uu]nimplemented)))(.*)/,
  output: /^System\.(out\.print|err\.print\w*\("\[?DEBUG)/,
  testEnvironment: /"(org\.junit|junit|surefire)[\w.]*"/,
  // `ignored` is the usual way to say that it is meant.
  catchesAll: /^catch ?\((final )?(Exception|RuntimeException|Throwable) (?!ignore|expected|_)/,
  idle: /^(continue)?;$/,
  constantWords: /\b(true|false|null|(List|Map|Set)\.of|Optional\.empty|Collections\.empty\w+|new ArrayList<>)/g,
};
