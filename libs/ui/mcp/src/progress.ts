import type { ServerContext } from '@modelcontextprotocol/server';

/** A client may give up on a call that says nothing for long, and one test can take minutes. */
const REPEAT_MS = 5000;

export interface Progress {
  say(this: void, text: string): void;
  end(): void;
}

/** Silent unless the client asked. The number counts the notices, since it must rise while the plan may still grow. */
export function progressOf({ mcpReq: request }: ServerContext): Progress {
  const progressToken = request._meta?.progressToken;
  let [progress, message] = [0, ''];
  const send = (): void => {
    if (progressToken === undefined || request.signal.aborted) return;
    const params = { progressToken, progress: ++progress, message: message || undefined };
    // It fails only if the client has gone, which cancels the call too.
    request.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
  const timer = setInterval(send, REPEAT_MS);
  return {
    say(text) {
      if (text === message) return;
      message = text;
      send();
    },
    end: () => clearInterval(timer),
  };
}
