import type { Reply } from '@oguard/model';

/** A reply in the guard's own JSON, for a host that has no format of its own. */
export function renderPlainly({ gate, hold, context, notice }: Reply): object | undefined {
  if (!(gate ?? hold ?? context ?? notice)) return undefined;
  return { ...gate, ...(hold ? { decision: 'hold', reason: hold } : {}), context, notice };
}
