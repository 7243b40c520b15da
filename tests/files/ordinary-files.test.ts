// Files as Windows, editors and chats leave them. The libraries' own tests have the same for each parser alone.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hookSettings, readContract } from '@oguard/contract';
import { judgeCommand } from '@oguard/gate';
import { POLICY_PATH } from '@oguard/util';
import { BUILT_IN_RULES } from '@oguard/verdict';
import { expect, test } from 'vitest';
import { readPolicy } from '../../libs/guard/contract/src/policy/read.ts';
import { CLI } from '../../tools/scratch.mjs';
import { SAVED, scratch } from '../support/random-input.ts';
import { Repo, rules } from '../support/repo.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';

const dir = scratch();
const powerShell = (content) => SAVED.PowerShell(typeof content === 'string' ? content : JSON.stringify(content, null, 2));

async function piped(repo, bytes, ...args) {
  const { child, ended } = repo.start(process.execPath, [CLI, ...args], { input: true });
  child.stdin.end(bytes);
  return JSON.parse((await ended).stdout);
}

test.each([
  ['```yaml\nversion: 1\n```\n', ':1: not valid YAML', 'Markdown fence'],
  ['version:\u00A01\nlimits: {}\n', ':1: not valid YAML', 'no-break spaces'],
  ['version: 1\nforbid:\n  - id: a\n    paths: [src, !src/gen]\n', ':4: !src/gen is read as a YAML tag', 'quotes'],
  ['version: 1\ncommands:\n  timeout: 2m\n', ':3: commands.timeout must be number', 'Seconds'],
  ['version: 1\nlimits: { changed_files: Infinity }\n', ':2: limits.changed_files must be', 'Correct it'],
  ['version: 1\nlimits: {}\nlimits: {}\n', ':3: not valid YAML: the key limits appears twice', 'Mend'],
  ['// Ours.\n{\n  /* One\n  */ "version": 1,\n  "limit": {},\n}\n', ':5: the file has an unknown key, limit', 'limits'],
])('the policy %j is refused with its cause', async (text, message, next) => {
  await expect(readPolicy(text, POLICY_PATH, BUILT_IN_RULES)).rejects.toMatchObject({
    message: expect.stringContaining(message),
    nextAction: expect.stringContaining(next),
  });
});

test.each([
  ['Worktree', 'worktree'],
  ['GIT:head~1', 'git:HEAD~1'],
  ['Feature/Head', 'Feature/Head'],
])('the baseline %s is %s', async (written, meant) => {
  writeFileSync(join(dir, 'c.yaml'), `version: 1\nsession: { goal: One, baseline: '${written}' }`);
  expect((await readContract(join(dir, 'c.yaml'), 'c.yaml')).baseline).toBe(meant);
});

test.each(Object.entries(SAVED))('the gate reads the scripts of a manifest saved as %s', (_how, save) => {
  writeFileSync(join(dir, 'package.json'), save('{\n"scripts": { "wipe": "dropdb shop" }\n}'));
  expect(judgeCommand('npm run wipe', { cwd: dir, home: dir, root: dir, protectedBranches: () => [] })?.reason).toContain('shop');
});

test("what PowerShell writes is read: a policy, a payload, a directive, keys, a signed policy and a shard's verdict", async () => {
  const repo = Repo.of({ ...SINGLE, [POLICY_PATH]: powerShell('version: 1\nobligations: { mode: Enforce }\n') });
  repo.write({ [POLICY_PATH]: 'version: 1\n' });
  expect((await hookSettings(repo.dir)).mode).toBe('enforce');
  repo.git('checkout', '.');

  const payload = { event: 'Tool.Before', tool: { kind: 'Shell', command: 'dropdb shop' } };
  expect(await piped(repo, powerShell(payload), 'hook', 'generic')).toMatchObject({ decision: 'deny' });
  const evidence = { tool: 'shell', command: 'npm test' };
  const directive = {
    version: 1,
    kind: 'Test',
    claim: 'Café',
    evidence,
    accept: { predicate: 'tool_succeeded' },
    blocking: 'None',
  };
  expect(await piped(repo, powerShell(directive), 'promise')).toMatchObject({ claim: 'Café', blocking: 'none', state: 'open' });

  const resave = (...paths) => repo.write(Object.fromEntries(paths.map((path) => [path, powerShell(repo.read(path))])));
  const { public_key } = await repo.run('policy', 'keygen', '../key');
  await resave('../key', '../key.pub').run('policy', 'sign', POLICY_PATH, '--key', '../key', '--output', '../signed.json');
  expect(await resave('../signed.json').run('policy', 'verify', '../signed.json', '--key', '../key.pub')).toMatchObject({
    signer: public_key,
  });

  const shard = await repo.edit(...HARMLESS).final('--shard', '1/1');
  const merged = (content) => repo.write({ '../shard.json': content }).run('merge', '../shard.json');
  expect(await merged(powerShell(shard))).toMatchObject({ status: 'pass', checks: [{ status: 'passed' }] });
  expect((await merged(`\n> guard\n${JSON.stringify(shard)}`)).error.message).toContain('starts with text that is not JSON');
});

test("other tools' settings are compared by what they say, however they are saved", async () => {
  const repo = Repo.of({
    'a.ts': 'export {};\n',
    'b/b.js': 'export {};\n',
    'tsconfig.json': powerShell('// Ours.\n{ "compilerOptions": { "strict": true, }, }'),
    '.eslintrc.json': { rules: { eqeqeq: 'error' } },
    'b/.eslintrc.yaml': 'rules:\n  curly: &on error\n  eqeqeq: *on\n',
  });
  repo.write({
    'tsconfig.json': SAVED['a byte-order mark']('{ /* Ours. */ "compilerOptions": { "strict": false } }'),
    '.eslintrc.json': powerShell('{ "rules": { "eqeqeq": "Error", } } // Ours.'),
    'b/.eslintrc.yaml': 'rules:\r  curly: error\r  eqeqeq: "off"\r',
  });
  const verdict = await repo.fast();
  expect(rules(verdict)).toEqual(['block policy.loosened', 'block policy.loosened']);
  expect(verdict.violations.map(({ file, line }) => `${file}:${line}`)).toEqual(['tsconfig.json:1', 'b/.eslintrc.yaml:3']);
});

test("a host's settings in UTF-16 are left as they are, and the message says why", async () => {
  const content = powerShell({ model: 'a' });
  const repo = Repo.of(SINGLE).write({ '.claude/settings.local.json': content });
  const { error } = await repo.run('install', 'claude', { env: { HOME: repo.outside } });
  expect([error.message, repo.read('.claude/settings.local.json')]).toEqual([
    expect.stringContaining('UTF-16'),
    content.toString(),
  ]);
});
