// One hook call, from the payload on stdin to the reply on stdout.
import { writeFileSync } from 'node:fs';
import { logCall, logFault } from '@oguard/conversation';
import { HOSTS, senderOf } from '@oguard/hosts';
import type { Reply } from '@oguard/model';
import { GuardError, messageOf } from '@oguard/util';
import { HookContext } from './context.ts';
import { dispatch } from './dispatch.ts';
import { readPayload } from './payload.ts';
import { servedWorktree } from './served.ts';

/** Answers one hook call and ends the process. Whatever goes wrong, it exits 0, as any other status may stop the agent. */
export async function runHook(givenHost: string, args: string[]): Promise<never> {
  let hostName = givenHost.toLowerCase();
  let payload: Record<string, unknown> | undefined;
  let hook: HookContext | undefined;
  const answer = (reply: Reply, isWhole = false): never => {
    const documents = [(payload && HOSTS.get(hostName)?.render(reply, payload)) ?? []].flat();
    try {
      for (const document of documents) writeFileSync(1, `${JSON.stringify(document)}\n`);
      if (isWhole) hook?.noteAnswered();
      if (hook?.worktree) logCall(hook.worktree, hook.event.type, hook.call);
    } catch {
      // The host has stopped listening, or the state cannot be written.
    }
    return process.exit(0);
  };
  const fail = (error: unknown): never => {
    // Until the first commit there is no baseline, and so nothing to judge.
    if (error instanceof GuardError && error.code === 'no-commit') return answer(hook?.settled ?? {});
    if (hook) hook.log(error);
    else logFault(placeOfFault(hostName, payload), { host: hostName, event: 'unknown' }, error);
    // At a stop, silence would be taken for a pass.
    const notice = `oguard could not check this change, so it is not verified: ${messageOf(error).split('\n')[0]}`;
    return answer(hook?.event.type === 'stop' ? { notice } : (hook?.settled ?? {}));
  };
  process.on('uncaughtException', fail);
  try {
    if (/^(off|0|false)$/i.test(process.env.OGUARD ?? '')) return drainAndLeave();
    payload = readPayload();
    const sender = senderOf(hostName, payload);
    if (sender === undefined) return process.exit(0);
    hostName = sender;
    const host = HOSTS.get(hostName);
    if (!host) throw new Error(`There is no host ${hostName}; use one of ${[...HOSTS.keys()].join(', ')}`);
    const event = host.parse(payload);
    const viaNx = args.join('=').toLowerCase().includes('--via=nx');
    hook = event && new HookContext({ ...event, project: host.projectOf(payload) }, hostName, host, viaNx);
    return answer(hook ? await dispatch(hook) : {}, true);
  } catch (error) {
    return fail(error);
  }
}

function placeOfFault(hostName: string, payload: Record<string, unknown> = {}): string | undefined {
  try {
    const cwd = (typeof payload.cwd === 'string' && payload.cwd) || '.';
    const key = `${hostName}:${String(payload.session_id ?? payload.sessionId ?? payload.conversation)}`;
    return servedWorktree(HOSTS.get(hostName)?.projectOf(payload), cwd, key);
  } catch {
    return undefined;
  }
}

function drainAndLeave(): never {
  try {
    readPayload();
  } catch {
    // Switched off, it has nothing to log.
  }
  return process.exit(0);
}
