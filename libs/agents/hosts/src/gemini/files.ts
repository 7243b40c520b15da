// Where Gemini CLI keeps its files.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const geminiHome = (): string => resolve(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');

export const projectSettings = (root: string): string => join(root, '.gemini/settings.json');
export const userSettings = (): string => join(geminiHome(), 'settings.json');

const systemSettings = (): string =>
  process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ||
  join(process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli', 'settings.json');

/** In order of precedence. */
export const settingsFiles = (root: string | undefined): string[] => [
  systemSettings(),
  ...(root ? [projectSettings(root)] : []),
  userSettings(),
];
