import type { Verdict } from '@oguard/model';

/** What was not checked, apart from what is left to CI, which has a list of its own. */
export const leftOut = ({
  not_checked,
  deferred_to_ci,
}: Pick<Verdict, 'not_checked' | 'deferred_to_ci'>): Verdict['not_checked'] =>
  not_checked.filter(({ id }) => !deferred_to_ci.includes(id));
