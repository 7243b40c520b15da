import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HOSTS } from '../src/hosts.ts';
import { agentsInUse } from '../src/install/agents-in-use.ts';

const SHARED_LAUNCH = { scope: 'shared', home: 'node_modules/oguard' };
const THEIRS = { hooks: [{ type: 'command', command: 'echo theirs' }] };

/** One host's installer, with an empty project and home. `file` is the project's shared file for hooks. */
async function installerOf(host) {
  const outside = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'og-test-')));
  const root = join(outside, 'project');
  vi.stubEnv('HOME', join(outside, 'home'));
  vi.stubEnv('GEMINI_CLI_SYSTEM_SETTINGS_PATH', join(outside, 'system.json'));
  vi.stubEnv('OGUARD_CLAUDE_MANAGED_SETTINGS', join(outside, 'managed.json'));
  for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'XDG_CONFIG_HOME', 'COPILOT_HOME', 'GEMINI_CLI_HOME'])
    vi.stubEnv(name, undefined);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    fs.rmSync(outside, { recursive: true });
  });
  const place = { cwd: root, project: { root, main: root, worktrees: [root], gitDir: join(root, '.git') } };
  const installer = await HOSTS.get(host).loadInstaller();
  const file = installer.sites(place).find(({ scope }) => scope === 'shared').path;
  const write = (content, path = file) => {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, content);
  };
  return {
    installer,
    place,
    outside,
    file,
    write,
    text: () => fs.readFileSync(file, 'utf8'),
    add: () => installer.add(file, SHARED_LAUNCH, place),
    obstacles: (at = place) => installer.obstacles([installer.read(file)], at),
  };
}

const codes = (problems) => problems.map(({ code }) => code);

test.for([...HOSTS].filter(([, host]) => host.loadInstaller).map(([name]) => name))(
  "PRD-ACC-105: %s's file equals its template, also after an older one was there",
  async (host) => {
    const { installer, place, file, write, text, add } = await installerOf(host);
    expect([add(), add(), installer.read(file)]).toEqual([true, false, { path: file, launch: SHARED_LAUNCH, faults: [] }]);
    write(
      text()
        .replace(/("timeout\w*"): 30/, '$1: 1')
        .replace('catch {', 'catch (old) {'),
    );
    expect(add()).toBe(true);
    await expect(text()).toMatchFileSnapshot(`../../../../fixtures/installed/${host}.txt`);
    expect([installer.remove(file, place), fs.existsSync(file)]).toEqual([true, false]);
  },
);

test('a linked file keeps its link, mode and bytes, with what stood empty in it', async () => {
  const { installer, place, outside, file, text, add } = await installerOf('claude');
  const before = `\uFEFF{\r\n\t"hooks": {\r\n\t\t"Stop": [ ],\r\n\t\t"PreToolUse": [${JSON.stringify(THEIRS)}]\r\n\t},\r\n\t"a": 1.50\r\n}`;
  const real = join(outside, 'dotfile.json');
  fs.writeFileSync(real, before, { mode: 0o600 });
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.symlinkSync(real, file);
  add();
  expect(parse(text()).hooks.PreToolUse).toEqual([THEIRS, { hooks: [expect.objectContaining({ timeout: 30 })] }]);
  expect(text()).not.toMatch(/[^\r]\n|\n /);
  installer.remove(file, place);
  expect([fs.readlinkSync(file), text(), fs.statSync(real).mode & 0o777]).toEqual([real, before, 0o600]);
});

test('a file that cannot be edited safely is refused untouched', async () => {
  const { file, write, add } = await installerOf('claude');
  for (const text of ['{"a": ', '[]', '{"hooks": []}', '{"hooks": {"Stop": {}}}', Buffer.from('{"a": "é"}', 'latin1')]) {
    write(text);
    expect(add).toThrow(file);
    expect(fs.readFileSync(file)).toEqual(Buffer.from(text));
  }
});

test.for([
  ['"PreToolUse": [\n      {', '"PreToolUse": [\n      { "matcher": "Bash",', 'PreToolUse has a matcher'],
  ['"PreToolUse"', '"PreCompact"', 'PreToolUse is missing'],
  ['"timeout": 180', '"timeout": 5', 'Stop is outdated'],
])('%j changed to %j is a fault, which a new install mends', async ([before, after, fault]) => {
  const { installer, file, write, text, add } = await installerOf('claude');
  add();
  write(text().replace(before, after));
  expect(installer.read(file).faults).toEqual([fault]);
  add();
  expect([installer.read(file).faults, text().includes('matcher')]).toEqual([[], false]);
});

test.for(['managed.json', 'home/.claude/settings.json', 'project/.claude/settings.local.json'])(
  "Claude Code's hooks can be switched off in %s",
  async (name) => {
    const { outside, write, add, obstacles } = await installerOf('claude');
    add();
    expect(obstacles()).toEqual([]);
    write('{ "disableAllHooks": true }', join(outside, name));
    expect(obstacles()).toMatchObject([{ code: 'hooks-disabled', message: expect.stringContaining(join(outside, name)) }]);
  },
);

test.for([
  ['claude', '// a comment\n', true],
  ['claude', '\uFEFF', false],
  ['codex', '\uFEFF', true],
  ['copilot', '// a comment\n', true],
  ['copilot', '\uFEFF', true],
  ['gemini', '// a comment\n', false],
  ['gemini', '\uFEFF', true],
])('%s ignores a file that starts with %j: %s', async ([host, start, isIgnored]) => {
  const { write, text, add, obstacles } = await installerOf(host);
  add();
  write(start + text());
  expect(codes(obstacles()).includes('settings-invalid')).toBe(isIgnored);
});

test.for(['copilot', 'gemini', 'cursor'])("%s's file is kept whole, however it was saved", async (host) => {
  const { installer, place, file, write, text, add } = await installerOf(host);
  const [event, theirs] = {
    copilot: ['agentStop', { bash: 'x' }],
    gemini: ['AfterAgent', THEIRS],
    cursor: ['stop', { command: 'x' }],
  }[host];
  const hooks = `"hooks": {\r\n\t\t// mine\r\n\t\t"${event}": [${JSON.stringify(theirs)}]\r\n\t}`;
  const files = [`\uFEFF{\r\n\t"version": 1,\r\n\t${hooks}\r\n}`, `{\r\n\t${hooks}\r\n}`];
  for (const before of [...files, '', '{ }', '{"version": 1}', '{"version":1,"hooks":{}}', '{\n  // none\n}\n']) {
    write(before);
    expect([add(), add(), installer.read(file).faults]).toEqual([true, false, []]);
    const saved = parse(text());
    expect(saved.version === 1).toBe(host !== 'gemini' || before.includes('version'));
    expect(saved.hooks[event].slice(0, -1)).toEqual(files.includes(before) ? [theirs] : []);
    installer.remove(file, place);
    expect(text()).toBe(before);
  }
});

test("Gemini finds nothing of the environment to fill into its hook's command", async () => {
  const { text, add } = await installerOf('gemini');
  add();
  const { command } = parse(text()).hooks.BeforeTool[0].hooks[0];
  // The pattern by which Gemini 0.72 finds variables.
  const found = [...command.matchAll(/\$(?:(\w+)|{([^}]+?)(?::-([^}]*))?})/g)];
  expect(found.filter(([, plain, braced, fallback]) => fallback !== undefined || /^[A-Z_]+$/.test(plain ?? braced))).toEqual([]);
});

test.for([
  ['copilot', 'home/.copilot/settings.json', () => ({ disableAllHooks: true }), ['hooks-disabled']],
  ['copilot', 'project/.github/copilot/settings.local.json', () => ({ disableAllHooks: true }), ['hooks-disabled']],
  ['copilot', 'home/.copilot/config.json', () => ({}), ['project-untrusted']],
  ['copilot', 'home/.copilot/config.json', (outside) => ({ trustedFolders: [outside] }), []],
  ['gemini', 'system.json', () => ({ hooksConfig: { enabled: false } }), ['hooks-disabled']],
  ['gemini', 'home/.gemini/settings.json', () => ({ hooksConfig: { disabled: ['oguard'] } }), ['hooks-disabled']],
  ['gemini', 'home/.gemini/trustedFolders.json', (outside) => ({ [`${outside}/other`]: 'TRUST_PARENT' }), []],
  [
    'gemini',
    'home/.gemini/trustedFolders.json',
    (outside) => ({ [outside]: 'TRUST_FOLDER', [`${outside}/project`]: 'DO_NOT_TRUST' }),
    ['project-untrusted'],
  ],
])('%s: what %s keeps from running is read from it (%#)', async ([host, name, settings, expected]) => {
  const { outside, write, add, obstacles } = await installerOf(host);
  add();
  expect(obstacles()).toEqual([]);
  write(`// saved by the host\n${JSON.stringify(settings(outside))}`, join(outside, name));
  expect(codes(obstacles())).toEqual(expected);
});

test('an agent is in use if the project, the home folder or the PATH shows it', async () => {
  const { place, outside, write } = await installerOf('claude');
  vi.stubEnv('PATH', join(outside, 'bin'));
  const inUse = async () => (await agentsInUse(place)).map(({ target, sign }) => [target.name, relative(outside, sign)]);
  for (const name of ['project/.github/workflows/ci.yml', 'project/AGENTS.md', 'bin/gemini']) write('', join(outside, name));
  expect(await inUse()).toEqual([]);
  fs.chmodSync(join(outside, 'bin/gemini'), 0o755);
  for (const name of ['project/.cursorrules', 'home/.codex/config.toml']) write('', join(outside, name));
  expect(await inUse()).toEqual([
    ['codex', 'home/.codex'],
    ['gemini', 'bin/gemini'],
    ['cursor', 'project/.cursorrules'],
  ]);
});

test("Codex's trust is read from its config", async () => {
  const { installer, place, outside, file, write, add, obstacles } = await installerOf('codex');
  add();
  expect(codes(obstacles())).toEqual(['project-untrusted', 'hook-untrusted']);
  // What Codex 0.177.3 gave for the shared hooks. If these change, every user is asked to review the hooks again.
  const hashes = {
    pre_tool_use: 'cbb2654d2a0e38f271d107d89035525c1a02939c8d4638d9d2ab91308bf57a57',
    post_tool_use: 'e1e4ea94d170d79067fac62c1f89bd8623fda6e4841ae91dfec74f3ac2e960c8',
    session_start: '41101111790999b2129d6dda4e33283b2633135ef92019f396ef8f4b92c378bf',
    session_end: 'ceaffd9a7da7f89c21f85827c09c0e016e88af028b6e3ea985f32bb039e5f772',
    user_prompt_submit: '1b19ced7c8dbf569d5e1e9f185844203a8557e4463a623c198ecf8ab3dbd2e86',
    stop: 'f51d991266f29c886804b7c00606daafec1a5d9b99768919fa004281140c6044',
  };
  const records = Object.entries(hashes).map(
    ([event, hash]) => `[hooks.state."${file}:${event}:0:0"]\ntrusted_hash = "sha256:${hash}"\n`,
  );
  const trusting = `[projects."${place.project.root}"]\ntrust_level = "trusted"\n${records.join('')}`;
  for (const [text, expected] of [
    [`${trusting}enabled = false\n`, ['hooks-disabled']],
    [`features.hooks = false\n${trusting}`, ['hooks-disabled']],
    [trusting.replace(hashes.stop, 'other'), ['hook-modified']],
    ['[broken', ['settings-invalid']],
    [trusting, []],
  ]) {
    write(text, join(outside, 'home/.codex/config.toml'));
    expect(codes(obstacles())).toEqual(expected);
  }

  const later = join(outside, 'later');
  fs.mkdirSync(later);
  const inLater = { cwd: later, project: { ...place.project, root: later, worktrees: [later, place.project.root] } };
  expect(codes(obstacles(inLater))).toEqual(['worktree-not-covered']);
  installer.settle(inLater);
  expect([fs.existsSync(join(later, '.codex')), obstacles(inLater)]).toEqual([true, []]);
});
