import { everyTest } from '@oguard/impact';
import { proposeTests } from '@oguard/javascript';
import type { PlannedCheck } from '@oguard/model';
import { isCi } from '@oguard/os';
import { Generators } from '../builds/generators.ts';
import { CheckGate } from '../check-gate.ts';
import type { PlanInput } from '../input.ts';
import { Keys } from '../keys/keys.ts';
import { InputStamps } from '../keys/stamps.ts';
import { narrowByRecords } from './narrow.ts';
import { suitesOf } from './suites.ts';

export interface RecordingPlan {
  /** The test files whose execution can be recorded. Those whose record is missing or out of date have `needsRecord`. */
  recordable: PlannedCheck[];
  others: PlannedCheck[];
}

/** Plans every test of the repository, whatever the change. */
export async function planEveryTest(input: PlanInput): Promise<RecordingPlan> {
  const { repository, change, analysis } = input;
  const commands = analysis.model.projects
    .flatMap((project) => project.commands)
    .filter(({ kind, when }) => kind === 'test' && (when !== 'ci' || isCi()));
  const { suites } = await suitesOf(input, commands);
  const gate = new CheckGate(input);
  const keys = new Keys(input, await gate.heldInputs(), new Generators(input), new InputStamps(repository, change.worktree));
  const planned = await gate.screen(proposeTests(everyTest(analysis, suites)).map((proposal) => keys.plan(proposal)));
  const isRecordable = ({ suite, obstacle }: PlannedCheck): boolean => Boolean(suite?.recorder) && !obstacle;
  return {
    recordable: narrowByRecords(input, keys, planned.filter(isRecordable)).checks,
    others: planned.filter((check) => !isRecordable(check)),
  };
}
