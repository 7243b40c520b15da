import type { Trees } from '@oguard/git';
import type { StepGate } from '@oguard/model';
import type { Store } from './store.ts';

/** An open repository: its files as git trees, and the guard's state. */
export interface Repository {
  root: string;
  trees: Trees;
  store: Store;
  /** Asked about each step of the repository's own, before that runs. */
  gate: StepGate;
}
