// The side of a warm runner that talks to the guard.
import type { WarmReply, WarmRequest, WarmRun } from '@oguard/model';

export type Answer = Omit<WarmReply, 'megabytes'>;

/** Has the job run afresh. */
export const NO_ANSWER: Answer = { failed: false };

/** A fault can make other files hang. So one that has failed waits only this long for them, and is then reported without them. */
export const AFTER_FAILED_FILE_MS = 2000;

export function reply(answer: Answer): void {
  process.send!({ ...answer, megabytes: process.memoryUsage.rss() / 2 ** 20 } satisfies WarmReply);
}

/** Answers one run after another. If a run throws, the process ends, and the guard runs that job afresh. */
export function serveWarm(run: (request: WarmRun, cancelled: AbortSignal) => Promise<Answer>): void {
  let current = new AbortController();
  process.on('message', (request: WarmRequest) => {
    if ('cancel' in request) return current.abort();
    current = new AbortController();
    run(request, current.signal).then(reply, () => process.exit(1));
  });
  process.on('disconnect', () => process.exit(0));
}
