// The life of a call's process: it gets one call, reports progress, and ends with the outcome or when it is cancelled.
import { sendSignal } from '@oguard/os';
import { errorDocument } from '@oguard/util';
import { progressText } from '@oguard/views';
import type { Call, Message, Outcome } from '../messages.ts';
import type { Following } from './operations.ts';
import { perform } from './perform.ts';

/** Time for a check to take its commands out of the queue. */
const GRACE_MS = 2000;

export function answerOneCall(): void {
  const cancelled = new AbortController();
  let hasCommands = false;
  const send = (message: Message, then = (): void => {}): void => void process.send!(message, then);
  const cancel = (): void => {
    cancelled.abort();
    if (hasCommands) setTimeout(leaveUnanswered, GRACE_MS);
    else leaveUnanswered();
  };
  const answer = (outcome: Outcome): void => {
    if (cancelled.signal.aborted) leaveUnanswered();
    else send(outcome, () => process.exit(0));
  };
  const fail = (error: unknown): void => {
    if (process.env.OGUARD_DEBUG) console.error(error);
    answer({ failure: errorDocument(error) });
  };
  const following: Following = {
    signal: cancelled.signal,
    onProgress(finished, planned) {
      // Until now the signal has ended this process at once, even in work that never yields.
      if (!hasCommands) process.on('SIGTERM', cancel);
      hasCommands = true;
      send({ progress: progressText(finished, planned) });
    },
  };
  // A server that is killed sends no signal, but its channel closes.
  process.on('disconnect', cancel).on('uncaughtException', fail);
  process.once('message', (call: Call) => void perform(call, following).then((given) => answer({ answer: given }), fail));
}

/** Ends this process's group, with any program that it started for planning. The worker has a group of its own. */
function leaveUnanswered(): never {
  sendSignal(-process.pid, 'SIGTERM');
  return process.exit(1);
}
