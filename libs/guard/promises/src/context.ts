import type { Trees } from '@oguard/git';
import type { ObligationMode } from '@oguard/model';
import type { Store } from '@oguard/store';

/**
 * What it takes to track the checks that an agent promised to run.
 * A hook's context is one, and `promiseContextOf` makes one for a command.
 */
export interface PromiseContext {
  readonly root: string;
  readonly store: Store;
  readonly trees: Trees;
  /** Hides secrets. All text that is kept goes through it. */
  readonly mask: (text: string) => string;
  obligationMode(): Promise<ObligationMode>;
}
