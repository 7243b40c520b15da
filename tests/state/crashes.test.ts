// @module-tag outer
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { CLI, ROOT } from '../../tools/scratch.mjs';
import { makePruningDue, STATE, withOldObjects, WORK } from '../support/aged.ts';
import { countedRepo, takeRuns } from '../support/counted.ts';
import { Repo, rules, until } from '../support/repo.ts';
import { FAULT, HARMLESS, SINGLE } from '../support/sources.ts';
import { fenced, repoIn, talkIn, unseen } from '../support/talk.ts';
import { allEnded, processesOf, usersFiles, withWorkAside } from '../support/wreckage.ts';

const LONG = Boolean(process.env.OGUARD_TEST_LONG);
const ROLES = { CLI: 'cli.cjs', hook: 'hook.cjs', worker: 'worker.cjs', Nx: 'nx-tasks.cjs', executor: 'run-executor' };

/** Undefined for a command that was killed before it had answered. */
async function attempt(repo, ...args) {
  const { stdout } = await repo.start(process.execPath, [CLI, ...args]).ended;
  return stdout === '' ? undefined : JSON.parse(stdout);
}
const promising = (claim) => fenced({ claim, evidence: { tool: 'shell', command: `make ${claim}` } });
const owed = async (talk) => (await talk.receipt()).blockers.map(({ claim }) => claim).toSorted();
/** Starts a process in a session of its own. */
const LEAVES_SLEEPER = `node -e 'child_process.spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).unref()'`;
const withTypecheck = (command, timeout = 600) =>
  Repo.of({ ...SINGLE, '.oguard/policy.yaml': JSON.stringify({ version: 1, checks: { typecheck: { command, timeout } } }) });

// Each sets a repository up, does what is to be killed, and is then given the answer to that, if any came.
async function startingFirst() {
  const repo = withWorkAside(repoIn());
  const flags = ['start', '--kind', 'refactor', '--goal', 'First'];
  return {
    repo,
    act: () => attempt(repo, ...flags),
    async after(answer) {
      const { session } = answer ?? (await repo.run(...flags));
      const verdict = await repo.edit('src/add.test.js', 'test("', 'test.skip("').run('check');
      expect([verdict.session, rules(verdict)]).toEqual([session, ['block test.weakened']]);
      repo.edit('src/add.test.js', 'test.skip("', 'test("');
    },
  };
}

async function starting() {
  const repo = withWorkAside(repoIn());
  await repo.run('start', '--kind', 'feature', '--goal', 'Old');
  await repo.run('amend', '--acceptance', 'Kept');
  repo.edit('src/add.test.js', 'test("', 'test.skip("');
  return {
    repo,
    act: () => attempt(repo, 'start', '--kind', 'refactor', '--goal', 'New', '--acceptance', 'Added', '--replace'),
    async after(answer) {
      const { goal, acceptance } = await repo.run('status');
      expect([goal, acceptance[0].statement]).toEqual(answer || goal === 'New' ? ['New', 'Added'] : ['Old', 'Kept']);
      expect(rules(await repo.run('check'))).toContain('block test.weakened');
    },
  };
}

/** A failure is run twice and on a copy, a pass goes into Nx's cache, and the typecheck leaves a process behind. */
async function checking() {
  const repo = withWorkAside(withTypecheck(LEAVES_SLEEPER)).edit(...FAULT);
  await repo.run('start', '--kind', 'maintenance', '--goal', 'Tidy');
  return {
    repo,
    act: () => attempt(repo, 'check', '--mode', 'final', '--full'),
    async after(answer) {
      const next = await repo.final('--full');
      for (const verdict of [answer ?? next, next]) {
        expect(verdict).toMatchObject({ status: 'block', complete: true, inherited: [], session: expect.any(String) });
        expect(verdict.checks.map(({ id, status }) => `${id} ${status}`)).toEqual([
          'test:src/add.test.js failed',
          'typecheck:single passed',
        ]);
        expect(repo.read(verdict.checks[0].log)).toContain('adds');
      }
    },
  };
}

async function editing() {
  const repo = withWorkAside(repoIn());
  const talk = await talkIn(repo);
  talk.say(promising('first'));
  await talk.used('Read');
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy');
  talk.say(promising('second'));
  repo.edit('src/add.test.js', 'test("', 'test.skip("');
  const event = { session_id: 'one', cwd: repo.dir, transcript_path: talk.path, hook_event_name: 'PostToolUse' };
  return {
    repo,
    act: async () => (await talk.raw(JSON.stringify({ ...event, tool_name: 'Edit', tool_input: {} }))).stdout,
    async after(answer) {
      expect(`${answer} ${(await talk.ran('ls')).model}`).toContain('test.weakened');
      expect(await talk.ran('ls')).toEqual({});
      expect([await owed(talk), (await talk.stop()).hold]).toEqual([
        ['first', 'second'],
        expect.stringContaining('test.weakened'),
      ]);
    },
  };
}

async function backfilling() {
  const repo = withWorkAside(repoIn());
  const talks = ['claude', 'codex', 'claude', 'codex', 'claude', 'codex'].map((host, index) =>
    unseen(repo, host, `talk-${index}`),
  );
  talks[0].say(promising('early'));
  await repo.run('backfill', '--full');
  for (const talk of talks) talk.say(promising(talk.id));
  return {
    repo,
    act: () => attempt(repo, 'backfill', '--full'),
    async after(answer) {
      expect(await owed(talks[0])).toContain('early');
      if (!answer) await repo.run('backfill', '--full');
      expect(await Promise.all([talks[0], talks[5]].map(owed))).toEqual([['early', 'talk-0'], ['talk-5']]);
    },
  };
}

/** A database with no schema yet, which takes the same steps as one of an older format. */
async function migrating() {
  const repo = withWorkAside(Repo.of(SINGLE)).write({ '.oguard/state/.gitignore': '*\n', '.oguard/state/state.db': '' });
  return {
    repo,
    act: () => attempt(repo, 'stats'),
    async after() {
      await repo.run('start', '--goal', 'Swap the operands');
      expect(await repo.run('status')).toMatchObject({ goal: 'Swap the operands' });
      expect(await repo.run('stats')).toMatchObject({ exit: 0 });
    },
  };
}

/** The session's baseline is among the private objects alone. */
async function pruning() {
  const repo = withWorkAside(repoIn()).edit(...HARMLESS);
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy', '--baseline', 'worktree');
  await withOldObjects(repo.edit('src/add.js', 'b + a', 'b + a + 0'));
  await repo.sh(`cd ${STATE}/${WORK}; mkdir nx/cache-old; truncate -s 129M nx/cache-old/large`);
  makePruningDue(repo);
  return {
    repo,
    act: () => attempt(repo, 'check'),
    async after() {
      await allEnded(repo);
      const { violations, impact } = await repo.run('check', '--no-cache');
      expect({ violations, impact }).toMatchObject({
        violations: [],
        impact: { files: ['src/add.js'], symbols: [expect.anything()] },
      });
      const borrowing = `GIT_ALTERNATE_OBJECT_DIRECTORIES=${STATE}/objects`;
      const { tree } = JSON.parse(
        openDatabase(join(repo.dir, STATE, 'state.db'))
          .prepare('SELECT data FROM sessions')
          .pluck()
          .get(),
      ).baseline;
      expect((await repo.sh(`${borrowing} git show ${tree}:src/add.js`)).stdout).toContain('b + a;');
    },
  };
}

/** Kills one process at a step, or at none. `steps` counts those of that role's busiest process. */
async function crash(scenario, role, at) {
  const { repo, act, after } = await scenario();
  Object.assign(repo.env, { OUT: repo.outside, NODE_OPTIONS: `--require ${join(ROOT, 'tests/support/killer.cjs')}` });
  const before = await usersFiles(repo);
  repo.write({ '../kill.json': { role: ROLES[role], at } });
  const answer = await act();
  // A worker has steps left after the answer.
  if (!repo.has('../killed')) await allEnded(repo);
  repo.write({ '../kill.json': null });
  await after(answer);
  await allEnded(repo);
  expect(await usersFiles(repo)).toBe(before);
  expect(repo.git('status', '--porcelain')).not.toContain('.oguard');
  const db = openDatabase(join(repo.dir, '.oguard/state/state.db'));
  expect([db.pragma('integrity_check', { simple: true }), repo.has('.oguard/state/quarantine')]).toEqual(['ok', false]);
  db.close();
  const traces = readdirSync(repo.outside).filter((name) => name.startsWith('steps-'));
  const lengths = traces.map((name) => repo.read(`../${name}`).trim().split('\n').length);
  return { killed: repo.has('../killed'), steps: Math.max(...lengths) };
}

// The long run spreads `points` kills evenly over the steps of a run that is not killed. The quick one takes `sample`.
const KILLS = [
  { scenario: startingFirst, role: 'CLI', points: 25 },
  { scenario: starting, role: 'CLI', points: 20, sample: 'INSERT INTO session_events' },
  { scenario: checking, role: 'CLI', points: 30 },
  { scenario: checking, role: 'worker', points: 25, sample: 'checkout-index' },
  { scenario: checking, role: 'Nx', points: 10 },
  { scenario: checking, role: 'executor', points: 10 },
  { scenario: editing, role: 'hook', points: 45, sample: 'writeFileSync 1$' },
  { scenario: backfilling, role: 'CLI', points: 13 },
  { scenario: migrating, role: 'CLI', points: 12, sample: 'CREATE TABLE ledgers' },
  { scenario: pruning, role: 'worker', points: 10 },
];

test.for(LONG ? [] : KILLS.filter(({ sample }) => sample))(
  'the $role is killed while $scenario.name, at $sample',
  async (kill) => {
    expect((await crash(kill.scenario, kill.role, kill.sample)).killed).toBe(true);
  },
);

for (const { scenario, role, points } of LONG ? KILLS : [])
  describe(`the ${role} is killed while ${scenario.name}`, () => {
    let steps;
    test('at no step', async () => {
      ({ steps } = await crash(scenario, role, undefined));
      expect(steps).toBeGreaterThanOrEqual(points);
    });
    test.for(Array.from({ length: points }, (_, index) => index))('at point %i', async (index) => {
      expect((await crash(scenario, role, 1 + Math.floor((index * steps) / points))).killed).toBe(true);
    });
  });

test.for(
  [Object.keys(ROLES), ...(LONG ? [['CLI'], ['CLI', 'worker'], ['CLI', 'Nx'], ['CLI', 'executor']] : [])].map((each) => [each]),
)('a command that hangs does not outlive its limit when these are killed at once: %s', async ([roles]) => {
  const repo = withTypecheck(`trap "" TERM; ${LEAVES_SLEEPER}; env -i TMPDIR="$TMPDIR" sleep 601`, 8).edit(...HARMLESS);
  const answer = attempt(repo, 'check');
  await until(() => processesOf(repo).some(({ line }) => line === 'sleep 601 '));
  const victims = processesOf(repo).filter(({ line }) => roles.some((role) => line.includes(ROLES[role])));
  // All are halted first, so that none can act on another's death.
  for (const signal of ['SIGSTOP', 'SIGKILL'])
    await repo.sh(`kill -s ${signal.slice(3)} ${victims.map(({ pid }) => pid).join(' ')}`);
  await answer;
  await expect.poll(() => processesOf(repo), { timeout: 90_000 }).toEqual([]);
});

test.for([
  ...(LONG ? [['whose entries have lost their files', 'find nx -name evidence.json -delete']] : []),
  ['that is half written', `find nx -path '*/data/*' -type f -exec truncate -s 0 {} +`],
])("Nx's data %s is made again", async ([, damage]) => {
  const repo = countedRepo(LONG ? { 'nx.json': {} } : {})
    .install(...(LONG ? ['nx'] : []))
    .edit(...HARMLESS);
  await repo.final();
  await allEnded(repo);
  await repo.sh(`cd ${STATE} && rm state.db* && cd ${WORK} && ${damage}`);
  expect([(await repo.final()).violations, takeRuns(repo)]).toEqual([[], ['test', 'test', 'typecheck', 'typecheck']]);
});
