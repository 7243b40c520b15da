export type SettingsHost = 'claude' | 'codex';

/** Each is registered for every tool. Timeouts are in seconds. */
const EVENTS: { name: string; timeout: number; only?: SettingsHost }[] = [
  { name: 'SessionStart', timeout: 30 },
  { name: 'UserPromptSubmit', timeout: 30 },
  { name: 'PreToolUse', timeout: 30 },
  { name: 'PostToolUse', timeout: 60 },
  { name: 'PostToolUseFailure', timeout: 60, only: 'claude' },
  { name: 'Stop', timeout: 180 },
  // The most that Codex allows.
  { name: 'SessionEnd', timeout: 3 },
];

export const eventsOf = (host: SettingsHost): { name: string; timeout: number }[] =>
  EVENTS.filter(({ only = host }) => only === host);
