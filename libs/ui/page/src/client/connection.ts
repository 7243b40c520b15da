// A served page's tie to `oguard ui`: the state as it changes, and the person's actions.
import { useEffect, useRef, useState } from 'preact/hooks';
import type { PageAction, PageData, PageReply, Snapshot } from '../snapshot.ts';
import { recall, remember } from './storage.ts';

export interface Connection {
  snapshot: Snapshot;
  /** Why what is shown may no longer be the state. */
  lost: string | undefined;
  /** Why the last action failed. */
  refusal: string | undefined;
  /** Undefined where the page can only be read. */
  act: ((action: PageAction) => void) | undefined;
}

const GONE = 'This page has lost `oguard ui`, so it may be out of date. Start that again, and open its link.';

export function useConnection({ snapshot: first, writtenAt }: PageData): Connection {
  const [snapshot, setSnapshot] = useState(first);
  const [lost, setLost] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const [canAct, setCanAct] = useState(false);
  const token = useRef(recall('sessionStorage', 'token'));
  const queue = useRef(Promise.resolve());

  async function send(action: PageAction, given: string | undefined): Promise<void> {
    try {
      const response = await fetch('/action', {
        method: 'POST',
        body: JSON.stringify({ ...action, token: given ?? token.current }),
      });
      const reply = (await response.json()) as PageReply;
      // A used link takes nothing from a tab that has a token of its own.
      if (given && !reply.token && token.current) return await send(action, undefined);
      remember('sessionStorage', 'token', (token.current = reply.token));
      setCanAct(reply.token !== undefined);
      setRefusal(reply.error);
    } catch {
      setRefusal('That did not reach `oguard ui`.');
    }
  }
  // Each token comes with the answer to the last, so actions go one at a time.
  const act = (action: PageAction, given?: string): void => {
    queue.current = queue.current.then(() => send(action, given));
  };

  useEffect(() => {
    if (writtenAt !== undefined) return undefined;
    const takeToken = (): boolean => {
      const given = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
      if (given === undefined) return false;
      history.replaceState(null, '', location.pathname + location.search);
      act({ action: 'renew' }, given);
      return true;
    };
    if (!takeToken() && token.current) act({ action: 'renew' });
    addEventListener('hashchange', takeToken);

    const events = new EventSource(`/events${location.search}`);
    events.onmessage = ({ data }: MessageEvent<string>) => {
      setSnapshot(JSON.parse(data) as Snapshot);
      setLost(undefined);
    };
    events.addEventListener('fault', ({ data }: MessageEvent<string>) =>
      setLost(`The state cannot be read: ${JSON.parse(data) as string}`),
    );
    events.onerror = () => setLost(GONE);
    return () => events.close();
  }, []);

  return { snapshot, lost, refusal, act: canAct && !lost ? act : undefined };
}
