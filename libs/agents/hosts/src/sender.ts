// Who sent a payload. Some programs run the hooks in Claude Code's settings too, and speak their own protocol to them.
import { parseLenientJson, readText } from '@oguard/os';
import { HOSTS } from './hosts.ts';
import { textsIn, type Fields } from './protocol/fields.ts';

/** The name of the host to answer as. Undefined if that host's own hook gets this event too, and this call must do nothing. */
export function senderOf(named: string, payload: Fields): string | undefined {
  if (named !== 'claude') return named;
  for (const [name, { runsClaudeHooks }] of HOSTS)
    if (runsClaudeHooks?.sent(payload))
      return runsClaudeHooks.hookFiles(payload).some((file) => holdsHook(file, name)) ? undefined : name;
  return named;
}

function holdsHook(file: string, host: string): boolean {
  const text = readText(file);
  if (!text?.includes('oguard')) return false;
  const call = new RegExp(`oguard.*(hook\\.cjs['"]?| hook) ${host}\\b`, 's');
  return textsIn(parseLenientJson(text)).some((command) => call.test(command));
}
