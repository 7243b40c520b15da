import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { parseJson } from '@oguard/os';
import { GuardError, messageOf } from '@oguard/util';
import type { PageAction, PageReply } from '../snapshot.ts';
import { pageDocument } from './document.ts';
import { Followers, type Watched } from './followers.ts';
import { ReadingKey, Tokens } from './tokens.ts';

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
}

export interface PageServer {
  port: number;
  /** A link that lets whoever has it read the page. */
  url: string;
  /** A link that lets one tab act. The token is in the fragment, which a browser sends to nobody. */
  link(): string;
  close(): void;
}

export async function startServer(source: Source, wantedPort: number): Promise<PageServer> {
  const key = new ReadingKey();
  const tokens = new Tokens();
  const followers = new Followers(source);

  async function act(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers.origin === undefined) return reply(response, 403, { error: 'An action must come from the page.' });
    if (!(Number(request.headers['content-length']) <= LONGEST_BODY)) return reply(response, 413, { error: 'That is too long.' });
    const { token, action, id } = (parseJson(await text(request)) ?? {}) as Record<string, unknown>;
    if (!tokens.spend(token))
      return reply(response, 403, { error: 'This link has been used. Press Enter where `oguard ui` runs for a new one.' });
    const next = { token: tokens.issue() };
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
    if (route !== 'GET /' && route !== 'GET /events') return reply(response, 404, { error: 'There is nothing here.' });
    // Every user of the machine can reach the loopback address.
    if (!key.matches(new URLSearchParams(query).get('key')))
      return reply(response, 403, { error: 'Open the whole link that `oguard ui` printed. It is new each time that starts.' });
    if (route === 'GET /events') return followers.add(response);
    const document = pageDocument({ snapshot: await followers.current() });
    response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8' }).end(document);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => reply(response, 500, { error: messageOf(error) }));
  });
  const port = await listen(server, wantedPort).catch(() => listen(server, 0));
  const url = `http://${LOOPBACK}:${port}/?key=${key.text}`;
  return { port, url, link: () => `${url}#token=${tokens.issue()}`, close: () => server.close().closeAllConnections() };
}

function reply(response: ServerResponse, status: number, body: PageReply): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, LOOPBACK), 'listening');
  return (server.address() as AddressInfo).port;
}
