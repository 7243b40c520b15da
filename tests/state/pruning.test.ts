// @module-tag outer
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { makePruningDue, STATE, withOldObjects, WORK } from '../support/aged.ts';
import { countedRepo, takeRuns } from '../support/counted.ts';
import { rules } from '../support/repo.ts';
import { HARMLESS } from '../support/sources.ts';
import { fenced, talkIn } from '../support/talk.ts';
import { allEnded } from '../support/wreckage.ts';

const MB = 2 ** 20;
// A file's time of change cannot be set back, so the worker's clock is set forward.
const LATER = `const days = Number(require('fs').readFileSync(__dirname + '/days', 'utf8'));
const { now } = Date;
if (process.argv[1]?.endsWith('worker.cjs')) Date.now = () => now() + days * 86_400_000;`;

test('old state is pruned to its size, and what a user stored or a check still needs is not', async () => {
  const repo = countedRepo().write({ '../later.cjs': LATER, '../days': '0' });
  repo.env.NODE_OPTIONS = `--require ${join(repo.outside, 'later.cjs')}`;
  const talk = await talkIn(repo, 'opencode');
  await talk.say(fenced());
  // Only the private objects hold this baseline.
  repo.write({ 'src/draft.js': 'export const draft = 1;\n' });
  await repo.run('start', '--kind', 'refactor', '--goal', 'Swap', '--baseline', 'worktree', '--sensitive', 'src/add.js');
  const asked = await repo
    .write({ 'src/draft.js': 'export const draft = 1; // Kept.\n' })
    .edit(...HARMLESS)
    .final();
  await talk.prompt(`oguard approve ${asked.violations.find(({ needs_approval }) => needs_approval).id}`);
  const before = await repo.final();
  await allEnded(repo);

  const db = openDatabase(join(repo.dir, STATE, 'state.db'));
  const rows = (count) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;
  const text = (bytes) => `json_object('severity', 'warn', 'text', hex(zeroblob(${bytes / 2})))`;
  db.exec(`${rows(70)} INSERT INTO results SELECT i, 'old', i, 1, ${text(MB)} FROM n;
    ${rows(20)} INSERT INTO findings SELECT i, ${text(MB)}, i, i, iif(i = 1, 'rejected', NULL), NULL FROM n;
    ${rows(260)} INSERT INTO memos (rowid, shelf, name, stamp, data) SELECT -i, 'old', i, '', ${text(MB)} FROM n;
    ${rows(25_000)} INSERT INTO homework SELECT NULL, 'old', i, 1, 0 FROM n`);
  const objects = await withOldObjects(repo);
  const litter = [
    `${WORK}/tmp/index-1`,
    'verdict.json.1.tmp',
    'node_modules/000000000000/a.mjs',
    `${WORK}/nx/tasks/out/key/a`,
    'locks/worker-old',
  ];
  const kept = ['quarantine/1-state.db', `${WORK}/cache/cargo/a/built`, '../../../tmp/oguard-backup/a'];
  const copy = '../../../tmp/oguard-process-4194305-abcdef/a';
  repo.write(Object.fromEntries([...litter, ...kept, copy].map((path) => [`${STATE}/${path}`, ''])));
  await repo.sh(
    `cd ${STATE}; mkdir -p blobs; truncate -s 20M blobs/a.log blobs/b.log; truncate -s 2M worker.log; truncate -s 129M $(echo ${WORK}/nx/cache-*)/large`,
  );
  const present = (paths) => paths.filter((path) => repo.has(`${STATE}/${path}`));
  const prune = async (days) => {
    makePruningDue(repo.write({ '../days': String(days) }));
    await repo.final();
    await allEnded(repo);
  };

  // Within the hour nothing is looked at, and then only what is too large or too old goes.
  await repo.final();
  await allEnded(repo);
  expect(objects.filter((path) => repo.has(path))).toEqual(objects);
  await prune(0);
  expect([present([...litter, copy]), objects.filter((path) => repo.has(path))]).toEqual([[...litter, copy], []]);
  const counts = ["results WHERE check_id = 'old'", 'findings WHERE last_seen < 99', "memos WHERE shelf = 'old'", 'homework'];
  expect(counts.map((from) => db.prepare(`SELECT count(*) FROM ${from}`).pluck().get())).toEqual([63, 16, 255, 20_971]);
  expect(db.prepare("SELECT decision FROM findings WHERE id = '1'").pluck().get()).toBe('rejected');
  db.close();
  expect([repo.read(`${STATE}/worker.log`), readdirSync(join(repo.dir, STATE, WORK, 'nx')).join()]).toEqual([
    '',
    expect.not.stringContaining('cache-'),
  ]);
  await prune(2);
  expect([present([...litter, copy, ...kept]), present(['blobs/a.log', 'blobs/b.log']).length]).toEqual([kept, 1]);
  await prune(31);
  expect(present(kept)).toEqual(kept.filter((path) => !path.includes('/cache/')));

  takeRuns(repo.write({ '../days': '0' }));
  const { session, baseline, approved, status, impact } = before;
  expect(await repo.final()).toMatchObject({ session, baseline, approved, status, impact, checks_run: 0 });
  expect((await talk.receipt()).blockers).toHaveLength(1);
  // This runs on a copy of the baseline, and so reads all its objects.
  const broken = await repo.edit('src/add.js', 'b + a', 'b - a').final();
  expect([rules(broken).filter((rule) => /test|check/.test(rule)), takeRuns(repo)]).toEqual([
    ['block test.failed'],
    ['test', 'test', 'test', 'test', 'test', 'typecheck'],
  ]);
});
