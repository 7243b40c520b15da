// @module-tag outer
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { Repo, rules } from '../support/repo.ts';
import { nodeTest, SINGLE } from '../support/sources.ts';
import { allEnded, usersFiles, withWorkAside } from '../support/wreckage.ts';

const LONG = Boolean(process.env.OGUARD_TEST_LONG);
const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0;

const MOUNT = `mount -t tmpfs -o size=96m tmpfs disk && mkdir disk/state disk/tmp &&
  mount --bind disk/state 'my repo/.oguard/state' && mount --bind disk/tmp tmp && echo mounted && read _`;
const WRITES = `const [fs, path] = [await import('node:fs'), process.env.TMPDIR + '/written-' + process.pid];
  try { fs.writeFileSync(path, Buffer.alloc(3 << 20)); } finally { fs.rmSync(path, { force: true }); }`;

/** Puts the state and TMPDIR on a small disk in memory, which only the processes of this repository see. */
async function onSmallDisk(repo) {
  for (const folder of ['../disk', '.oguard/state']) mkdirSync(join(repo.dir, folder), { recursive: true });
  const holder = spawn('unshare', ['-rm', 'sh', '-c', MOUNT], { cwd: repo.outside });
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  const start = repo.start.bind(repo);
  const enter = ['--target', String(holder.pid), '--user', '--mount', '--preserve-credentials', 'env', '-C', repo.dir];
  repo.start = (program, args, options) => start('nsenter', [...enter, program, ...args], options);
  return async (freeKb) => {
    const fill = `fallocate -l $(( $(df -k --output=avail ../disk | tail -1) - ${freeKb} ))K ../disk/filler`;
    const { exit } = await repo.sh(`rm -f ../disk/filler; ${freeKb === Infinity ? '' : fill}`);
    expect(exit).toBe(0);
  };
}

const LEVELS = LONG ? [0, 4, 16, 36, 48, 64, 96, 128, 160, 192, 256, 320, 384, 448, 512, 640, 768, 1024, 2048] : [0, 2048];

test.skipIf(!canMount).for(LONG ? ['from the first run', 'later'] : ['later'])(
  'when the disk fills %s, no answer is wrong, and the next run is right',
  async (when) => {
    const repo = withWorkAside(
      Repo.of({
        ...SINGLE,
        'src/add.test.js': nodeTest("import { add } from './add.js';", { adds: `${WRITES};\n  assert.equal(add(2, 3), 5)` }),
      }),
    );
    const leave = await onSmallDisk(repo);
    const agent = new Agent(repo);
    const start = () => repo.run('start', '--kind', 'refactor', '--goal', 'Tidy', '--scope', '**');
    if (when === 'later') await start();

    const answers = new Set();
    for (const [round, freeKb] of LEVELS.entries()) {
      // Harmless and faulty edits take turns, so that a false block and a false pass could both show.
      const isFaulty = LONG && round % 2 === 1;
      repo.write({ 'src/add.js': `export function add(a, b) {\n  return a ${isFaulty ? '-' : '+'} b + 0 * ${round};\n}\n` });
      const before = await usersFiles(repo);
      if (when !== 'later') await repo.sh('find .oguard/state -mindepth 1 -delete');
      await leave(freeKb);
      const stored = await (when === 'later' ? repo.run('amend', '--constraint', `Rule ${round}`) : start());
      const verdict = await repo.fast();
      const { model = '' } = await agent.used('Edit');
      const told = verdict.error ? [verdict.error.code] : verdict.violations.map(({ message }) => message);
      for (const each of told) answers.add(each);
      expect([undefined, 'disk-full']).toContain(stored.error?.code);
      expect([undefined, 'disk-full']).toContain(verdict.error?.code);
      expect([verdict.status, verdict.inherited ?? []]).toEqual([expect.not.stringMatching('pass'), []]);
      expect(isFaulty ? '' : `${JSON.stringify(verdict)} ${model}`).not.toContain('test.failed');

      await allEnded(repo);
      await leave(Infinity);
      const next = await repo.fast();
      expect(rules(next)).toEqual(isFaulty ? ['block test.failed'] : []);
      const { session, constraints = [] } = await repo.run('status');
      const isKept = when === 'later' ? JSON.stringify(constraints).includes(`Rule ${round}"`) : Boolean(session);
      expect(isKept || stored.error !== undefined).toBe(true);
      expect(await usersFiles(repo)).toBe(before);
      await allEnded(repo);
    }
    expect([...answers]).toEqual(expect.arrayContaining(['disk-full', expect.stringContaining('failed on a full disk')]));
  },
);
