// Where a tool is tried, and what the descriptors' trials have in common.
import type { Command, Trial } from '@oguard/model';
import type { ProcessResult } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import type { Place } from '../checks/tests/layout.ts';

/** `dir` is a copy, since a config is code and may write files as it loads. */
export interface TrialPlace extends Place {
  /** Runs shell text as a check would run the command: in its folder, with its variables. Runs with one `sharedAs` happen once. */
  run(this: void, line: string, sharedAs?: string): Promise<ProcessResult>;
}

export function trialAfter(tool: string, { ending, exitCode, output }: ProcessResult): Trial {
  if (ending === 'timeout') return { outcome: 'hangs', tool };
  return exitCode === 0 ? { outcome: 'starts' } : { outcome: 'fails', tool, output };
}

/** Starts a command's own program with other arguments. */
export const tryWith = async (tool: string, { run }: TrialPlace, { launcher }: Command, args: string[]): Promise<Trial> =>
  trialAfter(tool, await run(shellJoin([...launcher, ...args])));

export const withoutFixing = (flags: string[]): string[] => flags.filter((flag) => !/^--(fix|write|apply|unsafe)/.test(flag));
