// A tab's right to act. It is kept for the tab, so it outlives a reload and is copied with a duplicate.
import type { PageAction, PageReply } from '../snapshot.ts';
import { recall, remember } from './storage.ts';

const held: Record<string, string | undefined> = {};

const read = (name: string): string | undefined => (held[name] ??= recall('sessionStorage', name));
const write = (name: string, value: string | undefined): void => remember('sessionStorage', name, (held[name] = value));

/** Moves a link's token from the address to the tab's storage, before anything is sent. False if there is none. */
export function takeLink(): boolean {
  const token = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (token === undefined) return false;
  write('link', token);
  write('claim', read('claim') ?? crypto.randomUUID());
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}

export const mayHavePass = (): boolean => (read('link') ?? read('pass')) !== undefined;

async function post(action: PageAction, token: string | undefined): Promise<PageReply> {
  const response = await fetch('/action', { method: 'POST', body: JSON.stringify({ ...action, token, claim: read('claim') }) });
  return (await response.json()) as PageReply;
}

/** Throws if the server cannot be reached. The address gets the server's key, which is new after a restart. */
export async function send(action: PageAction): Promise<PageReply> {
  const link = read('link');
  let reply = await post(action, link ?? read('pass'));
  // A used link takes nothing from a tab that has a pass of its own.
  if (link && !reply.token && read('pass')) reply = await post(action, read('pass'));
  if (reply.token) write('pass', reply.token);
  if (read('link') === link) write('link', undefined);
  const address = new URL(location.href);
  if (reply.key && reply.key !== address.searchParams.get('key')) {
    address.searchParams.set('key', reply.key);
    history.replaceState(null, '', address);
  }
  return reply;
}
