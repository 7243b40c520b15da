import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { HARMLESS, manifest, SINGLE, TAX, WORKSPACE } from '../support/sources.ts';

const refusal = (code, message) => ({
  status: 'error',
  exit: 1,
  stderr: '',
  error: expect.objectContaining({ code, message: expect.stringContaining(message), next_action: expect.stringMatching(/\w/) }),
});

test('no repository, and no commit yet', async () => {
  const repo = new SteadyRepo().write(SINGLE);
  expect(await repo.run('check')).toEqual(refusal('no-repository', 'not in a git repository'));
  expect(repo.has('.oguard')).toBe(false);
  repo.git('init');
  for (const args of [['check'], ['start', '--goal', 'One']])
    expect(await repo.run(...args)).toEqual(refusal('no-commit', 'no commit yet'));
});

const REFUSED: [string[], string, string][] = [
  [['check', '--base', 'nowhere'], 'unknown-revision', 'nowhere'],
  [['start', '--goal', 'Two', '--baseline', 'nowhere'], 'unknown-revision', 'nowhere'],
  [['start', '--contract', 'broken.yaml'], 'invalid-contract', 'broken.yaml:3: not valid YAML'],
  [['start', '--contract', 'absent.yaml'], 'invalid-contract', 'absent.yaml'],
  [['start'], 'usage', 'needs a goal'],
  [['start', '--goal', 'Two', '--kind', 'bugfx'], 'usage', 'bugfx'],
  [['prove', 'ac-9', '--check', 'test'], 'unknown-criterion', 'ac-9'],
  [['prove', 'ac-1'], 'usage', '--test REF'],
  [['check', '--mode', 'slow'], 'usage', 'slow'],
  [['check', '--budget', 'soon'], 'usage', 'soon'],
  [['chek'], 'usage', 'chek'],
];

test('a wrong command is refused, and the open session stays', async () => {
  const repo = SteadyRepo.of({ ...SINGLE, 'broken.yaml': 'version: 1\nsession:\n\tgoal: x\n' });
  const { session } = await repo.run('start', '--goal', 'One', '--acceptance', 'It works');
  for (const [args, code, message] of REFUSED) expect([args, await repo.run(...args)]).toEqual([args, refusal(code, message)]);
  expect((await repo.run('status')).session).toBe(session);
});

test.each([
  ['.oguard/policy.yaml', 'version: 1\ncheks: {}\n', 'invalid-policy', '.oguard/policy.yaml:2'],
  ['package.json', '{ "name": ', 'invalid-manifest', 'package.json is not valid JSON'],
  ['.oguard/state/state.db', 'This is not a database, and never was one.', 'state-unreadable', 'state.db'],
])('a broken %s is an error that leaves no pass behind', async (path, content, code, message) => {
  const repo = Repo.of(SINGLE);
  expect((await repo.run('check')).status).toBe('pass');
  repo.write({ '.oguard/state/state.db-wal': null, [path]: content });
  // Node itself reads the manifest in order to preload the spy.
  expect(await repo.run('check', { env: { NODE_OPTIONS: '' } })).toEqual(refusal(code, message));
  expect(JSON.parse(repo.read('.oguard/state/verdict.json')).status).toBe('error');
  const [setAside] = code === 'state-unreadable' ? readdirSync(join(repo.dir, '.oguard/state/quarantine')) : [];
  expect(repo.read(setAside ? `.oguard/state/quarantine/${setAside}` : path)).toBe(content);
});

test.each([
  ['a missing runner', { scripts: { test: 'vitest' } }, 'vitest is not installed', 'Add vitest'],
  [
    'dependencies that are not installed',
    { devDependencies: { chai: '5', typescript: '5' }, scripts: { test: 'node --test', typecheck: 'tsc' } },
    'Dependencies are not installed: chai',
    'npm install',
  ],
  ['a missing program', { scripts: { test: 'no-such-runner' } }, 'could not start', 'Install'],
])('%s gets one message and no pass', async (_what, extra, message, next) => {
  const repo = SteadyRepo.of({
    ...SINGLE,
    'package.json': manifest('single', extra),
    'src/shout.js': `import 'chai';\n${SINGLE['src/shout.js']}`,
    'src/add.js': `import 'chai';\n${SINGLE['src/add.js']}`,
  })
    .edit(...HARMLESS)
    .edit('src/shout.js', 'toUpperCase', 'toLocaleUpperCase');
  expect(await repo.final()).toMatchObject({
    exit: 2,
    complete: false,
    stderr: '',
    violations: [
      { rule_id: 'check.unknown', message: expect.stringContaining(message), next_action: expect.stringContaining(next) },
    ],
  });
});

test('a syntax error is located, whether or not a test reaches it', async () => {
  const repo = SteadyRepo.of(SINGLE).write({ 'src/new.js': 'export const a = 1;\nexport const b = ;\n' });
  expect(await repo.fast()).toMatchObject({
    complete: false,
    impact: { confidence: 'low' },
    violations: [{ rule_id: 'check.unknown', file: 'src/new.js', line: 2 }],
  });
  const verdict = await repo.write({ 'src/new.js': null }).edit('src/add.js', 'a + b', 'a +').final();
  expect(rules(verdict)).toEqual(['block test.failed', 'block check.unknown']);
  expect(verdict.violations.map(({ file, line }) => `${file}:${line}`)).toEqual(['src/add.js:2', 'src/add.js:2']);
});

test('as text, an error goes to stderr with its next action', async () => {
  const { exit, stdout, stderr } = await Repo.of(SINGLE).sh(`node ${CLI} chek --format text`);
  expect({ exit, stdout, stderr }).toEqual({
    exit: 1,
    stdout: '',
    stderr: "error: unknown command 'chek'\nnext: Did you mean check?\n",
  });
});

test('every command has help with an example', async () => {
  const repo = new SteadyRepo();
  const under = async (...parent) =>
    [...(await repo.cli(...parent, '--help')).stdout.matchAll(/^ {2}([a-z]+) (?:\[(?:options|id)\]|<\w+>| )/gm)].map(
      (match) => match[1],
    );
  const [commands, ofPolicy] = [await under(), await under('policy')];
  expect(commands.join(' ')).toBe(
    'start check install prove status cancel finish plan merge learn explain ui report contract amend except init approve reject revoke approvals policy promise defer receipt backfill act stats instructions doctor uninstall mcp hook',
  );
  expect(ofPolicy).toEqual(['keygen', 'sign', 'verify']);
  for (const command of [...commands, ...ofPolicy.map((name) => `policy ${name}`)])
    expect(await repo.cli(...command.split(' '), '--help')).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(`Example:\n  (echo .*)?oguard ${command}`),
    });
});

test('a package that is not installed stops only the checks that import it', async () => {
  const repo = SteadyRepo.of({
    ...WORKSPACE,
    'packages/core/package.json': manifest('core', { dependencies: { unused: '1' } }),
  }).write({ node_modules: null });
  const verdict = await repo.edit(TAX, 'net * 0.25', 'net / 4').final();
  expect(verdict).toMatchObject({ checks_run: 1, violations: [{ message: 'Dependencies are not installed: core.' }] });
  expect((await repo.install().final()).status).toBe('pass');
});
