// What a run of some of a file's tests says of that file.
import { overlaps } from '@oguard/javascript';
import type { ExecutedFile, Result, Subset } from '@oguard/model';
import { counted } from '@oguard/util';

type Found = Omit<Result, 'finishedAt'>;

/** `standsForWhole` is set where a run of the whole file could not have come out otherwise. */
export function judgeSubset(
  subset: Subset,
  file: string,
  found: Found,
  executed: ExecutedFile | undefined,
): { result: Found; standsForWhole: boolean } {
  // The recorder leaves nothing out if the file declares other tests than it did.
  if (executed && !executed.finished) return { result: found, standsForWhole: true };
  const tests = found.tests.filter(({ status }) => status !== 'skipped');
  const result: Found = { ...found, tests, partial: true };
  if (found.status === 'unknown') return { result, standsForWhole: false };
  if (found.status === 'failed') {
    const failsEarly = tests.every(({ status }, index) => status !== 'failed' || index < subset.lead);
    return { result, standsForWhole: failsEarly && found.failures.every(({ level }) => level === 'test') };
  }

  const missing = subset.tests.filter((id) => executed?.finished?.includes(id) === false);
  if (missing.length > 0) {
    const obstacle = {
      reason: `${counted(missing.length, 'test')} of ${file} that ran the changed code before did not run now`,
      nextAction: 'Run the reproduce command to see why.',
      file,
    };
    return { result: { ...result, status: 'unknown', obstacle, reuse: 'never' }, standsForWhole: false };
  }
  // If they no longer get to the change, that may have been the work of a test which was left out.
  const reaches = subset.bodies.every(({ path, from, to }) => overlaps(executed?.spans[path] ?? '', from, to));
  return { result: { ...result, needsWhole: !reaches || tests.length === 0 || undefined }, standsForWhole: false };
}
