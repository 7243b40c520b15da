import type { RuleId } from './table.ts';

/** Whether a finding is of a built-in rule. Unlike a comparison of strings, it fails to compile if no rule has that id. */
export const isUnder = (finding: { rule_id: string } | { rule: string }, id: RuleId): boolean =>
  ('rule_id' in finding ? finding.rule_id : finding.rule) === id;
