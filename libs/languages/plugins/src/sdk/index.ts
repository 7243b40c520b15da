import type { Plugin } from '@oguard/model';

export type {
  Capability,
  ChangeFacts,
  CheckProvider,
  CheckReport,
  CodeError,
  CommandProvider,
  Discovery,
  Execution,
  FileChange,
  FileReport,
  Outcome,
  Plugin,
  PolicyRule,
  Problem,
  ReportedError,
  RepositoryAdapter,
  RepositoryView,
  RuleFinding,
  Site,
  Unit,
  UnitCheck,
} from '@oguard/model';
export { findAdded, findAll, parse, type Match } from './ast.ts';
export { fromCommand } from './from-command.ts';
export { testAdapter, testRules } from './test-kit.ts';

/** Gives a plugin its types, and nothing else. */
export const definePlugin = (plugin: Plugin): Plugin => plugin;
