import type { Mode } from '@oguard/model';

const BUDGETS = {
  fast: { variable: 'OGUARD_EDIT_BUDGET', seconds: 8 },
  final: { variable: 'OGUARD_STOP_BUDGET', seconds: 120 },
};

/** How many seconds a hook waits for commands. */
export function budgetFor(mode: Mode): number {
  const given = Number.parseFloat(process.env[BUDGETS[mode].variable] ?? '');
  return given >= 0 ? given : BUDGETS[mode].seconds;
}
