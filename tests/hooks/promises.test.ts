import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { HookedRepo } from '../support/in-process.ts';
import { HARMLESS } from '../support/sources.ts';
import { DIRECTIVE, fenced, HOSTS, promise, repoIn, talkIn, unseen } from '../support/talk.ts';

test('an edit makes evidence stale, unless it is to prose, and the verdict carries the receipt', async () => {
  const repo = repoIn('report', HookedRepo);
  const talk = await talkIn(repo);
  const { id } = await promise(repo, DIRECTIVE);
  await talk.shell('npm test');
  repo.write({ 'NOTES.md': 'Words.\n' });
  expect(await talk.receipt()).toMatchObject({ status: 'clear' });
  await talk.edit(...HARMLESS);
  expect((await repo.final()).receipt).toMatchObject({
    status: 'blocked',
    blockers: [{ id, reason: expect.stringContaining('changed') }],
  });
  expect(await repo.run('defer', id, '--reason', ' ')).toMatchObject({ exit: 1 });
  await repo.run('defer', id, '--reason', 'The database is down');
  expect(await talk.receipt()).toMatchObject({
    status: 'conditional',
    deferred: 1,
    limitations: [expect.stringContaining('is down')],
  });
  expect(await promise(repo, { ...DIRECTIVE, version: 9 })).toMatchObject({ exit: 1, error: { code: 'invalid-directive' } });
});

test('a promise and a finding hold a stop in one message, twice at most, and the agent cannot switch that off', async () => {
  const repo = repoIn('enforce', HookedRepo);
  const talk = await talkIn(repo);
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy');
  talk.say(fenced());
  repo.edit('.oguard/policy.yaml', 'enforce', 'off');
  await talk.edit('src/add.test.js', 'test("', 'test.skip("');
  const held = { hold: expect.stringMatching(/test\.weakened[^]*The tests pass/) };
  expect([await talk.stop(), await talk.stop(), await talk.stop()]).toEqual([
    held,
    held,
    { user: expect.stringContaining('The tests pass') },
  ]);
});

test('a conversation that was joined late, or sent something unreadable, is never clear', async () => {
  const repo = repoIn('report', HookedRepo);
  const [late, garbled] = [unseen(repo), await talkIn(repo, 'codex')];
  await late.start('resume');
  await garbled.raw('{"session_id":');
  const reduced = { status: 'conditional', coverage: 'reduced' };
  expect([await late.receipt(), await garbled.receipt()]).toMatchObject([reduced, reduced]);
});

test.for(HOSTS)('PRD-ACC-104: nothing that %s keeps private reaches a byte of the state', async (host) => {
  const repo = repoIn('enforce', HookedRepo);
  repo.env.OGUARD_DEBUG = '1';
  const talk = await talkIn(repo, host);
  // An open connection keeps the write-ahead log from being folded in and removed.
  const reader = openDatabase(join(repo.dir, '.oguard/state/state.db'));
  onTestFinished(() => reader.close());
  reader.pragma('user_version');
  const token = `ghp_${'SENTINEL'.padEnd(36, 'x')}`;
  await talk.prompt('SENTINEL prompt');
  talk.record(
    { type: 'user', message: { content: `SENTINEL ${fenced({ claim: 'SENTINEL' })}` } },
    { type: 'attachment', attachment: { content: 'SENTINEL' } },
    {
      type: 'assistant',
      message: { content: [{ type: 'thinking', thinking: fenced({ claim: 'SENTINEL' }), signature: 'SENTINEL' }] },
    },
    { type: 'response_item', payload: { type: 'reasoning', summary: [{ text: fenced({ claim: 'SENTINEL' }) }] } },
  );
  await talk.say("SENTINEL, so I'll run the tests for SENTINEL.");
  await talk.say(`SENTINEL ${fenced({ claim: `It works with ${token}` })} ${fenced({ kind: 'SENTINEL' })}`);
  await talk.shell(`API_TOKEN=${token} npm test`, { exit: 1, output: 'SENTINEL output' });
  await talk.shell(`git push --force https://me:${token}@example.test/x main`);
  await talk.raw('{"prompt": SENTINEL');
  await talk.raw('SENTINEL');
  const stop = await talk.stop('SENTINEL last words');
  await talk.shell('npm test', { output: 'SENTINEL output' });
  await repo.run('backfill', '--full');
  expect(stop.hold).toContain('It works with');

  const state = join(repo.dir, '.oguard/state');
  const files = readdirSync(state, { recursive: true, encoding: 'utf8' }).filter((name) => statSync(join(state, name)).isFile());
  expect(files).toEqual(expect.arrayContaining(['state.db-wal', 'hook-errors.log']));
  expect(files.filter((name) => /sentinel/i.test(readFileSync(join(state, name), 'latin1')))).toEqual([]);
  expect(JSON.stringify([await talk.receipt(), await repo.run('status')])).not.toMatch(/sentinel/i);
});

test('PRD-ACC-106: a hook opens no socket, and its latency shows in stats', async () => {
  const repo = repoIn();
  repo.write({ 'node_modules/watch.cjs': "require('net').Socket.prototype.connect = globalThis.fetch = () => process.exit(9);" });
  repo.env.NODE_OPTIONS = `--require ${JSON.stringify(join(repo.dir, 'node_modules/watch.cjs'))}`;
  const talk = await talkIn(repo);
  talk.say(fenced());
  await talk.shell('npm test');
  await talk.stop();
  const measured = { calls: 1, median_ms: expect.any(Number), p95_ms: expect.any(Number) };
  expect((await repo.run('stats')).hooks.latency).toMatchObject({
    'tool.before': measured,
    'tool.after': measured,
    stop: measured,
  });
});

test('status leads with who was working', async () => {
  const talk = await talkIn(repoIn('report', HookedRepo));
  talk.say('Hello', { entrypoint: 'claude-desktop', effort: 'medium' });
  talk.options = { env: { OGUARD_SURFACE: 'CLI', OGUARD_MODEL: 'mine' } };
  await talk.prompt();
  expect((await talk.repo.run('status')).conversations).toMatchObject([{ name: 'Claude CLI', host: 'claude', id: 'one' }]);
  expect((await talk.repo.atTerminal('status')).stdout).toMatch(/^Claude CLI, model mine, effort medium/);
});
