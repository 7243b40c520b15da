import { surveyRepository } from '@oguard/engine';
import type { StepGate, Survey } from '@oguard/model';
import { hasState, removeState } from '@oguard/os';
import { diagnose, type Diagnosis } from '../doctor/diagnose.ts';
import { findPlace } from '../install/place.ts';

/** Says whether the hooks will run, and what they will not see. Outside a repository there is no survey. */
export async function examine(cwd: string, gate: StepGate): Promise<{ diagnosis: Diagnosis; survey: Survey | undefined }> {
  const place = findPlace(cwd);
  const diagnosis = await diagnose(place);
  const root = place.project?.root;
  if (root === undefined) return { diagnosis, survey: undefined };
  const isUnguarded = diagnosis.hooks.length === 0 && !hasState(root);
  const survey = await surveyRepository(cwd, gate);
  // Where the guard is not in use, as after a purge, it leaves nothing behind.
  if (isUnguarded && hasState(root)) removeState(root);
  return { diagnosis, survey };
}
