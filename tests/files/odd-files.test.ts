// Files and folders that the guard cannot read, write or make sense of. None may stop a command.
import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Repo, rules, until } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, nodeTest, SINGLE } from '../support/sources.ts';

/** Root passes over permissions, so it runs the guard without the capabilities for that. */
function boundByPermissions(repo) {
  onTestFinished(() => void spawnSync('chmod', ['-R', 'u+rwx', repo.outside]));
  if (process.getuid() !== 0) return repo;
  const dropped = '-dac_override,-dac_read_search';
  repo.node = join(repo.outside, 'bound-node');
  writeFileSync(
    repo.node,
    `#!/bin/sh\nexec setpriv --bounding-set=${dropped} --inh-caps=${dropped} '${process.execPath}' "$@"\n`,
    {
      mode: 0o755,
    },
  );
  return repo;
}

const canRead = async (repo, path) => (await repo.start(repo.node, ['-e', `fs.readFileSync('${path}')`]).ended).exit === 0;
const failures = (verdict) => verdict.error ?? verdict.violations.filter(({ severity }) => severity === 'block');
const onlyTheFault = () => [
  { rule_id: 'test.failed', file: 'src/add.test.js', evidence: expect.not.stringContaining('baseline') },
];

const ODDITIES = `set -e
  for top in loose ignored node_modules/odd; do
    mkdir -p $top/closed $top/listed $top/empty $top/broken
    touch $top/closed/a $top/listed/a $top/secret.txt $top/secret.js $top/package.json
    mkfifo $top/pipe.json
    node -e "net.createServer().listen('$top/socket', () => process.kill(process.pid, 'SIGKILL'))" || true
    git init --quiet $top/empty
    echo nonsense > $top/broken/.git
    ln -s loop $top/loop
    touch "$top/$(printf 'a\\nb\\377')" "$top/-a*[b]:c" $top/git~1
    chmod 000 $top/closed $top/secret.txt $top/secret.js $top/package.json
    chmod 444 $top/listed
  done
  touch .env.local key.local; mkfifo .env; rm data/piped.txt; mkfifo data/piped.txt
  chmod 000 .env.local key.local data/closed.txt data/closed`;

test('what cannot be read, and what is no plain file, leaves the verdict to the change', async () => {
  const repo = boundByPermissions(
    Repo.of({
      ...SINGLE,
      'package.json': manifest('single', { scripts: { test: 'node --test src/*.test.js', build: 'node src/add.js' } }),
      '.gitignore': 'node_modules\nignored\n.env*\n*.local\n',
      ...Object.fromEntries(['closed.txt', 'piped.txt', 'closed/a.txt'].map((name) => [`data/${name}`, 'Data.\n'])),
    }),
  );
  expect(await repo.sh(ODDITIES)).toMatchObject({ exit: 0 });
  expect(await canRead(repo, 'loose/secret.txt')).toBe(false);

  expect(await repo.run('start', '--kind', 'refactor', '--goal', 'Swap', '--baseline', 'worktree')).toMatchObject({ exit: 0 });
  expect(failures(await repo.edit(...FAULT).final())).toMatchObject(onlyTheFault());
  const mended = await repo.edit('src/add.js', 'a - b', 'b + a').final();
  expect([mended.error ?? rules(mended), mended.impact?.files]).toEqual([[], ['src/add.js']]);
  expect(await repo.run('finish', '--abandon')).toMatchObject({ exit: 0 });

  // With no session, they are all part of the change.
  const whole = await repo.fast();
  expect([failures(whole), whole.impact?.files]).toEqual([[], expect.arrayContaining(['loose/secret.txt', 'data/piped.txt'])]);
  for (const command of ['status', 'init']) expect(await repo.run(command)).toMatchObject({ exit: 0 });
});

test('source that cannot be read is no pass, and the finding says why', async () => {
  const repo = boundByPermissions(Repo.of(SINGLE)).edit(...HARMLESS);
  await repo.sh('chmod 000 src/add.js');
  const verdict = await repo.final();
  expect([verdict.status, JSON.stringify(verdict.violations)]).toEqual(['block', expect.stringMatching(/EACCES|cannot be read/)]);
});

test('folders that a test closes in the baseline copy are removed with it', async () => {
  const closes = nodeTest("import fs from 'node:fs';\nimport { add } from './add.js';", {
    adds: `for (const mode of [0o555, 0]) {
      const folder = fs.mkdtempSync('made-');
      fs.writeFileSync(folder + '/a', '');
      fs.symlinkSync(process.env.OUT, folder + '/link');
      fs.chmodSync(folder, mode);
    }
    assert.equal(add(2, 3), 5)`,
  });
  const repo = boundByPermissions(Repo.of({ ...SINGLE, '.gitignore': 'made-*\n', 'src/add.test.js': closes }));
  repo.env.OUT = join(repo.outside, 'mine');
  await repo.sh('mkdir -m 555 ../mine');
  expect(failures(await repo.edit(...FAULT).fast())).toMatchObject(onlyTheFault());
  await until(() => repo.workers().length === 0);
  expect([
    readdirSync(repo.env.TMPDIR).filter((name) => name.startsWith('oguard-')),
    repo.read('.oguard/state/worker.log'),
  ]).toEqual([[], '']);
  expect((await repo.sh('stat -c %a ../mine')).stdout).toBe('555\n');
});

test('a temporary folder that is missing or closed gives way to the next', async () => {
  const repo = boundByPermissions(Repo.of(SINGLE)).edit(...FAULT);
  await repo.sh('mkdir -m 555 ../closed');
  Object.assign(repo.env, { TMPDIR: join(repo.outside, 'missing'), TMP: join(repo.outside, 'closed'), TEMP: '../tmp' });
  expect(failures(await repo.fast())).toMatchObject(onlyTheFault());
  repo.git('add', '-A');
  expect(await repo.run('plan', '--staged')).toMatchObject({ exit: 0 });
  expect(repo.has('../missing')).toBe(false);
});
