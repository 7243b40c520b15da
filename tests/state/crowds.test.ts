import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { makePruningDue, withOldObjects } from '../support/aged.ts';
import { Agent } from '../support/agent.ts';
import { countedRepo, takeRuns } from '../support/counted.ts';
import { Repo, until } from '../support/repo.ts';
import { HARMLESS, manifest, SINGLE } from '../support/sources.ts';
import { fenced, unseen } from '../support/talk.ts';

const LONG = Boolean(process.env.OGUARD_TEST_LONG);
const crowd = (size, each) => Promise.all(Array.from({ length: size }, (_, index) => each(index)));
const faults = (repo) => (repo.has('.oguard/state/hook-errors.log') ? repo.read('.oguard/state/hook-errors.log') : '');

function sql(repo, query) {
  const db = openDatabase(join(repo.dir, '.oguard/state/state.db'));
  const rows = db.prepare(query).pluck().all();
  db.close();
  return rows;
}

// Of each eight: a final check, a fast check, two hooks after an edit, and four hooks that each hear a promise.
const WAYS = ['differing environments', ...(LONG ? ['one environment'] : [])];
test.for(WAYS)('32 hooks and checks with %s make the state together, lose no event and run each check once', async (way) => {
  const repo = countedRepo().edit(...HARMLESS);
  const talk = unseen(repo, 'opencode');
  for (const round of LONG ? [0, 1, 2, 3, 4] : [0]) {
    // Later rounds have pruning go on among them.
    const surplus = round > 0 ? await withOldObjects(repo) : [];
    if (round > 0) makePruningDue(repo);
    const claims = [];
    const answers = await crowd(32, async (index) => {
      const env = way === 'one environment' ? { OGUARD_EDIT_BUDGET: '200' } : { CALLER: String(index) };
      if (index % 8 === 0) return (await repo.final({ env })).status;
      if (index % 8 === 1) return (await repo.fast({ env })).status;
      if (index % 8 < 4) return (await new Agent(repo, 'claude', `editor-${index}`, { env }).used('Edit')).hold;
      const claim = `Claim ${round}.${index}`;
      claims.push(claim);
      return (await talk.say(fenced({ claim, evidence: { tool: 'shell', command: `make ${claim}` } }))).hold;
    });
    expect([faults(repo), answers.filter(Boolean), takeRuns(repo)]).toEqual(['', Array(8).fill('pass'), ['test', 'typecheck']]);
    const heard = sql(repo, "SELECT value ->> '$.directive.claim' FROM ledgers, json_each(data, '$.obligations')");
    expect(new Set(heard)).toEqual(new Set(claims));
    expect(sql(repo, "SELECT count(*) FROM conversations WHERE data ->> 'editedAt'")).toEqual([8]);
    expect(sql(repo, 'SELECT count(*) FROM verdicts')).toEqual([16 * (round + 1)]);
    expect(repo.read('.oguard/state/hook-calls.log').trim().split('\n')).toHaveLength(24 * (round + 1));
    await until(() => !surplus.some((path) => repo.has(path)));
    const db = openDatabase(join(repo.dir, '.oguard/state/state.db'));
    db.exec('DELETE FROM ledgers').close();
    repo.edit('src/add.js', 'b + a', 'b + a + 0');
  }
});

test('of starts at once one stays open, and no prove or amend undoes another', async () => {
  const size = LONG ? 32 : 6;
  const repo = Repo.of(SINGLE);
  const criteria = Array.from({ length: size }, (_, index) => ['--acceptance', `Holds ${index}`]).flat();
  const starts = await crowd(size, () =>
    repo.run('start', '--kind', 'feature', '--goal', 'Add', '--scope', 'src/**', ...criteria),
  );
  expect(starts.map(({ error }) => error)).toEqual(Array(size).fill(undefined));
  const { session } = await repo.run('status');
  // Each but the last was replaced by exactly one other.
  expect(new Set([session, ...starts.map(({ replaced }) => replaced)])).toEqual(
    new Set([null, ...starts.map((each) => each.session)]),
  );

  const changes = await crowd(size, (index) =>
    index % 2
      ? repo.run('amend', '--acceptance', `Added ${index}`)
      : repo.run('prove', `ac-${index + 1}`, '--test', 'src/add.test.js'),
  );
  expect(changes.map(({ error }) => error)).toEqual(Array(size).fill(undefined));
  const { acceptance } = await repo.run('status');
  expect(new Set(acceptance.map(({ id }) => id)).size).toBe(1.5 * size);
  expect(acceptance.filter(({ require }) => require.length > 0)).toHaveLength(size / 2);
});

test('finish does not close a session on terms that were amended while it checked', async () => {
  const waits = 'touch "$OUT/began"; until [ -e "$OUT/go" ]; do sleep 0.05; done';
  const repo = Repo.of({ ...SINGLE, 'package.json': manifest('single', { scripts: { test: 'node --test', typecheck: waits } }) });
  repo.env.OUT = repo.outside;
  await repo.run('start', '--kind', 'refactor', '--goal', 'Swap');
  const finished = repo.edit(...HARMLESS).run('finish');
  await until(() => repo.has('../began'));
  await repo.run('amend', '--acceptance', 'It rounds');
  repo.write({ '../go': '' });
  expect(await finished).toMatchObject({ state: 'open', exit: 2, violations: [{ rule_id: 'acceptance.unknown' }] });
});
