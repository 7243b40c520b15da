import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { DIRECTIVE, fenced, HOSTS, repoIn, talkIn, unseen } from '../support/talk.ts';

const claims = ({ obligations }) => obligations.map(({ claim }) => claim);

function sql(repo, statement) {
  const db = openDatabase(join(repo.dir, '.oguard/state/state.db'));
  const prepared = db.prepare(statement);
  const result = statement.startsWith('SELECT') ? prepared.pluck().all() : prepared.run();
  db.close();
  return result;
}

describe('PRD-ACC-107: ledgers', () => {
  test('keep concurrent and repeated events apart, by host and conversation', async () => {
    const repo = repoIn();
    const talks = await Promise.all(HOSTS.flatMap((host) => ['one', 'two'].map((id) => talkIn(repo, host, id))));
    const said = (talk) => ['a', 'b', 'a'].map((name) => `${talk.host} ${talk.id} ${name}`);
    await Promise.all(talks.flatMap((talk) => said(talk).map((claim) => talk.stop(fenced({ claim })))));
    for (const talk of talks) {
      const receipt = await talk.receipt();
      expect([receipt.coverage, new Set(claims(receipt)), receipt.blockers.length]).toEqual(['full', new Set(said(talk)), 2]);
    }
  });

  test("keep a host's latest 50 conversations, and all of another's", async () => {
    const repo = repoIn();
    await talkIn(repo, 'codex');
    for (let index = 0; index < 50; index++) {
      const talk = unseen(repo, 'claude', `old-${index}`);
      talk.say(fenced());
      utimesSync(talk.path, 1000 + index, 1000 + index);
    }
    await repo.run('backfill', '--full');
    await talkIn(repo, 'claude', 'new');
    const kept = sql(repo, "SELECT host || ' ' || session FROM ledgers");
    expect(kept).toHaveLength(51);
    expect(kept).toEqual(expect.arrayContaining(['codex one', 'claude new', 'claude old-1']));
  });
});

describe.for(['claude', 'codex'])('PRD-ACC-108: backfill of %s', (host) => {
  function history() {
    const talk = unseen(repoIn(), host);
    for (const claim of ['First', 'Second', 'Third']) talk.say(fenced({ claim }));
    return talk;
  }

  test('reads the last N, or all, oldest first and once', async () => {
    const [recent, full] = [history(), history()];
    await recent.repo.run('backfill', '--recent', '2');
    const partial = await recent.receipt();
    expect([partial.coverage, claims(partial)]).toEqual(['reduced', ['Second', 'Third']]);
    expect(await full.repo.run('backfill', '--full')).toMatchObject({
      messages: 3,
      conversations: [{ host, integrity: 'intact' }],
    });
    const whole = await full.receipt();
    expect([whole.coverage, claims(whole)]).toEqual(['full', ['First', 'Second', 'Third']]);
    await full.repo.run('backfill', '--full');
    expect(await full.receipt()).toEqual(whole);
  });

  test('goes on from its cursor, live', async () => {
    const talk = history();
    expect(await talk.repo.run('backfill')).toMatchObject({ messages: 0 });
    talk.say(fenced({ claim: 'Fourth' }));
    expect(await talk.repo.run('backfill')).toMatchObject({ messages: 1 });
    expect(claims(await talk.receipt())).toEqual(['Fourth']);
  });

  test.for([
    ['truncated', (text) => text.slice(0, text.lastIndexOf('\n', text.length - 2) + 1)],
    ['replaced', (text) => text.replace('Third', 'Other')],
    ['unreadable', (text) => `${text}{"type":\n`],
  ])('notices a history that is %s', async ([integrity, change]) => {
    const talk = history();
    await talk.repo.run('backfill', '--full');
    talk.replaceHistory(change(readFileSync(talk.path, 'utf8')));
    expect(await talk.repo.run('backfill')).toMatchObject({ conversations: [{ integrity }] });
    expect(await talk.receipt()).toMatchObject({ coverage: 'reduced' });
  });
});

const REPORT = {
  version: 1,
  host: 'codex',
  session: 'earlier',
  obligations: [
    { directive: DIRECTIVE },
    { directive: { ...DIRECTIVE, claim: 'It builds' }, state: 'deferred', reason: 'Offline' },
  ],
  diagnostics: [{ code: 'late', message: 'It ran late.' }],
};
const REPORT_PATH = '.oguard/state/report.json';

test('PRD-ACC-109: a single report is imported once, into its own host and conversation', async () => {
  const repo = repoIn();
  const talk = await talkIn(repo);
  for (let round = 0; round < 2; round++) {
    repo.write({ [REPORT_PATH]: REPORT });
    await Promise.all([repo.run('status'), repo.run('status'), repo.run('receipt')]);
  }
  expect(await repo.run('receipt', '--host', 'codex')).toMatchObject({
    status: 'blocked',
    deferred: 1,
    obligations: [{ state: 'open' }, { state: 'deferred' }],
    diagnostics: [{ code: 'imported.late', count: 1 }],
  });
  expect(await talk.receipt()).toMatchObject({ status: 'clear' });
  expect((await repo.atTerminal('status')).stdout).toMatch(/Earlier: Codex .*promises blocked.*\(earlier\)/);
});

describe('PRD-ACC-102: state', () => {
  const quarantine = (repo) => readdirSync(join(repo.dir, '.oguard/state/quarantine'));

  test('in a malformed report is quarantined, and in a newer one is left as it is', async () => {
    const repo = repoIn();
    const talk = await talkIn(repo);
    repo.write({ [REPORT_PATH]: '{"version":2}' });
    expect((await repo.run('status')).state_problems).toEqual([expect.stringContaining('newer')]);
    expect(repo.read(REPORT_PATH)).toBe('{"version":2}');
    repo.write({ [REPORT_PATH]: { ...REPORT, obligations: [...REPORT.obligations, {}] } });
    expect(await talk.receipt()).toMatchObject({ coverage: 'reduced', limitations: [expect.stringContaining('quarantine')] });
    expect([quarantine(repo).length, sql(repo, 'SELECT host FROM ledgers')]).toEqual([1, ['claude']]);
  });

  test('in a malformed ledger is quarantined, and in a newer one is left as it is', async () => {
    const repo = repoIn();
    const talk = await talkIn(repo);
    sql(repo, `UPDATE ledgers SET data = '{"version":2}'`);
    await talk.stop(fenced());
    expect(await talk.receipt()).toMatchObject({ error: { code: 'state-too-new' } });
    expect(sql(repo, 'SELECT data FROM ledgers')).toEqual(['{"version":2}']);
    sql(repo, `UPDATE ledgers SET data = '{"version":1,'`);
    expect(await talk.receipt()).toMatchObject({ status: 'conditional', diagnostics: [{ code: 'state.quarantined' }] });
    expect(quarantine(repo)).toHaveLength(1);
  });
});
