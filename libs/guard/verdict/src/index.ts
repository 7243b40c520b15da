export type { Approvals, Matter } from './approvals.ts';
export type { GatheredFacts } from './facts/facts.ts';
export { isUnder } from './is-under.ts';
export { judge } from './judge.ts';
export type { Lookups, TestReach } from './lookups.ts';
export { isAboutPendingChecks, pendingIds } from './pending.ts';
export { BUILT_IN_RULES, builtInRule, meaningOf } from './table.ts';
export type { Tally } from './tally.ts';
