// @module-tag outer
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { RUNS_NOTHING } from '../support/cases.ts';
import { Repo } from '../support/repo.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';
import { inTerminal, LINK } from '../support/terminal.ts';

async function send(url, headers = {}, body?) {
  const sent = request(url, { method: body ? 'POST' : 'GET', headers }).end(body && JSON.stringify(body));
  const [response] = await once(sent, 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('an action takes our own Host and Origin, and a token that has not been spent', async () => {
  const repo = Repo.of({ ...SINGLE, '.oguard/policy.yaml': RUNS_NOTHING });
  await repo.run('start', '--goal', 'Swap', '--sensitive', 'src/add.js');
  const { id } = (await repo.edit(...HARMLESS).fast()).violations.find(({ needs_approval }) => needs_approval);
  const { origin, port, search, hash } = new URL(await inTerminal(repo, ['ui', '--port', '0']).next(LINK));
  const token = hash.slice('#token='.length);
  const act = (headers, fields = {}) => send(`${origin}/action`, headers, { action: 'approve', id, token, ...fields });

  const page = await send(`${origin}/${search}`);
  expect([page.status, page.body.includes(token), page.headers['content-security-policy']]).toEqual([
    200,
    false,
    "frame-ancestors 'none'",
  ]);
  const foreign = `example.invalid:${port}`;
  const refused = [
    await send(`${origin}/${search}`, { host: foreign }),
    await send(`${origin}/events${search}`, { origin: 'http://example.invalid' }),
    await act({ host: foreign, origin: `http://${foreign}` }),
    await act({ origin: 'http://127.0.0.1:1' }),
    await act({ origin: 'null' }),
    await act({}),
    await act({ origin }, { token: 'guessed' }),
    await act({ origin }, { token: undefined }),
    await act({ origin }, { token: search.slice('?key='.length) }),
    await act({ origin }, { id: 'x'.repeat(2000) }),
    await send(`${origin}/cli.cjs`),
  ];
  expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403, 403, 403, 403, 403, 413, 404]);

  const mistaken = await act({ origin }, { id: 'not-shown' });
  expect([mistaken.status, (await act({ origin })).status]).toEqual([409, 403]);
  expect((await repo.fast()).approved).toEqual([]);
  expect((await act({ origin }, { token: JSON.parse(mistaken.body).token })).status).toBe(200);
  expect((await repo.fast()).approved).toMatchObject([{ id }]);
});

test('a busy port gives way to a free one, and without a terminal the link only lets its holder read', async () => {
  const busy = createServer().listen(0, '127.0.0.1');
  await once(busy, 'listening');
  const { port } = busy.address() as { port: number };
  const repo = Repo.of(SINGLE);
  const { child, ended } = repo.start(process.execPath, [CLI, 'ui', '--port', String(port)]);
  onTestFinished(() => {
    busy.close();
    child.kill();
  });
  const shown = JSON.parse(String(await once(child.stdout, 'data')));
  expect(shown).toEqual({
    url: expect.stringMatching(`^http://127.0.0.1:${shown.port}/\\?key=[\\w-]{22}$`),
    port: expect.any(Number),
    can_act: false,
  });
  expect(shown.port).not.toBe(port);

  const { origin } = new URL(shown.url);
  for (const path of ['/', '/events', '/?key=', `/?key=${'a'.repeat(22)}`, '/events?key=wrong'])
    expect(await send(origin + path)).toMatchObject({
      status: 403,
      body: expect.stringMatching(/^\{"error":"Open the whole link/),
    });

  await repo.run('uninstall', '--all', '--purge');
  expect([(await send(shown.url)).body, repo.has('.oguard')]).toEqual([expect.stringContaining('was deleted'), false]);
  await repo.run('start', '--goal', 'After a purge');
  expect((await send(shown.url)).body).toContain('After a purge');
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ exit: 0, stderr: '' });
});
