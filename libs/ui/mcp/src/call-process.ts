// Each call gets a process of its own, as a command does. So no memo outlives an edit or an install, nothing that a call
// prints reaches the protocol, slow planning delays no other call, and the server holds on to nothing.
import { fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { assetsDir, sendSignal } from '@oguard/os';
import { errorDocument, GuardError } from '@oguard/util';
import type { Call, Message, Outcome } from './messages.ts';

/** A cancelled call ends by itself well before this, unless it is busy with work that never yields. */
const PATIENCE_MS = 4000;

/** Resolves once the process has gone. A cancelled call ends as a failure, which nobody reads. */
export function callInProcess(call: Call, signal: AbortSignal, onProgress: (text: string) => void): Promise<Outcome> {
  const script = join(assetsDir(), 'cli.cjs');
  return new Promise((resolve) => {
    // It leads a group, so that the programs which it has started for planning can be ended with it.
    const child = fork(script, ['mcp', '--one-call'], {
      cwd: assetsDir(),
      execArgv: [],
      detached: process.platform !== 'win32',
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    let outcome: Outcome | undefined;
    let timer: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      child.kill('SIGTERM');
      timer = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS);
    };
    const end = (cause: string): void => {
      signal.removeEventListener('abort', cancel);
      clearTimeout(timer);
      if (!outcome && child.pid) sendSignal(-child.pid, 'SIGTERM');
      resolve(outcome ?? { failure: errorDocument(endedEarly(script, cause)) });
    };
    signal.addEventListener('abort', cancel);
    child.on('message', (message: Message) => {
      if ('progress' in message) onProgress(message.progress);
      else outcome = message;
    });
    child.on('error', ({ message }) => end(message));
    child.on('close', (code, killedBy) => end(killedBy ?? `exit code ${code}`));
    // If this cannot be sent, the process has gone, and its end says why.
    if (child.connected) child.send(call, () => {});
  });
}

const endedEarly = (script: string, cause: string): Error =>
  existsSync(script)
    ? new Error(`The process for this call ended with no answer (${cause}).`)
    : new GuardError(
        'binary-missing',
        'The oguard package was moved or removed while its MCP server was running.',
        'Ask the user to install it if it is gone, and to restart the server.',
      );
