// Where all test files run in one process, a file may fail only for want of what the others do before it.
import { runningWith } from '@oguard/common';
import type { CheckOutcome, PlannedCheck } from '@oguard/model';
import { digest } from '@oguard/util';
import type { RunContext } from './context.ts';

/**
 * The same check with its whole suite around it, if that run has to decide. It has to where the file fails on the baseline too,
 * which would hide a new fault, and in final mode where the change edits the file.
 */
export function amongOthers({ mode, change, trees }: RunContext, outcome: CheckOutcome): PlannedCheck | undefined {
  const { check, result, pending, introduced, baselineFails } = outcome;
  const { suite, command, files, key } = check;
  if (!suite?.runsInOneProcess || suite.tests.length < 2 || files.length === 0 || command.runsWith === 'all') return undefined;
  if (pending || result?.status !== 'failed' || result.failedBuild) return undefined;
  const isEdited = change.files.some(({ path }) => path === files[0]);
  if (!baselineFails && !(mode === 'final' && isEdited && introduced.length > 0)) return undefined;
  const whole = digest(key, trees.subject);
  return { ...runningWith(check, 'all'), key: whole, keyAtBaseline: whole };
}

/**
 * A changed test file is run again and again: on the old code, and with parts of the change undone. If it passes alone
 * too, those runs need no company.
 */
export function aloneFromHere({ change, evidence }: RunContext, outcome: CheckOutcome): CheckOutcome {
  const { check, result, pending } = outcome;
  const { keyAlone: key, files } = check;
  if (!key || pending || result?.status !== 'passed' || !change.testSide.has(files[0]!)) return outcome;
  const alone = runningWith(check, undefined);
  const own = evidence.ask({ check: { ...alone, key, needsRecord: false }, key, files, urgent: true });
  if (!own) return { ...outcome, result: undefined, pending: true };
  return own.status === 'passed' ? { ...outcome, check: alone } : outcome;
}
