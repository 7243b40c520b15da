// Where Cursor keeps its hooks.
import { homedir } from 'node:os';
import { join } from 'node:path';

export const cursorHome = (): string => join(homedir(), '.cursor');
export const projectHooks = (root: string): string => join(root, '.cursor/hooks.json');
export const userHooks = (): string => join(cursorHome(), 'hooks.json');
