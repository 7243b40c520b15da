// A script's pieces get what its package manager would have given them.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingOf } from '../../libs/languages/javascript/src/packages/script-variables.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { inLongRun } from '../support/long.ts';
import { Repo, rules, toolPath } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, nodeTest, SINGLE, vitestFile } from '../support/sources.ts';

const MANAGERS = {
  npm: ['npm', { 'package-lock.json': { lockfileVersion: 3, packages: {} } }],
  pnpm: [`node ${toolPath('middle:pnpm')}/bin/pnpm.cjs`, { 'pnpm-workspace.yaml': 'packages: [packages/*]\n' }],
} as const;

test.each(['npm', 'pnpm'] as const)('the variables are those of the real %s', async (name) => {
  const [program, files] = MANAGERS[name];
  const repo = SteadyRepo.of({
    ...files,
    'package.json': { name: 'mono', version: '9.0.0', workspaces: ['packages/*'] },
    '.npmrc': 'node-options=--no-warnings\nupdate-notifier=false\n',
    'packages/a/package.json': manifest('a', {
      config: { port: 80, deep: { 'a-b': [1, false] } },
      engines: { node: '>=1' },
      scripts: { show: 'node -p "JSON.stringify(process.env)"' },
    }),
  });
  const real = JSON.parse((await repo.sh(`${program} run --silent show`, { cwd: 'packages/a' })).stdout);
  const ours = settingOf({ folder: 'packages/a', name: 'show' }, repo.dir).variables;
  const compared = /^(npm_(package|lifecycle)_|npm_command|INIT_CWD|NODE_OPTIONS|PNPM_SCRIPT_SRC_DIR)/;
  // A shell drops a variable with a dash in its name, or passes it on, as it likes.
  const some = (env) => Object.fromEntries(Object.entries(env).filter(([key]) => compared.test(key) && !key.includes('-')));
  expect(some(ours)).toEqual(some(real));
  expect(ours.npm_config_user_agent).toMatch(new RegExp(`^${name}/\\d`));
});

const READS_VERSION = {
  ...SINGLE,
  'src/add.test.js': nodeTest("import { add } from './add.js';", {
    adds: "assert.equal(process.env.npm_package_version, '1.0.0');\n  assert.equal(add(2, 3), 5)",
  }),
};

test("a test that reads its package's version judges the change, and so does the reproduce command", async () => {
  const repo = SteadyRepo.of(READS_VERSION).edit(...HARMLESS);
  const outer = { env: { npm_package_version: '7.7.7', npm_lifecycle_event: 'npx' } };
  expect(await repo.final(outer)).toMatchObject({ status: 'pass', inherited: [] });
  const verdict = await repo.edit('src/add.js', HARMLESS[2], FAULT[2]).final();
  expect(rules(verdict)).toEqual(['block test.failed']);
  const { reproduce } = verdict.violations[0];
  expect((await repo.sh(reproduce)).exit).toBe(1);
  expect((await repo.edit('src/add.js', FAULT[2], FAULT[1]).sh(reproduce)).exit).toBe(0);
});

test('a copy of the baseline has the version that the baseline had', async () => {
  const verdict = await SteadyRepo.of(READS_VERSION).edit('package.json', '1.0.0', '1.1.0').final();
  expect([rules(verdict), verdict.inherited]).toEqual([['block test.failed'], []]);
});

test("an ignored .npmrc chooses the shell and Node's options", async () => {
  const repo = SteadyRepo.of({
    ...SINGLE,
    '.gitignore': '.npmrc\n',
    // A stand-in, under the name of a shell that the guard accepts.
    '../ksh': '#!/bin/sh\nCHOSEN=1 exec sh "$@"\n',
    'package.json': manifest('single', { scripts: { test: 'node --test', lint: 'test -n "$CHOSEN"' } }),
    'src/add.test.js': nodeTest("import { add } from './add.js';", { adds: 'gc();\n  assert.equal(add(2, 3), 5)' }),
  }).edit(...HARMLESS);
  chmodSync(join(repo.outside, 'ksh'), 0o755);
  repo.write({ '.npmrc': `script-shell=${join(repo.outside, 'ksh')}\nnode-options=--expose-gc\n` });
  expect(await repo.final()).toMatchObject({ status: 'pass', inherited: [], checks_run: 2 });
  expect((await repo.write({ '.npmrc': '' }).fast()).status).not.toBe('pass');
});

test('a test is not told to do without colour, unless the user says so', async () => {
  // Nx sets variables for colour, so this takes the real CLI.
  const repo = Repo.of({
    ...SINGLE,
    'src/add.test.js': nodeTest("import './add.js';", { 'may use colour': 'assert.equal(process.env.NO_COLOR, undefined)' }),
  }).edit(...HARMLESS);
  expect(await repo.final({ env: { NO_COLOR: undefined } })).toMatchObject({ status: 'pass', inherited: [] });
  expect((await repo.fast('--no-cache', { env: { NO_COLOR: '1' } })).status).not.toBe('pass');
});

test.each(['fast', ...inLongRun('final')])(
  'in %s mode, Vitest tests may use colour and their failures are shown without it',
  async (mode) => {
    const repo = Repo.of(
      {
        'package.json': manifest('one', { private: true, scripts: { test: 'vitest' } }),
        'src/add.js': SINGLE['src/add.js'],
        'src/add.test.js': vitestFile(
          "import { add } from './add.js';",
          `test('may use colour', () => expect(process.env.NO_COLOR).toBeUndefined());
        test('adds', () => expect({ sum: add(2, 3) }).toEqual({ sum: 5 }));`,
        ),
      },
      ['vitest'],
    ).edit(...FAULT);
    const verdict = await repo.run('check', '--mode', mode, '--budget', '60', { env: { NO_COLOR: undefined } });
    expect(verdict.inherited).toEqual([]);
    expect(rules(verdict)).toEqual(['block test.failed']);
    expect(JSON.stringify(verdict.violations)).toContain('adds');
    expect(JSON.stringify(verdict)).not.toContain('\\u001b');
  },
);
