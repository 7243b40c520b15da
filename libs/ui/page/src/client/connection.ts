// A served page's tie to `oguard ui`: the state as it changes, and the person's actions.
import type { FileDiff } from '@oguard/model';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { PageAction, PageReply, Snapshot } from '../snapshot.ts';
import { mayHavePass, send, takeLink } from './pass.ts';

export interface Connection {
  snapshot: Snapshot;
  /** Why what is shown may no longer be the state. */
  lost: string | undefined;
  /** Why the last action failed. */
  refusal: string | undefined;
  /** Undefined where the page can only be read. */
  act: ((action: PageAction) => void) | undefined;
}

const GONE = 'This page has lost `oguard ui`, so it may be out of date. Start that again. If this stays, open its new link.';
const RETRY_MS = 1000;

const addressOf = (path: string, fields: Record<string, string>): string =>
  `${path}?${new URLSearchParams({ key: new URLSearchParams(location.search).get('key') ?? '', ...fields })}`;

export async function fetchWholeFile(from: string, to: string, path: string): Promise<FileDiff> {
  const response = await fetch(addressOf('/file', { from, to, path }));
  const answer = (await response.json()) as FileDiff & PageReply;
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** `firstVersion` is undefined for a file, which follows nothing. */
export function useConnection(first: Snapshot, firstVersion: string | undefined): Connection {
  const [snapshot, setSnapshot] = useState(first);
  const [lost, setLost] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const [canAct, setCanAct] = useState(false);
  const queue = useRef(Promise.resolve());

  /** One at a time, so that answers are recorded in the order in which they were given. */
  function act(action: PageAction, { isQuiet = false } = {}): Promise<void> {
    queue.current = queue.current.then(async () => {
      const reply = await send(action).catch(() => undefined);
      if (reply) setCanAct(reply.token !== undefined);
      if (!isQuiet || reply?.token) setRefusal(reply ? reply.error : 'That did not reach `oguard ui`.');
    });
    return queue.current;
  }

  useEffect(() => {
    if (firstVersion === undefined) return;
    let version = firstVersion;
    let events: EventSource | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;

    async function follow(hasLink = false): Promise<void> {
      if (mayHavePass()) await act({ action: 'renew' }, { isQuiet: !hasLink });
      clearTimeout(timer);
      events?.close();
      // A browser gives one server only six connections, so a tab in the background lets go of its own.
      if (document.hidden) return;
      events = new EventSource(addressOf('/events', { version }));
      events.onopen = () => setLost(undefined);
      events.onmessage = ({ data }: MessageEvent<string>) => {
        const state = JSON.parse(data) as { snapshot: Snapshot; version: string };
        version = state.version;
        setSnapshot(state.snapshot);
        setLost(undefined);
      };
      events.addEventListener('fault', ({ data }: MessageEvent<string>) =>
        setLost(`The state cannot be read: ${JSON.parse(data) as string}`),
      );
      events.onerror = () => {
        events?.close();
        setLost(GONE);
        timer = setTimeout(() => void follow(), RETRY_MS);
      };
    }
    void follow(takeLink());
    addEventListener('hashchange', () => takeLink() && void follow(true));
    document.addEventListener('visibilitychange', () => void follow());
  }, []);

  return { snapshot, lost, refusal, act: canAct && !lost ? (action) => void act(action) : undefined };
}
