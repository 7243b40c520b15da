import { join, relative } from 'node:path';
import type { Tree } from '@nx/devkit';
import { setUp } from '@oguard/engine';
import { worktreeAround } from '@oguard/git';
import { POLICY_PATH } from '@oguard/util';

export default function initGenerator(tree: Tree): void {
  // The policy is read at the git root, which may lie above Nx's.
  const placed = (path: string): string =>
    path === POLICY_PATH ? relative(tree.root, join(worktreeAround(tree.root) ?? tree.root, path)) : path;
  setUp({
    read: (path) => tree.read(placed(path), 'utf-8') ?? undefined,
    write: (path, content) => tree.write(placed(path), content),
  });
}
