// Where Cursor keeps its hooks and its MCP servers.
import { homedir } from 'node:os';
import { join } from 'node:path';

export const cursorHome = (): string => join(homedir(), '.cursor');
export const projectHooks = (root: string): string => join(root, '.cursor/hooks.json');
export const mcpFiles = (roots: string[]): string[] =>
  [...roots.map((root) => join(root, '.cursor')), cursorHome()].map((folder) => join(folder, 'mcp.json'));
export const userHooks = (): string => join(cursorHome(), 'hooks.json');
