// Guard commands that the agent runs inside Codex's sandbox, which has its own process ids and refuses sockets.
// @module-tag outer
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { Agent } from '../support/agent.ts';
import { HookedRepo } from '../support/in-process.ts';
import { isRunning, rules, until } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, SINGLE } from '../support/sources.ts';

const NO_NETWORK = { CODEX_SANDBOX_NETWORK_DISABLED: '1' };

/** As there, the first process bears the sandbox's name, and all the others are killed when the command ends. */
async function inSandbox(repo, ...args) {
  const sandbox = 'exec -a codex-linux-sandbox bwrap --dev-bind / / --unshare-pid --proc /proc --die-with-parent "$@"';
  return JSON.parse((await repo.start('bash', ['-c', sandbox, 'bash', process.execPath, CLI, ...args]).ended).stdout);
}

const appWith = (scripts, files = {}) => HookedRepo.of({ ...SINGLE, 'package.json': manifest('single', { scripts }), ...files });

test('a test that cannot start its server there is unknown, and is run again by a hook and outside', async () => {
  const suite = `if (process.env.CODEX_SANDBOX_NETWORK_DISABLED && /b \\+ a/.test(require('fs').readFileSync('src/add.js'))) {
    const others = '  at serverAddress\\nTypeError: the port is null\\n'.repeat(6000);
    console.log(others + 'Error: listen EPERM: operation not permitted 0.0.0.0\\n' + others);
    process.exitCode = 1;
  }`;
  const repo = appWith({ test: 'node suite.cjs' }, { 'suite.cjs': suite }).edit('src/add.js', 'a + b', 'b + a');
  const verdict = await repo.final({ env: NO_NETWORK });
  expect(rules(verdict)).toEqual(['block check.unknown']);
  expect(JSON.stringify(verdict.violations)).toMatch(/agent's sandbox.*listen EPERM.*outside the sandbox/);
  expect((await repo.fast()).status).toBe('pass');
});

test('a failure from there blocks, but serves no hook', async () => {
  const repo = appWith({ test: 'node --test' });
  repo.edit('src/add.js', 'a + b', 'process.env.CODEX_SANDBOX_NETWORK_DISABLED ? 0 : a + b');
  repo.env.OGUARD_OBSERVE = 'off';
  expect(rules(await repo.fast({ env: NO_NETWORK }))).toContain('block test.failed');
  expect((await new Agent(repo, 'codex').ran('sed -i s/a/b/ src/add.js')).model ?? '').not.toContain('test.failed');
});

test('a check waits for work that would be killed with it, and leaves no copy behind', async () => {
  const repo = appWith({ test: 'sleep 1 && node --test' }).edit(...FAULT);
  const verdict = await inSandbox(repo, 'check', '--budget', '0.1');
  expect(rules(verdict)).toContain('block test.failed');
  expect(readdirSync(repo.env.TMPDIR).filter((name) => name.startsWith('oguard-'))).toEqual([]);
  expect((await repo.run('status')).running).toEqual({ jobs: [], processes: [] });
});

test('status gives no process id from the other side, and cancel ends that work', async () => {
  const waits = "require('fs').writeFileSync('../pid', `${process.pid}`); setInterval(() => {}, 1000);";
  const repo = appWith({ typecheck: 'node waits.cjs' }, { 'waits.cjs': waits }).edit(...HARMLESS);
  await repo.start(process.execPath, [CLI, 'check', '--budget', '0']).ended;
  await until(() => repo.has('../pid') && repo.read('../pid') !== '');
  expect((await inSandbox(repo, 'status')).running.processes).toEqual([{ kind: 'worker', since: expect.any(String) }]);
  await inSandbox(repo, 'cancel');
  expect(isRunning(Number(repo.read('../pid')))).toBe(false);
  await until(() => repo.workers().length === 0);
});
