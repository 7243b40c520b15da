import { findRoot, head, Trees } from '@oguard/git';
import type { StepGate } from '@oguard/model';
import { ensureStateDir } from '@oguard/os';
import { Store } from '@oguard/store';

export interface Repository {
  root: string;
  trees: Trees;
  store: Store;
  /** Asked about each step of the repository's own, before that runs. */
  gate: StepGate;
}

export function openRepository(cwd: string, gate: StepGate): Repository {
  const root = findRoot(cwd);
  head(root);
  return { root, trees: new Trees(root), store: new Store(ensureStateDir(root)), gate };
}
