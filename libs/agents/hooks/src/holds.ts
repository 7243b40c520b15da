import { digest } from '@oguard/util';
import type { HookContext } from './context.ts';

const MOST_HOLDS = { sameFindings: 2, onePrompt: 5 };

/** What the agent's own promises add to a stop. */
export interface Owed {
  /** The ids of those that may hold it. */
  ids: string[];
  hold?: string;
  /** For the user, if the stop is not held. */
  notice?: string;
}

/** False once the agent has been held often enough. A host may set no limit, or lose count, so the count is ours. */
export function takeHold(hook: HookContext, findings: string[]): boolean {
  const key = digest(findings.toSorted());
  return hook.update(({ round: { holds } }) => {
    const [same, all] = [holds[key] ?? 0, Object.values(holds).reduce((sum, count) => sum + count, 0)];
    if (same >= MOST_HOLDS.sameFindings || all >= MOST_HOLDS.onePrompt) return false;
    holds[key] = same + 1;
    return true;
  });
}
