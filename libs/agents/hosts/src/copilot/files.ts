// Where Copilot CLI keeps its files.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const copilotHome = (): string => resolve(process.env.COPILOT_HOME || join(homedir(), '.copilot'));

/** Every JSON file in these holds hooks. */
export const projectHooks = (root: string): string => join(root, '.github/hooks');
export const userHooks = (): string => join(copilotHome(), 'hooks');

/** In order of precedence. */
export const settingsFiles = (root: string | undefined): string[] => [
  ...(root ? ['settings.local.json', 'settings.json'].map((name) => join(root, '.github/copilot', name)) : []),
  join(copilotHome(), 'settings.json'),
];

export const conversationsFolder = (): string => join(copilotHome(), 'session-state');
export const transcriptOf = (conversationId: string): string => join(conversationsFolder(), conversationId, 'events.jsonl');
