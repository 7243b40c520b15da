import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { shellQuote } from '@oguard/util';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../tools/scratch.mjs';
import { Repo } from '../support/repo.ts';

const LOCAL = '.claude/settings.local.json';
const SHARED = '.claude/settings.json';
const CODEX = '.codex/hooks.json';
const PLUGIN = '.opencode/plugins/oguard.js';
const DIST = join(ROOT, 'dist');
const VENDOR = join(DIST, 'vendor');
const OWN = ['cli.cjs', 'hook.cjs', 'opencode-plugin.cjs', 'vendor'];
const THEIRS = { hooks: [{ type: 'command', command: 'echo theirs' }] };

// Stand-ins that say how they were started.
const HOOK = `console.log(process.argv.slice(2).join(' ') + ' < ' + require('fs').readFileSync(0, 'utf8'));`;
const CREATE = `exports.createPlugin = async (context, options) => { if (context.fail) throw new Error('no'); return options; };`;
const LOAD = `const context = { directory: process.cwd(), fail: process.env.FAIL }, results = [];
for (const file of process.argv.slice(1)) {
  const module = await import('data:text/javascript,' + encodeURIComponent((await import('node:fs')).readFileSync(file, 'utf8')));
  for (const plugin of Object.values(module)) results.push(await plugin(context));
}
console.log(JSON.stringify(results));`;

/** A repository with a home of its own, and a copy of the package in a folder whose name needs quoting. */
function machine(files = {}) {
  const repo = Repo.of({ 'src/a.js': '', ...files });
  const home = join(repo.outside, 'home');
  const pkg = join(repo.outside, `it's "$HOME" & co`, 'pkg');
  fs.mkdirSync(home);
  fs.mkdirSync(join(pkg, 'dist/vendor'), { recursive: true });
  // A link keeps a file's time, and so its cache of compiled code. Only the file that is started must really lie here.
  for (const name of fs.readdirSync(DIST).filter((each) => !OWN.includes(each)))
    fs.symlinkSync(join(DIST, name), join(pkg, 'dist', name));
  fs.copyFileSync(join(DIST, 'cli.cjs'), join(pkg, 'dist/cli.cjs'));
  for (const name of fs.readdirSync(VENDOR)) fs.symlinkSync(join(VENDOR, name), join(pkg, 'dist/vendor', name));
  fs.copyFileSync(join(ROOT, 'package.json'), join(pkg, 'package.json'));
  fs.symlinkSync(join(ROOT, 'node_modules'), join(pkg, 'node_modules'));
  fs.writeFileSync(join(pkg, 'dist/hook.cjs'), HOOK);
  fs.writeFileSync(join(pkg, 'dist/opencode-plugin.cjs'), CREATE);
  for (const name of Object.keys(repo.env))
    if (/^(CLAUDE|CODEX|COPILOT|GEMINI|CURSOR|XDG_|OGUARD)/.test(name)) delete repo.env[name];
  Object.assign(repo.env, { HOME: home, OGUARD_CLAUDE_MANAGED_SETTINGS: join(home, 'managed.json') });

  const run = async (line, options) => {
    const { exit, stdout } = await repo.start(process.execPath, [join(pkg, 'dist/cli.cjs'), ...line.split(' ')], options).ended;
    return { ...JSON.parse(stdout), exit };
  };
  return {
    repo,
    pkg,
    run,
    link: (to = 'node_modules/oguard') => {
      fs.mkdirSync(dirname(join(repo.dir, to)), { recursive: true });
      fs.symlinkSync(pkg, join(repo.dir, to));
    },
    /** Runs a file's last Stop hook as a host does. */
    fire: (file, options) =>
      repo.sh(`printf payload | sh -c ${shellQuote(parse(repo.read(file)).hooks.Stop.at(-1).hooks[0].command)}`, options),
    load: async (plugins, options) => {
      const args = ['--input-type=module', '-e', LOAD, ...plugins.map((file) => join(repo.dir, file))];
      return JSON.parse((await repo.start(process.execPath, args, options).ended).stdout);
    },
    problems: async (options) => (await run('doctor', options)).problems.map(({ code }) => code),
    commit: (options) => repo.sh('git -c user.name=a -c user.email=a@b commit --quiet --all --allow-empty -m x', options),
  };
}

function removeDrivers(pkg) {
  for (const name of ['better-sqlite3', '@photostructure']) fs.unlinkSync(join(pkg, 'dist/vendor', name));
}

const started = (args) => ({ exit: 0, stdout: `${args} < payload\n`, stderr: '' });
const SILENT = { exit: 0, stdout: '', stderr: '' };
const status = (repo) => repo.git('status', '--porcelain', '--untracked-files=all').trim();
const timeouts = (text) =>
  Object.fromEntries(Object.entries(parse(text).hooks).map(([event, groups]) => [event, groups.map((g) => g.hooks[0].timeout)]));

describe('install', () => {
  test('--shared writes the template', async () => {
    const { repo, run, link } = machine();
    link();
    await run('install codex --shared');
    await expect(repo.read(CODEX)).toMatchFileSnapshot('../../fixtures/installed/codex.txt');
  });

  test('with no host, sets up each agent in use, with hooks that cannot refuse a tool by failing', async () => {
    const { repo, run, pkg } = machine();
    // Agents on this machine's PATH must not be found.
    const bin = join(repo.outside, 'bin');
    fs.mkdirSync(bin);
    const { stdout } = await repo.sh('for name in git sh cat grep; do command -v $name; done');
    for (const path of [process.execPath, ...stdout.trim().split('\n')]) fs.symlinkSync(path, join(bin, basename(path)));
    repo.env.PATH = bin;
    expect(await run('install')).toMatchObject({ exit: 1, error: { code: 'no-agent' } });

    for (const folder of ['.claude', '.copilot', '.gemini']) fs.mkdirSync(join(repo.env.HOME, folder));
    repo.write({ '.cursor/hooks.json': '{ broken' });
    const hosts = ['claude', 'copilot', 'gemini'];
    expect(await run('install')).toMatchObject({
      exit: 1,
      hosts: [...hosts.map((host) => ({ host, installed: true })), { host: 'cursor', installed: false }],
      changes: hosts.map((host) => ({ host, action: 'installed' })),
      problems: [{ host: 'cursor', code: 'settings-invalid' }],
    });

    const lines = [
      parse(repo.read(LOCAL)).hooks.PreToolUse[0].hooks[0].command,
      parse(repo.read('.github/hooks/oguard.json')).hooks.preToolUse[0].bash,
      parse(repo.read('.gemini/settings.json')).hooks.BeforeTool[0].hooks[0].command,
    ];
    const fire = (line, variables = '') => repo.sh(`printf payload | ${variables} sh -c ${shellQuote(line)}`);
    const fireAll = () => Promise.all(lines.map((line) => fire(line)));
    expect(await fireAll()).toEqual(hosts.map(started));
    // Copilot does not read the user's Claude settings, so the project's hook cannot leave the work to them.
    fs.writeFileSync(join(repo.env.HOME, SHARED), '" oguard-user "');
    expect([await fire(lines[0]), await fire(lines[0], 'COPILOT_PROJECT_DIR=.')]).toEqual([SILENT, started('claude')]);
    fs.rmSync(join(repo.env.HOME, SHARED));

    const quiet = hosts.map(() => ({ exit: 0, stdout: '' }));
    fs.writeFileSync(join(pkg, 'dist/hook.cjs'), 'process.exit(2)');
    expect(await fireAll()).toMatchObject(quiet);
    expect((await fire(lines[0], 'CLAUDE_CODE_ENTRYPOINT=cli')).exit).toBe(2);
    expect((await run('uninstall --all')).changes).toHaveLength(3);
    expect(fs.readdirSync(repo.dir).toSorted()).toEqual(['.cursor', '.git', '.gitignore', '.oguard', 'src']);
    fs.rmSync(join(bin, basename(process.execPath)));
    expect(await fireAll()).toMatchObject(quiet);
  });

  test('registers every event unseen by git, says what will run, and leaves nothing behind', async () => {
    const { repo, run, problems } = machine({ 'package.json': { name: 'app', scripts: { test: 'node --test' } } });
    const exclude = repo.read('.git/info/exclude');
    expect(await run('install claude', { cwd: 'src' })).toMatchObject({
      exit: 0,
      gate: 'on',
      changes: [{ file: join(repo.dir, LOCAL), action: 'installed' }],
      commands: [{ project: 'app', kind: 'test', command: 'node --test' }],
    });
    await run('install opencode');
    await run('install git-hook');
    expect(await run('doctor')).toMatchObject({ exit: 0, status: 'ok', coverage: 'full', problems: [] });
    expect((await run('install codex')).notes).toContainEqual(expect.stringContaining('reviewed'));
    const common = {
      SessionStart: [30],
      UserPromptSubmit: [30],
      PreToolUse: [30],
      PostToolUse: [60],
      Stop: [180],
      SessionEnd: [3],
    };
    expect(timeouts(repo.read(CODEX))).toEqual(common);
    expect(timeouts(repo.read(LOCAL))).toEqual({ ...common, PostToolUseFailure: [60] });
    expect(status(repo)).toBe('');
    expect((await run('install claude')).changes).toMatchObject([{ action: 'unchanged' }]);

    expect((await run('uninstall --all --purge')).changes).toHaveLength(4);
    expect(fs.readdirSync(repo.dir).toSorted()).toEqual(['.git', '.gitignore', 'package.json', 'src']);
    expect([repo.read('.git/info/exclude'), repo.has('.git/hooks/pre-commit')]).toEqual([exclude, false]);
    expect(await problems()).toEqual(['not-installed']);
  });

  test('the hook starts one Node from a subfolder of a linked worktree, and is silent once the package is gone', async () => {
    const { repo, pkg, run, fire } = machine();
    repo.git('worktree', 'add', '--quiet', '.wt/a');
    const inside = { cwd: '.wt/a/src' };
    await run('install claude', inside);
    await run('install codex', inside);
    // Codex wants the folder here, and reads the file there.
    expect([repo.has('.wt/a/.codex'), repo.has(`.wt/a/${CODEX}`)]).toEqual([true, false]);
    repo.launches();
    expect(await fire(LOCAL, inside)).toEqual(started('claude'));
    expect(repo.launches()).toEqual([`${pkg}/dist/hook.cjs claude`]);
    expect(await fire(CODEX, inside)).toEqual(started('codex'));
    fs.rmSync(pkg, { recursive: true });
    expect([await fire(LOCAL), await fire(CODEX)]).toEqual([SILENT, SILENT]);
  });

  test('shared hooks name no machine, and find the package from a worktree without one or on the PATH', async () => {
    const { repo, pkg, run, fire, load, link } = machine();
    link();
    for (const host of ['claude', 'codex', 'opencode']) await run(`install ${host} --shared`);
    expect(status(repo).split('\n')).toEqual([SHARED, CODEX, PLUGIN].map((file) => `?? ${file}`));
    for (const file of [SHARED, CODEX, PLUGIN]) expect(repo.read(file)).not.toContain(repo.outside);
    repo.commit().git('worktree', 'add', '--quiet', '../other');
    for (const cwd of ['src', '../other/src']) {
      expect([await fire(SHARED, { cwd }), await fire(CODEX, { cwd })]).toEqual([started('claude'), started('codex')]);
      expect(await load([PLUGIN], { cwd })).toEqual([{ hook: join(repo.dir, 'node_modules/oguard/dist/hook.cjs'), args: [] }]);
    }
    expect(await fire(SHARED, { cwd: '..', env: { CLAUDE_PROJECT_DIR: repo.dir } })).toEqual(started('claude'));

    repo.write({ node_modules: null });
    expect([await fire(SHARED), await load([PLUGIN])]).toEqual([SILENT, [{}]]);
    link('../global/lib/node_modules/oguard');
    fs.mkdirSync(join(repo.outside, 'global/bin'));
    fs.chmodSync(join(pkg, 'dist/cli.cjs'), 0o755);
    fs.symlinkSync(join(pkg, 'dist/cli.cjs'), join(repo.outside, 'global/bin/oguard'));
    const env = { PATH: `${repo.outside}/global/bin:${repo.env.PATH}` };
    expect(await fire(SHARED, { env })).toEqual(started('claude'));
    expect(await load([PLUGIN], { env })).toEqual([{ hook: join(pkg, 'dist/hook.cjs'), args: [] }]);
  });

  test("another way of installing replaces the first, but never the team's committed hook", async () => {
    const { repo, run, link } = machine();
    link();
    const present = () => [LOCAL, SHARED].filter((file) => repo.has(file));
    await run('install claude --shared');
    await run('install claude');
    expect(present()).toEqual([LOCAL]);
    await run('install claude --shared');
    expect(present()).toEqual([SHARED]);
    await run('install codex');
    await run('install codex --shared');
    expect([status(repo), timeouts(repo.read(CODEX)).Stop]).toEqual([`?? ${SHARED}\n?? ${CODEX}`, [180]]);
    repo.commit();
    for (const host of ['claude', 'codex']) expect(await run(`install ${host}`)).toMatchObject({ exit: 0, scope: 'shared' });
    expect([present(), status(repo)]).toEqual([[SHARED], '']);
  });

  test.each([
    ['claude', 'CLAUDE_CONFIG_DIR', 'settings.json', LOCAL],
    ['codex', 'CODEX_HOME', 'hooks.json', CODEX],
  ])("%s --user works outside a repository, and a project's hook yields to it", async (host, variable, name, projectFile) => {
    const { repo, run, fire } = machine();
    repo.env[variable] = join(repo.outside, 'my config');
    await run(`install ${host}`);
    expect(await run(`install ${host} --user`, { cwd: '..' })).toMatchObject({ exit: 0, scope: 'user' });
    expect([await fire(`../my config/${name}`), await fire(projectFile)]).toEqual([started(host), SILENT]);
    await run('uninstall --all --user', { cwd: '..' });
    expect([fs.readdirSync(repo.env[variable]), await fire(projectFile)]).toEqual([[], started(host)]);
  });

  test('of two OpenCode plugins one answers, and none when it throws or the package is gone', async () => {
    const { repo, pkg, run, load } = machine();
    repo.env.XDG_CONFIG_HOME = join(repo.outside, 'xdg');
    await run('install opencode --user');
    await run('install opencode');
    const both = ['../xdg/opencode/plugins/oguard.js', PLUGIN];
    expect(await load(both)).toEqual([{ hook: join(pkg, 'dist/hook.cjs'), args: [] }, {}]);
    expect(await load(both, { env: { FAIL: '1' } })).toEqual([{}, {}]);
    fs.rmSync(pkg, { recursive: true });
    expect(await load(both)).toEqual([{}, {}]);
  });

  test('--via nx needs an nx.json, registers the plugin and reaches the hook', async () => {
    const { repo, run, fire, load, problems } = machine();
    expect(await run('install claude --via nx')).toMatchObject({ exit: 1, error: { code: 'no-nx' } });
    expect(repo.has('.claude')).toBe(false);
    repo.write({ 'nx.json': {} });
    await run('install claude --via nx');
    await run('install opencode --via nx');
    expect(parse(repo.read('nx.json'))).toEqual({ plugins: ['oguard/plugin'] });
    expect(await fire(LOCAL)).toEqual(started('claude --via nx'));
    expect(await load([PLUGIN])).toMatchObject([{ args: ['--via', 'nx'] }]);
    repo.write({ 'nx.json': {} });
    expect(await problems()).toEqual(['nx-plugin-missing']);
  });

  test.each([
    ['claude', 'sqlite-binding', 'SQLite', removeDrivers],
    ['git-hook', 'package-broken', 'Nx', (pkg) => fs.unlinkSync(join(pkg, 'dist/vendor/nx'))],
    ['codex', 'package-broken', 'oxc-resolver', (pkg) => fs.unlinkSync(join(pkg, 'node_modules'))],
  ])('%s fails with %s and writes nothing when %s does not load', async (host, code, part, damage) => {
    const { repo, pkg, run } = machine();
    damage(pkg);
    const message = expect.stringMatching(`^${part} does not load in Node \\d+`);
    expect(await run(`install ${host}`, { env: { NODE_PATH: '' } })).toMatchObject({ exit: 1, error: { code, message } });
    expect([LOCAL, CODEX, '.git/hooks/pre-commit'].filter((file) => repo.has(file))).toEqual([]);
  });

  test('generic installs nothing and prints a command that works', async () => {
    const { repo, run } = machine();
    const { command, changes, notes } = await run('install generic');
    expect([changes, status(repo)]).toEqual([[], '']);
    expect(notes).toContainEqual(expect.stringContaining('docs/hooks.md'));
    expect(await repo.sh(`printf payload | ${command}`)).toEqual(started('generic'));
  });

  test('--purge keeps policies and saved contracts', async () => {
    const { repo, run } = machine({ '.oguard/policy.yaml': 'version: 1\n', '.oguard/contracts/a.yaml': '' });
    repo.write({ '.oguard/state/state.db': '' });
    expect(await run('uninstall --purge')).toMatchObject({ exit: 1, error: { code: 'usage' } });
    await run('uninstall --all --purge');
    expect([repo.has('.oguard/state'), status(repo)]).toEqual([false, '']);
  });
});

describe("other people's settings", () => {
  test('a path of this machine in a file that git sees is pointed out', async () => {
    const { repo, run } = machine();
    repo.write({ [CODEX]: { hooks: { Stop: [THEIRS] } } });
    expect((await run('install codex')).notes).toContainEqual(expect.stringContaining('do not commit it'));
  });

  test('a file that cannot be edited safely is refused untouched', async () => {
    const { repo, run } = machine();
    repo.write({ [LOCAL]: '[]' });
    expect(await run('install claude')).toMatchObject({ exit: 1, error: { message: expect.stringContaining(LOCAL) } });
    expect(repo.read(LOCAL)).toBe('[]');
    repo.write({ [PLUGIN]: '// mine' });
    expect(await run('install opencode')).toMatchObject({ exit: 1, error: { code: 'file-in-the-way' } });
    await run('uninstall --all');
    expect(repo.read(PLUGIN)).toBe('// mine');
  });
});

describe('git-hook', () => {
  const POLICY = 'version: 1\nforbid:\n  - { id: no-debugger, pattern: debugger, severity: block }\n';

  test('stops a commit that blocks, unless OGUARD=off', async () => {
    const { repo, run, commit } = machine({ '.oguard/policy.yaml': POLICY, 'package.json': { name: 'app' } });
    await run('install git-hook');
    repo.write({ 'src/a.js': 'debugger;\n' });
    expect(await commit()).toMatchObject({ exit: 1, stderr: expect.stringContaining('no-debugger') });
    expect(await commit({ env: { OGUARD: 'off' } })).toEqual(SILENT);
  });

  test.each([
    ['the package is gone', (pkg) => fs.rmSync(pkg, { recursive: true })],
    ['no SQLite driver loads', removeDrivers],
    ['it crashes as it loads', (pkg) => fs.writeFileSync(join(pkg, 'dist/cli.cjs'), 'require("./lost.cjs")')],
  ])('stops a commit, and says how to go on, when %s', async (_, damage) => {
    const { repo, pkg, run, commit } = machine({ 'package.json': { name: 'app' } });
    await run('install git-hook');
    damage(pkg);
    repo.write({ 'src/a.js': 'export const a = 1;\n' });
    expect(await commit()).toMatchObject({ exit: 1, stderr: expect.stringMatching(/missing or broken.*OGUARD=off.*pre-commit/) });
    expect(await commit({ env: { OGUARD: 'off' } })).toEqual(SILENT);
  });

  test('is not installed where it would find no package, or one in a cache', async () => {
    const { repo, pkg, run } = machine();
    expect(await run('install git-hook --shared')).toMatchObject({ exit: 1, error: { code: 'binary-missing' } });
    const cached = join(repo.outside, '_npx/oguard');
    fs.mkdirSync(dirname(cached));
    fs.renameSync(pkg, cached);
    fs.symlinkSync(cached, pkg);
    expect(await run('install git-hook')).toMatchObject({ exit: 1, error: { message: expect.stringContaining('cache') } });
    expect(repo.has('.git/hooks/pre-commit')).toBe(false);
  });

  test.each([
    ['a warning', { 'src/a.js': '// @ts-ignore\nexport const a = 1;\n' }, 'suppression.added'],
    ['an error', { '.oguard/policy.yaml': 'version: 1\ncheks: {}\n' }, 'invalid-policy.*NOT CHECKED'],
  ])('shows %s and lets the commit through', async (_, files, shown) => {
    const { repo, run, commit } = machine({ 'package.json': { name: 'app' } });
    await run('install git-hook');
    repo.write(files).git('add', '-A');
    expect(await commit()).toMatchObject({ exit: 0, stderr: expect.stringMatching(new RegExp(shown, 's')) });
  });

  test.each([
    ['a shell script', '#!/usr/bin/env bash\nset -eu\necho theirs\nexit 1'],
    ['another language', '#!/usr/bin/env node\nconsole.log("theirs");\nprocess.exitCode = 1;\n'],
  ])('runs before %s in core.hooksPath, which an uninstall restores', async (_, script) => {
    const { repo, pkg, run, commit } = machine();
    const hook = '.git/my hooks/pre-commit';
    fs.chmodSync(join(repo.write({ [hook]: script }).dir, hook), 0o755);
    repo.git('config', 'core.hooksPath', dirname(hook));
    await run('install git-hook', { cwd: 'src' });
    expect((await run('install git-hook')).changes).toMatchObject([{ action: 'unchanged' }]);
    repo.launches();
    expect(await commit()).toMatchObject({ exit: 1, stderr: expect.stringMatching(/"status":"pass".*\ntheirs\n$/) });
    expect(repo.launches()[0]).toBe(`${pkg}/dist/cli.cjs check --staged --fail-on block --budget 3600`);
    await run('uninstall git-hook');
    expect([repo.read(hook), fs.readdirSync(join(repo.dir, dirname(hook)))]).toEqual([script, ['pre-commit']]);
  });

  test("under Husky it joins the project's own script, in a form fit to commit", async () => {
    const { repo, run, link } = machine({ '.husky/pre-commit': 'npm test\n', '.husky/_/h': '' });
    link();
    repo.git('config', 'core.hooksPath', '.husky/_');
    await run('install git-hook');
    expect(repo.read('.husky/pre-commit')).toMatch(/^# oguard: begin.* node_modules\/oguard\/dist\/cli.cjs .*\nnpm test\n$/s);
    await run('uninstall git-hook');
    expect(status(repo)).toBe('');
  });
});

describe('doctor', () => {
  test('reports what an installer finds, and how to mend it', async () => {
    const { repo, run, problems } = machine();
    await run('install claude');
    expect(await problems({ env: { OGUARD: 'off' } })).toEqual(['hooks-disabled']);
    repo.edit(LOCAL, '"timeout": 180', '"timeout": 5').write({ [SHARED]: { disableAllHooks: true } });
    expect(await run('doctor')).toMatchObject({
      exit: 1,
      problems: [
        { host: 'claude', code: 'hook-outdated', next_action: 'Run `oguard install claude`.' },
        { host: 'claude', code: 'hooks-disabled' },
      ],
    });
  });

  test('finds a missing Node, binding or package, and recent errors of the hooks', async () => {
    const { repo, pkg, run, problems } = machine();
    await run('install claude');
    const line = (at) => `${JSON.stringify({ at, host: 'claude', event: 'Stop', error: 'locked' })}\n`;
    repo.write({ '.oguard/state/hook-errors.log': `${line('2020-01-01T00:00:00Z')}cut off {\n` });
    expect(await problems()).toEqual([]);
    repo.append('.oguard/state/hook-errors.log', line(new Date().toISOString()));
    expect(await run('doctor')).toMatchObject({ exit: 1, coverage: 'reduced', problems: [{ code: 'reduced-coverage' }] });
    repo.write({ '.oguard/state': null });

    fs.symlinkSync((await repo.sh('command -v git')).stdout.trim(), join(repo.env.HOME, 'git'));
    expect(await problems({ env: { PATH: repo.env.HOME } })).toEqual(['node-missing']);
    removeDrivers(pkg);
    fs.rmSync(join(pkg, 'dist/hook.cjs'));
    expect(await problems()).toEqual(['sqlite-binding', 'binary-missing']);
  });
});
