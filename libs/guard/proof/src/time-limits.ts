// Old or edited code may loop for ever, so its time limit follows from the time that the change itself takes.
import type { PlannedCheck, Result } from '@oguard/model';

/** For a runner that reports each test as it ends. */
const SPARE_SECONDS = 15;
/** Any other command may have to build a copy first, which the run in place was spared. */
const SPARE_SECONDS_TO_BUILD = 120;
const SLOWEST = 5;

/** How long the process took that gave a result. */
export const timeOf = ({ span, durationMs = 0 }: Result): number => (span ? span[1] - span[0] : durationMs);

/** A compiler or a linter does not run the code, and keeps its limit. */
export function limitedBy(check: PlannedCheck, result: Result): PlannedCheck {
  const { kind, tool, provided, timeoutSeconds } = check.command;
  if (kind !== 'test' && kind !== 'command') return check;
  const spare = kind === 'test' && tool !== 'other' && !provided ? SPARE_SECONDS : SPARE_SECONDS_TO_BUILD;
  const enough = spare + Math.round((SLOWEST * timeOf(result)) / 1000);
  return { ...check, command: { ...check.command, timeoutSeconds: Math.min(timeoutSeconds, enough) } };
}
