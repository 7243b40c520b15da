import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOSTS } from '@oguard/hosts';
import { describe, expect, test } from 'vitest';
import { SimulatedRepo } from '../../../../tests/support/simulated.ts';
import { DIRECTIVE, fenced, talkIn, unseen } from '../../../../tests/support/talk.ts';
import { backfillPromises } from '../src/history/backfill.ts';
import { makePromise } from '../src/operations.ts';
import { stateProblems } from '../src/receipt/receipt.ts';
import { listRecords } from '../src/storage.ts';

const claims = ({ obligations }) => obligations.map(({ claim }) => claim);
const backfill = ({ repo, host }, depth) => backfillPromises(repo.promiseContext, [[host, HOSTS.get(host).history]], depth);

test("PRD-ACC-107: a host's latest 50 conversations are kept, and all of another's", async () => {
  const repo = new SimulatedRepo();
  await talkIn(repo, 'codex');
  for (let index = 0; index < 50; index++) {
    const talk = unseen(repo, 'claude', `old-${index}`);
    talk.say(fenced());
    utimesSync(talk.path, 1000 + index, 1000 + index);
  }
  await backfill({ repo, host: 'claude' }, 'full');
  await talkIn(repo, 'claude', 'new');
  const kept = listRecords(repo.store).map(({ host, conversationId }) => `${host} ${conversationId}`);
  expect(kept).toHaveLength(51);
  expect(kept).toEqual(expect.arrayContaining(['codex one', 'claude new', 'claude old-1']));
});

test('a promise that is made before any hook ran goes to the next conversation', async () => {
  const repo = new SimulatedRepo();
  await makePromise(repo.promiseContext, {}, JSON.stringify(DIRECTIVE));
  const talk = await talkIn(repo);
  expect([claims(await talk.receipt()), listRecords(repo.store)]).toEqual([
    ['The tests pass'],
    [{ host: 'claude', conversationId: 'one' }],
  ]);
});

describe.for(['claude', 'codex'])('PRD-ACC-108: backfill of %s', (host) => {
  function history() {
    const talk = unseen(new SimulatedRepo(), host);
    for (const claim of ['First', 'Second', 'Third']) talk.say(fenced({ claim }));
    return talk;
  }

  test('reads the last N', async () => {
    const talk = history();
    await backfill(talk, 2);
    const partial = await talk.receipt();
    expect([partial.coverage, claims(partial)]).toEqual(['reduced', ['Second', 'Third']]);
  });

  test('reads all, oldest first and once', async () => {
    const talk = history();
    expect(await backfill(talk, 'full')).toEqual([{ host, conversationId: 'one', messages: 3, integrity: 'intact' }]);
    const whole = await talk.receipt();
    expect([whole.coverage, claims(whole)]).toEqual(['full', ['First', 'Second', 'Third']]);
    await backfill(talk, 'full');
    expect(await talk.receipt()).toEqual(whole);
  });

  test('goes on from its cursor, live', async () => {
    const talk = history();
    expect(await backfill(talk, 'live')).toMatchObject([{ messages: 0 }]);
    talk.say(fenced({ claim: 'Fourth' }));
    expect(await backfill(talk, 'live')).toMatchObject([{ messages: 1 }]);
    expect(claims(await talk.receipt())).toEqual(['Fourth']);
  });

  test.for([
    ['truncated', (text) => text.slice(0, text.lastIndexOf('\n', text.length - 2) + 1)],
    ['replaced', (text) => text.replace('Third', 'Other')],
    ['unreadable', (text) => `${text}{"type":\n`],
  ])('notices a history that is %s', async ([integrity, change]) => {
    const talk = history();
    await backfill(talk, 'full');
    talk.replaceHistory(change(readFileSync(talk.path, 'utf8')));
    expect(await backfill(talk, 'live')).toMatchObject([{ integrity }]);
    expect(await talk.receipt()).toMatchObject({ coverage: 'reduced' });
  });
});

describe('PRD-ACC-102: state', () => {
  const quarantine = ({ store }) => readdirSync(join(store.dir, 'quarantine'));

  test('keeps the id of a conversation under the key `session`', async () => {
    const { repo } = await talkIn(new SimulatedRepo());
    const stored = repo.store.promises.get('claude', 'one');
    expect(stored).toMatch(/^\{"version":1,"host":"claude","session":"one","firstSeen":/);
    expect(stored).not.toContain('conversationId');
  });

  test('in a malformed report is quarantined, and in a newer one is left as it is', async () => {
    const repo = new SimulatedRepo();
    const talk = await talkIn(repo);
    const path = join(repo.store.dir, 'report.json');
    writeFileSync(path, '{"version":2}');
    expect(await stateProblems(repo.promiseContext)).toEqual([expect.stringContaining('newer')]);
    expect(readFileSync(path, 'utf8')).toBe('{"version":2}');
    writeFileSync(path, JSON.stringify({ version: 1, host: 'codex', session: 'a', obligations: [{ directive: DIRECTIVE }, {}] }));
    expect(await talk.receipt()).toMatchObject({ coverage: 'reduced', limitations: [expect.stringContaining('quarantine')] });
    expect([quarantine(repo), listRecords(repo.store)]).toMatchObject([[expect.any(String)], [{ host: 'claude' }]]);
  });

  test('in a malformed record is quarantined, and in a newer one is left as it is', async () => {
    const repo = new SimulatedRepo();
    const talk = await talkIn(repo);
    repo.store.promises.put('claude', 'one', 0, '{"version":2}');
    await expect(talk.stop(fenced())).rejects.toMatchObject({ code: 'state-too-new' });
    await expect(talk.receipt()).rejects.toMatchObject({ code: 'state-too-new' });
    expect(repo.store.promises.get('claude', 'one')).toBe('{"version":2}');
    repo.store.promises.put('claude', 'one', 0, '{"version":1,');
    expect(await talk.receipt()).toMatchObject({ status: 'conditional', diagnostics: [{ code: 'state.quarantined' }] });
    expect(quarantine(repo)).toHaveLength(1);
  });
});
