import { describe, expect, test } from 'vitest';
import { HookedRepo } from '../support/in-process.ts';
import { DIRECTIVE, fenced, repoIn, talkIn, unseen } from '../support/talk.ts';

const claims = ({ obligations }) => obligations.map(({ claim }) => claim);

describe('PRD-ACC-107: records of promises', () => {
  test('keep concurrent and repeated events apart, by host and conversation', async () => {
    const repo = repoIn();
    const talks = await Promise.all(
      ['claude', 'codex', 'opencode'].flatMap((host) => ['one', 'two'].map((id) => talkIn(repo, host, id))),
    );
    const said = (talk) => ['a', 'b', 'a'].map((name) => `${talk.host} ${talk.id} ${name}`);
    await Promise.all(talks.flatMap((talk) => said(talk).map((claim) => talk.stop(fenced({ claim })))));
    for (const talk of talks) {
      const receipt = await talk.receipt();
      expect([receipt.coverage, new Set(claims(receipt)), receipt.blockers.length]).toEqual(['full', new Set(said(talk)), 2]);
    }
  });
});

test('backfill reads the histories of all hosts, and names each conversation', async () => {
  const repo = repoIn('report', HookedRepo);
  const talks = ['claude', 'codex'].map((host) => unseen(repo, host));
  for (const talk of talks) talk.say(fenced());
  const { conversations, ...totals } = await repo.run('backfill', '--full');
  expect(totals).toMatchObject({ mode: 'full', messages: 2 });
  for (const { host } of talks) expect(conversations).toContainEqual({ host, session: 'one', messages: 1, integrity: 'intact' });
  expect(await talks[1].receipt()).toMatchObject({ status: 'blocked', coverage: 'full' });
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
  const repo = repoIn('report', HookedRepo);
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

test('status tells of a report from a newer release', async () => {
  const repo = repoIn('report', HookedRepo).write({ [REPORT_PATH]: '{"version":2}' });
  expect((await repo.run('status')).state_problems).toEqual([expect.stringContaining('newer')]);
});
