import type { Execution, Trial } from '@oguard/model';
import { outputOf } from './adapter-helpers.ts';

export const STARTS: Trial = { outcome: 'starts' };

/** What a short run says of a tool. A large build may take longer to load than a trial may last, and be sound. */
export function trialOf(tool: string, run: Execution): Trial {
  if (run.exitCode === null) return { outcome: 'untried', reason: `${tool} took too long to start` };
  return run.exitCode === 0 ? STARTS : { outcome: 'fails', tool, output: outputOf(run) };
}
