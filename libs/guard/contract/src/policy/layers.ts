import type { Layer } from '@oguard/model';

/** Strongest first. The defaults hold wherever no layer speaks. */
export const LAYERS: readonly Layer[] = ['organisation', 'global', 'module', 'task', 'inferred', 'default'];
