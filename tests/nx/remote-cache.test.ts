// @module-tag outer
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { SHELL_TESTED } from '../support/shell-tested.ts';
import { HARMLESS, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

/** Nx's protocol for a self-hosted cache, on loopback. */
async function cacheServer() {
  const entries = new Map();
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      const known = entries.get(request.url);
      if (!/^Bearer (team|ci)$/.test(request.headers.authorization))
        response.writeHead(401, { 'content-type': 'text/plain' }).end('Who?');
      else if (request.method === 'GET') response.writeHead(known ? 200 : 404).end(known);
      else response.writeHead(known ? 409 : (entries.set(request.url, body), 200)).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const env = {
    NX_SELF_HOSTED_REMOTE_CACHE_SERVER: `http://127.0.0.1:${server.address().port}`,
    NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN: 'team',
  };
  return { entries, env, stop };
}

/** A clone at another path. NODE_OPTIONS is in every key, so the first repository's spy serves both. */
function cloneOf(repo) {
  const clone = new SteadyRepo();
  clone.git('clone', '--quiet', repo.dir, '.');
  clone.env.NODE_OPTIONS = repo.env.NODE_OPTIONS;
  repo.launches();
  return clone.install();
}

const testsRun = (repo) => repo.launches().filter((line) => line.includes('.test.js'));
const harmless = (repo) => repo.edit(TAX, 'net * 0.25', '0.25 * net').commit();
const swapped = (repo) => repo.edit(...HARMLESS).commit();
const FROM_PARENT = ['--base', 'HEAD~1', '--full'];

test('a clone that shares only the cache runs no test, and gives the same verdict on a bugfix', async () => {
  const { env } = await cacheServer();
  const repo = SteadyRepo.of(WORKSPACE);
  await repo.run('start', '--kind', 'bugfix', '--goal', 'No tax on refunds', '--scope', 'packages/core/**');
  repo
    .edit(TAX, 'return net', 'return Math.max(0, net)')
    .append(TESTS.tax, "test('spares refunds', () => assert.equal(tax(-4), 0));\n");
  await repo.run('contract', '--save');
  const first = await repo.commit().final(...FROM_PARENT, { env });
  expect(first).toMatchObject({ exit: 0, reproduction: { state: 'proven' }, checks_cached: 0 });

  const second = await cloneOf(repo).final(...FROM_PARENT, { env });
  expect(testsRun(repo)).toEqual([]);
  const { status, tree, violations, reproduction, impact } = first;
  expect(second).toMatchObject({
    status,
    tree,
    violations,
    reproduction,
    impact,
    checks_run: 0,
    checks_cached: first.checks_run,
  });
  expect(second.checks).toMatchObject(first.checks.map(({ id }) => ({ id, remote: 'any', nx_cache_hit: true })));
  expect((await cloneOf(repo).final(...FROM_PARENT, '--no-cache', { env })).checks_cached).toBe(0);
});

test('results are shared by the file, so shards serve a whole run, and a failure is never shared', async () => {
  const { env } = await cacheServer();
  const repo = SteadyRepo.of(WORKSPACE)
    .edit(TAX, 'return net', 'return net === 100 ? net * 0.25 : 0 * net')
    .edit(TESTS.gross, '100), 125', '200), 250')
    .commit();
  for (const index of [1, 2]) await repo.final(...FROM_PARENT, '--shard', `${index}/2`, { env });
  const { checks } = await cloneOf(repo).final(...FROM_PARENT, { env });
  expect(
    checks
      .filter(({ kind }) => kind === 'test')
      .map(({ id, status, cached }) => `${id} ${status} ${cached}`)
      .toSorted(),
  ).toEqual([`test:${TESTS.gross} failed false`, `test:${TESTS.tax} passed true`]);
});

test("CI takes what CI made, and not a developer's pass that rests on their shell", async () => {
  const { env } = await cacheServer();
  // The variable is read in a child process that is not Node, so no key can hold it.
  const script = 'test -n "$ONLY_ON_MY_MACHINE" || ! grep -q "0.25 . net" src/tax.js';
  const repo = SteadyRepo.of({ ...WORKSPACE, 'packages/core/check.sh': script });
  harmless(repo.edit('packages/core/package.json', 'node --test', 'sh check.sh').commit());
  const inCi = { env: { ...env, CI: 'true' } };
  const sources = ({ checks }) => Object.fromEntries(checks.map(({ id, remote }) => [id, remote]));
  expect(await repo.final(...FROM_PARENT, { env: { ...env, ONLY_ON_MY_MACHINE: '1' } })).toMatchObject({ exit: 0 });

  expect(await cloneOf(repo).final(...FROM_PARENT, inCi)).toMatchObject({ status: 'block', checks_cached: 0 });
  // The developer's own state folder gives CI nothing either.
  const second = await repo.final(...FROM_PARENT, inCi);
  expect(second.status).toBe('block');
  expect(sources(second)).toMatchObject({ 'test:core': undefined, [`test:${TESTS.gross}`]: 'ci' });
});

test("developers take CI's results", async () => {
  const { env } = await cacheServer();
  const repo = swapped(SteadyRepo.of(SHELL_TESTED));
  await repo.final(...FROM_PARENT, { env: { ...env, CI: 'true', NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN: 'ci' } });
  expect((await cloneOf(repo).final(...FROM_PARENT, { env })).checks_cached).toBeGreaterThan(0);
});

test('the policy says whose evidence counts', async () => {
  const { env, entries } = await cacheServer();
  const repo = SteadyRepo.of(SHELL_TESTED);
  const keyFile = (name) => join(repo.outside, name);
  const { public_key } = await repo.run('policy', 'keygen', keyFile('ci.key'));
  const trusting = (whom) => ({ '.oguard/policy.yaml': `version: 1\ntrust: { evidence: ${whom} }\n` });
  const signing = (name) => ({ env: { ...env, OGUARD_SIGNING_KEY: keyFile(name) } });
  const cachedIn = async (where, options = { env }) => (await where.final(...FROM_PARENT, options)).checks_cached;

  await swapped(repo).final(...FROM_PARENT, { env });
  const clone = cloneOf(repo);
  expect(await cachedIn(clone)).toBeGreaterThan(0);
  // What it fetched under the earlier policy no longer counts either.
  expect(await cachedIn(clone.write(trusting('none')))).toBe(0);

  const unsigned = [...entries.values()];
  repo.write(trusting(public_key)).commit().edit('src/add.js', 'b + a', 'b + a + 0').commit();
  await cachedIn(repo, signing('ci.key'));
  expect((await cloneOf(repo).final(...FROM_PARENT, { env })).checks[0]).toMatchObject({ cached: true, remote: public_key });
  for (const url of entries.keys()) entries.set(url, unsigned[0]);
  expect(await cachedIn(cloneOf(repo))).toBe(0);
});

test('the signing key is kept from the commands that the guard runs', async () => {
  const policy = 'version: 1\nchecks:\n  blind: { command: test -z "$OGUARD_SIGNING_KEY", when: fast }\n';
  const repo = swapped(Repo.of({ ...SHELL_TESTED, '.oguard/policy.yaml': policy }));
  const { checks } = await repo.final(...FROM_PARENT, { env: { OGUARD_SIGNING_KEY: 'a secret' } });
  expect(checks).toContainEqual(expect.objectContaining({ id: 'blind', status: 'passed' }));
});

test('a cache that refuses or is gone means running here, with a warning', async () => {
  const { env, stop } = await cacheServer();
  const repo = swapped(SteadyRepo.of(SHELL_TESTED));
  const refused = await repo.final(...FROM_PARENT, { env: { ...env, NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN: 'old' } });
  stop();
  const gone = await cloneOf(repo).final(...FROM_PARENT, { env });
  for (const verdict of [refused, gone]) {
    expect(rules(verdict)).toEqual(['warn cache.unreachable']);
    expect(verdict).toMatchObject({ complete: true, checks_cached: 0 });
  }
});
