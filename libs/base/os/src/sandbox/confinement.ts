// A hook runs outside its host's sandbox. It notes that sandbox in its environment, and every command that it causes is held to the same.
import type { Sandbox } from '@oguard/model';
import { isInside } from '@oguard/util';
import { parseJson } from '../files/json.ts';
import { readText } from '../files/text.ts';
import { pipingWords } from '../processes/child-streams.ts';
import { offlineWords, sandboxWords } from './system.ts';

const VARIABLE = 'OGUARD_HOST_SANDBOX';

/** `inside` says that this process is in the sandbox already. */
type Noted = Sandbox & { inside?: true };

export const hostSandbox = (): Noted | undefined => parseJson(process.env[VARIABLE]) as Noted | undefined;

/** For this process and those that it starts. Where the system has no sandbox, commands run as they would without. */
export function confineCommands(sandbox: Sandbox): void {
  if (sandboxWords(sandbox)) process.env[VARIABLE] = JSON.stringify(sandbox);
}

export const mayWriteTo = (path: string): boolean => hostSandbox()?.writable.some((folder) => isInside(path, folder)) ?? true;

export interface Holding {
  offline?: boolean | undefined;
  /** The command enters a sandbox of its own, and one cannot always be made inside another. */
  ownSandbox?: boolean | undefined;
}

/** The words that put a command of the repository's into the sandbox, and its environment. Throws if the sandbox cannot be made. */
export function held(
  env: NodeJS.ProcessEnv,
  { offline, ownSandbox }: Holding = {},
): { before: string[]; env: NodeJS.ProcessEnv } {
  const host = hostSandbox();
  const enters = host !== undefined && !host.inside && !ownSandbox;
  const leavesNetwork = offline && !(host?.inside && !host.network);
  let before: string[] | undefined = [];
  if (enters) before = sandboxWords({ ...host, network: host.network && !offline });
  else if (leavesNetwork) before = offlineWords();
  if (!before) throw new Error('its sandbox cannot be made on this system');
  return {
    before: [...pipingWords(), ...before],
    env: host ? { ...env, [VARIABLE]: JSON.stringify({ ...host, inside: true }) } : env,
  };
}

/** Whether a program on the machine's own network listens on a port. Only Linux gives a sandbox another loopback. */
export function isListenedOn(port: number): boolean {
  const listening = new RegExp(`:${port.toString(16).padStart(4, '0')} 0+:0000 0A `, 'i');
  try {
    // This process may be in the sandbox itself, and the first one is not.
    return ['self', '1'].some((pid) =>
      ['tcp', 'tcp6'].some((table) => listening.test(readText(`/proc/${pid}/net/${table}`) ?? '')),
    );
  } catch {
    return false;
  }
}
