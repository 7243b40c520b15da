import { findRoot, head, Trees } from '@oguard/git';
import type { StepGate } from '@oguard/model';
import { ensureStateDir } from '@oguard/os';
import { Store, type Repository } from '@oguard/store';

export function openRepository(cwd: string, gate: StepGate): Repository {
  const root = findRoot(cwd);
  head(root);
  return { root, trees: new Trees(root), store: new Store(ensureStateDir(root)), gate };
}
