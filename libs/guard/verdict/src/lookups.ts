import type { BoundaryChange, Consumer, PlannedCheck } from '@oguard/model';
import type { Approvals } from './approvals.ts';

/** Which tests run the changed functions. */
export interface TestReach {
  /** Whether the test at this line of a check's file, or else any of its tests, may run a symbol of a changed file. */
  mayRun(check: PlannedCheck, line: number | undefined, path: string, symbol: string): boolean;
  /** Which of a file's changed functions a test file ran, if its execution record shows it to be all or none. */
  recordedRun(check: PlannedCheck, path: string): 'all' | 'none' | undefined;
}

/** What `judge` asks the engine, because the answer needs the disk, git or the store. No rule sees these. */
export interface Lookups extends TestReach {
  approvals: Approvals;
  consumersOf(change: BoundaryChange): Consumer[];
  /** From CODEOWNERS. */
  ownersOf(path: string): string[];
  /** Whether a program or a package is wanted only since this change. */
  isNewlyRequired(name: string): boolean;
  /** Whether `git diff` at the root shows a file's change, which it does not in a submodule. */
  isInGitDiff(path: string): boolean;
  /** Shell text that runs a check, or one of its builds, by hand. */
  reproduceLine(check: PlannedCheck, build?: string): string;
  /** Hides the values of env files, and the secrets that this change added. */
  mask(text: string): string;
}
