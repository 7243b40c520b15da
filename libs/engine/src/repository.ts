import { Store } from '@oguard/store';
import { ensureStateDir, findRoot, head, Trees } from '@oguard/system';

export interface Repository {
  root: string;
  trees: Trees;
  store: Store;
}

export function openRepository(cwd: string): Repository {
  const root = findRoot(cwd);
  head(root);
  return { root, trees: new Trees(root), store: new Store(ensureStateDir(root)) };
}
