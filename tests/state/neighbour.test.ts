// The guard shares a repository with the user's files and tools, and keeps out of their way.
import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo } from '../support/repo.ts';
import { SHELL_TESTED } from '../support/shell-tested.ts';
import { HARMLESS, manifest, SINGLE } from '../support/sources.ts';

const VERDICT = '.oguard/state/verdict.json';
const withLint = (lint) => ({ ...SINGLE, 'package.json': manifest('single', { scripts: { test: 'node --test', lint } }) });

/** The state's files that a tool would come upon and know, if it passes over `node_modules` and nothing else. */
const inSight = async (repo) =>
  (await repo.sh('find .oguard -name node_modules -prune -o -type f -print')).stdout
    .split('\n')
    .filter((path) => /\.(json|[cm]?[jt]s|md|ya?ml|html|css)$/.test(path));

describe('a tool that walks the tree', () => {
  test('finds nothing to format in the state or in the page, if it is Prettier', async () => {
    const repo = Repo.of({ ...withLint('prettier --check .'), '.prettierrc': { useTabs: true } }, ['middle:prettier']);
    await repo.sh('node_modules/.bin/prettier --write .');
    repo.commit().edit(...HARMLESS);
    expect(await repo.final()).toMatchObject({ status: 'pass' });
    await repo.run('report', '--output', 'r.html');
    for (const flags of ['', '--config .prettierrc'])
      expect(await repo.sh(`node_modules/.bin/prettier ${flags} --check .`)).toMatchObject({ exit: 0 });
    expect([await inSight(repo), JSON.parse(repo.read(VERDICT)).status]).toEqual([[], 'pass']);
    // Prettier 2 follows the link, and so sees the verdict under its public name.
    const followed = await repo.sh(`node_modules/.bin/prettier --stdin-filepath ${VERDICT} < ${VERDICT}`);
    expect(followed.stdout).toBe(repo.read(VERDICT));
  });

  test('finds nothing to format in the state, if it is Biome', async () => {
    const repo = Repo.of({ ...withLint('biome format .'), 'biome.json': {} }, ['newer:@biomejs/biome']);
    await repo.sh('node_modules/.bin/biome format --write .');
    repo.commit().edit(...HARMLESS);
    expect(await repo.final()).toMatchObject({ status: 'pass' });
    expect(await repo.sh('node_modules/.bin/biome format .')).toMatchObject({ exit: 0 });
  });

  test("no longer finds the first release's files once any command has run", async () => {
    const error = { status: 'error', error: { code: 'old', message: 'Old.', next_action: 'None.' } };
    const old = ['nx/tasks/package.json', 'tmp/a.json', 'cache/mypy/a.json', 'quarantine/1-report.json'];
    const repo = SteadyRepo.of(SINGLE).write({
      '.oguard/state/.gitignore': '*\n',
      [VERDICT]: error,
      ...Object.fromEntries(old.map((path) => [`.oguard/state/${path}`, '{'])),
    });
    await repo.run('status');
    expect([await inSight(repo), JSON.parse(repo.read(VERDICT))]).toEqual([[], error]);
    for (const path of ['quarantine/1-report.json.txt', 'node_modules/.work/cache/mypy/a.json'])
      expect(repo.read(`.oguard/state/${path}`)).toBe('{');
  });
});

describe('a file that the guard is told to write', () => {
  test("is refused if it is the user's", async () => {
    const mine = { 'notes.md': '## Objective Guard: how we use it\n', 'ignored.log': 'Mine.\n', 'acme.yaml': 'version: 1\n' };
    const repo = SteadyRepo.of({ ...SINGLE, 'docs/.keep': '', 'deleted.txt': 'Deleted.\n', '.gitignore': '*.log\n' });
    repo.write({ ...mine, 'deleted.txt': null, '../taken.pub': 'Mine.\n' });
    symlinkSync('notes.md', join(repo.dir, 'link.html'));
    await repo.run('policy', 'keygen', '../key');
    const before = repo.git('status', '--porcelain');
    const names = [
      'src/add.js',
      'src/new.js',
      'package.json',
      'docs/.keep',
      'deleted.txt',
      'link.html',
      'notes.md',
      'ignored.log',
    ];
    for (const name of names)
      expect([name, (await repo.run('report', '--output', name)).error?.code]).toEqual([name, 'file-in-the-way']);
    const sign = (output) => repo.run('policy', 'sign', 'acme.yaml', '--key', '../key', '--output', output);
    expect((await sign('acme.yaml')).error.code).toBe('file-in-the-way');
    expect([(await sign('../signed.json')).exit, (await sign('../signed.json')).exit]).toEqual([0, 0]);
    expect([(await repo.run('policy', 'keygen', '../taken')).error.code, repo.has('../taken')]).toEqual(['key-exists', false]);

    for (const [path, text] of Object.entries({ ...mine, '../taken.pub': 'Mine.\n' })) expect(repo.read(path)).toBe(text);
    expect([repo.git('status', '--porcelain'), lstatSync(join(repo.dir, 'link.html')).isSymbolicLink()]).toEqual([before, true]);
  });

  test('is no part of the change, and may be written again until someone adds to it', async () => {
    const repo = SteadyRepo.of(SHELL_TESTED);
    await repo.run('start', '--kind', 'refactor', '--goal', 'Swap', '--scope', 'src/add.js');
    const { tree } = await repo.edit(...HARMLESS).final();
    const write = (flags) => repo.cli('report', ...flags.split(' '));
    const reports = [
      '--output r.html',
      '--format markdown --output r.md',
      '--format sarif --output out/r',
      '--format github --output r.txt',
    ];
    for (const flags of [...reports, ...reports]) expect([flags, (await write(flags)).exit]).toEqual([flags, 0]);
    expect((await repo.sh(`node ${CLI} report --format markdown > redirected.md`)).exit).toBe(0);
    expect((await repo.run('status')).last_verdict.stale).toBe(false);
    expect(await repo.final()).toMatchObject({ status: 'pass', tree });

    repo.append('r.md', '\nMy notes.\n');
    expect((await repo.run('report', '--output', 'r.md')).error.code).toBe('file-in-the-way');
    expect((await repo.final()).impact.files).toEqual(['r.md', 'src/add.js']);
  });
});

test('a value from a fixed list is read in any letter case', async () => {
  const repo = SteadyRepo.of({ ...SINGLE, 'package.json': manifest('single', { scripts: { time: 'echo 1', size: 'echo 1' } }) });
  const metric = ['--metric', 'time', '--direction', 'Lower', '--hold', 'size=HIGHER'];
  await repo.run(
    'start',
    '--goal',
    'Faster',
    '--kind',
    'Improvement',
    '--baseline',
    'Worktree',
    '--acceptance',
    'Quick',
    ...metric,
  );
  expect((await repo.cli('status', '--format', 'TEXT')).stdout).toMatch(/time \(lower is better\).*size \(higher is better\)/);
  expect(await repo.run('plan', '--mode', 'Final', '--format=JSON', '--fail-on', 'BLOCK')).toMatchObject({ mode: 'final' });
  expect(await repo.run('prove', 'AC-1', '--not-applicable', 'No')).toMatchObject({ id: 'ac-1' });
  expect(await repo.run('except', 'Scope.Expanded', '--scope', 'a', '--reason', 'Why')).toMatchObject({ rule: 'scope.expanded' });
  expect(await repo.run('explain', 'Scope.Expanded')).toMatchObject({ type: 'rule' });
  expect(await repo.run('install', 'Generic')).toMatchObject({ host: 'generic' });
  await repo.sh(`echo '{"event":"session.start"}' | node ${CLI} hook Generic`);
  expect([repo.has('.oguard/state/hook-calls.log'), repo.has('.oguard/state/hook-errors.log')]).toEqual([true, false]);
  expect((await repo.run('check', '--mode', 'Fianl')).error.code).toBe('usage');
});
