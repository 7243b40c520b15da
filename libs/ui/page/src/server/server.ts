import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { FileDiff } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { GuardError, messageOf } from '@oguard/util';
import type { JudgedChange, PageAction, PageData, PageReply } from '../snapshot.ts';
import { pageDocument } from './document.ts';
import { Followers, type Watched } from './followers.ts';
import { Passes, ReadingKey } from './tokens.ts';

const LOOPBACK = '127.0.0.1';
const LONGEST_BODY = 1024;
const HEADERS = new Map([
  ['Cache-Control', 'no-store'],
  // A page in a frame could be clicked through a disguise.
  ['Content-Security-Policy', "frame-ancestors 'none'"],
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Referrer-Policy', 'same-origin'],
  ['X-Content-Type-Options', 'nosniff'],
]);

export interface Source extends Watched {
  act(action: Exclude<PageAction, { action: 'renew' }>): Promise<void>;
  /** Undefined for a verdict that is no longer kept. */
  past(key: string): Promise<JudgedChange | undefined>;
  /** One file's diff with all its lines. Undefined unless a page was shown a diff of those trees. */
  wholeFile(from: string, to: string, path: string): Promise<FileDiff | undefined>;
  /** The hashes of the passes that the last server on this port gave out, if it ran a short while ago. */
  recallPasses(port: number): string[];
  keepPasses(port: number, hashes: string[]): void;
}

export interface PageServer {
  port: number;
  /** A link that lets whoever has it read the page. */
  url: string;
  /** A link that lets one tab act. The token is in the fragment, which a browser sends to nobody. */
  link(): string;
  close(): void;
}

/** Only with `canAct` do the tabs of the last server on this port get their buttons back. */
export async function startServer(source: Source, wantedPort: number, canAct: boolean): Promise<PageServer> {
  const key = new ReadingKey();
  const passes = new Passes();
  const followers = new Followers(source);

  async function act(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers.origin === undefined) return reply(response, 403, { error: 'An action must come from the page.' });
    if (!(Number(request.headers['content-length']) <= LONGEST_BODY)) return reply(response, 413, { error: 'That is too long.' });
    const { token, claim, action, id } = (parseJson(await text(request)) ?? {}) as Record<string, unknown>;
    const known = passes.hashes.size;
    const pass = passes.admit(token, claim);
    if (pass === undefined)
      return reply(response, 403, { error: 'This link has been used. Press Enter where `oguard ui` runs for a new one.' });
    if (passes.hashes.size > known) source.keepPasses(port, [...passes.hashes]);
    const next = { token: pass, key: key.text };
    if (action === 'renew') return reply(response, 200, next);
    if ((action !== 'approve' && action !== 'reject' && action !== 'revoke' && action !== 'hand-over') || typeof id !== 'string')
      return reply(response, 400, { ...next, error: 'There is no such action.' });
    try {
      await source.act({ action, id });
    } catch (error) {
      return reply(response, error instanceof GuardError ? 409 : 500, { ...next, error: messageOf(error) });
    }
    await followers.refresh();
    reply(response, 200, next);
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(HEADERS);
    const { host = '', origin = `http://${host}` } = request.headers;
    // Another site's name can be made to resolve to this machine, but it then shows in Host. A forwarded port may differ.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) || origin !== `http://${host}`)
      return reply(response, 403, { error: 'This server answers only its own page.' });
    const [path, query] = (request.url ?? '').split('?');
    const route = `${request.method} ${path}`;
    if (route === 'POST /action') return act(request, response);
    if (!['GET /', 'GET /events', 'GET /file'].includes(route)) return reply(response, 404, { error: 'There is nothing here.' });
    const params = new URLSearchParams(query);
    const given = (name: string): string => params.get(name) ?? '';
    // Every user of the machine can reach the loopback address.
    if (!key.matches(params.get('key'))) {
      // A tab that is reloaded after a restart has an old key. It gets a page with nothing in it, which can show its pass.
      if (route === 'GET /' && request.headers.accept?.includes('text/html')) return sendPage(response, 403, {});
      return reply(response, 403, { error: 'Open the whole link that `oguard ui` printed. It is new each time that starts.' });
    }
    if (route === 'GET /events') return followers.add(response, given('version'));
    if (route === 'GET /file') {
      const file = await source.wholeFile(given('from'), given('to'), given('path'));
      return reply(response, file ? 200 : 404, file ?? { error: 'That version of the file is no longer stored.' });
    }
    const state = await followers.firstView();
    const past = params.has('verdict') ? await source.past(given('verdict')) : undefined;
    sendPage(response, 200, { ...state, past: past ? { [given('verdict')]: past } : {} });
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => reply(response, 500, { error: messageOf(error) }));
  });
  const port = await listen(server, wantedPort).catch(() => listen(server, 0));
  const url = `http://${LOOPBACK}:${port}/?key=${key.text}`;
  for (const hash of canAct ? source.recallPasses(port) : []) passes.hashes.add(hash);
  const close = (): void => {
    server.close().closeAllConnections();
    if (passes.hashes.size > 0) source.keepPasses(port, [...passes.hashes]);
  };
  return { port, url, link: () => `${url}#token=${passes.issueLink()}`, close };
}

function sendPage(response: ServerResponse, status: number, data: PageData): void {
  response.writeHead(status, { 'Content-Type': 'text/html; charset=utf-8' }).end(pageDocument(data));
}

function reply(response: ServerResponse, status: number, body: PageReply | FileDiff): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, LOOPBACK), 'listening');
  return (server.address() as AddressInfo).port;
}
