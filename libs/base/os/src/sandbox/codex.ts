// A guard command that the agent runs is itself inside the host's sandbox. Codex's is stricter than the one that hooks make.
import { readFileSync } from 'node:fs';

/** On Linux, Codex gives each command its own process ids, and kills all its processes when it ends. */
export function backgroundEndsWithCommand(): boolean {
  try {
    return readFileSync('/proc/1/cmdline', 'latin1').includes('codex-linux-sandbox');
  } catch {
    return false;
  }
}

/** Without the network, a test cannot even listen on loopback there. */
export function agentSandbox(): { network: boolean } | undefined {
  if (process.env.CODEX_SANDBOX_NETWORK_DISABLED) return { network: false };
  return process.env.CODEX_SANDBOX || backgroundEndsWithCommand() ? { network: true } : undefined;
}
