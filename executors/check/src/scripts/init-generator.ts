import type { Tree } from '@nx/devkit';
import { setUp } from '../set-up.ts';

export default function initGenerator(tree: Tree): void {
  setUp({ read: (path) => tree.read(path, 'utf-8') ?? undefined, write: (path, content) => tree.write(path, content) });
}
