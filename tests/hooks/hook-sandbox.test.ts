// Where the host confines the agent's commands, those of the hooks are confined too.
// @module-tag outer
import { once } from 'node:events';
import { chmodSync, mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HookedRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { FAULT, HARMLESS, SINGLE } from '../support/sources.ts';
import { talkIn } from '../support/talk.ts';

const testFile = (body) =>
  `import assert from 'node:assert';\nimport fs from 'node:fs';\nimport net from 'node:net';\nimport test from 'node:test';
import { add } from './add.js';\ntest('adds', async (t) => {\n${body};\nassert.equal(add(1, 2), 3);\n});\n`;

function appWith(body) {
  const repo = HookedRepo.of({ ...SINGLE, 'src/add.test.js': testFile(body) });
  repo.env.HOME = join(repo.outside, 'home');
  mkdirSync(join(repo.env.HOME, '.cache'), { recursive: true });
  return repo;
}

/** The test's folders are in /tmp, which Codex would let it write to. */
async function underCodex(repo, type = 'workspace-write') {
  const agent = await talkIn(repo, 'codex');
  agent.record({ type: 'turn_context', payload: { cwd: repo.dir, sandbox_policy: { type, exclude_slash_tmp: true } } });
  await repo.run('start', '--goal', 'The task', '--kind', 'refactor');
  return agent;
}

const WRITES_HOME = "fs.writeFileSync(process.env.HOME + '/mark', '')";

test('a test cannot write outside the workspace, and the agent is not held for that', async () => {
  const repo = appWith(WRITES_HOME);
  const agent = await underCodex(repo);
  expect((await agent.edit(...HARMLESS)).model).toContain('EROFS');
  expect(await agent.stop('Stopping.')).toEqual({ user: expect.stringContaining('sandbox') });
  expect(repo.has('../home/mark')).toBe(false);

  // A result from outside serves the hook too.
  expect((await repo.final()).status).toBe('pass');
  expect(await agent.stop('Stopping.')).toEqual({ user: expect.stringContaining('is proven') });
});

test("a real fault is still held, and git's folder stays as it was", async () => {
  const repo = appWith("try { fs.writeFileSync('.git/hooks/pre-push', ''); } catch {}");
  const agent = await underCodex(repo);
  repo.edit(...FAULT);
  expect((await agent.stop()).hold).toContain('test.failed');
  expect(repo.has('.git/hooks/pre-push')).toBe(false);
});

async function reachingOwnServer() {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `new Promise((done, fail) => net.connect(${server.address().port}, '127.0.0.1', done).on('error', fail))`;
}

test('a new test that needs a service on this machine is not blamed', async () => {
  const repo = appWith('');
  const agent = await underCodex(repo);
  repo.write({ 'src/service.test.js': testFile(`await ${await reachingOwnServer()}`) });
  expect(await agent.stop('Stopping.')).toEqual({ user: expect.stringContaining('ECONNREFUSED') });
});

test('a test that skips itself in the sandbox is run again outside', async () => {
  const repo = appWith(`if (await ${await reachingOwnServer()}.catch(() => true)) return t.skip()`);
  await (await underCodex(repo)).edit(...FAULT);
  expect(rules(await repo.final())).toContain('block test.failed');
});

test('with full access nothing is confined', async () => {
  const repo = appWith(WRITES_HOME);
  await (await underCodex(repo, 'danger-full-access')).edit(...HARMLESS);
  expect(repo.has('../home/mark')).toBe(true);
});

test("Claude Code's sandbox is followed once it is turned on", async () => {
  const repo = appWith(`fs.writeFileSync(process.env.HOME + '/data/mark', ''); ${WRITES_HOME}`);
  const sandbox = { enabled: true, filesystem: { allowWrite: ['~/data'] } };
  repo.write({ '../home/data/keep': '', '../home/.claude/settings.json': { sandbox } });
  await (await talkIn(repo, 'claude')).edit(...HARMLESS);
  expect([repo.has('../home/data/mark'), repo.has('../home/mark')]).toEqual([true, false]);
});

test("inside Codex's own sandbox, which refuses sockets, git reads files and commands write to pipes", async () => {
  const repo = appWith('');
  const command = 'test -p /dev/stdout && test -p /dev/stderr && echo piped && exit 3';
  repo.write({
    '.oguard/policy.yaml': JSON.stringify({
      version: 1,
      checks: { lint: { command: `grep -q 'a + b' src/add.js || { ${command}; }` } },
    }),
  });
  const verdict = await repo
    .commit()
    .edit(...FAULT)
    .final({ env: { CODEX_SANDBOX_NETWORK_DISABLED: '1' } });
  expect(rules(verdict).toSorted()).toEqual(['block lint.failed', 'block test.failed']);
  expect(JSON.stringify(verdict.violations.find(({ rule_id }) => rule_id === 'lint.failed').evidence)).toContain('piped');
});

test('`install` says whether the hooks can be confined here', async () => {
  const repo = appWith('');
  expect((await repo.run('install', 'codex')).notes.join()).toContain('so do those that the hooks run');
  chmodSync(join(repo.write({ '../bin/bwrap': '#!/bin/sh\nexit 1\n' }).outside, 'bin/bwrap'), 0o755);
  const env = { PATH: `${join(repo.outside, 'bin')}:${repo.env.PATH}` };
  expect((await repo.run('install', 'codex', { env })).notes.join()).toContain("outside the agent's sandbox");
  expect((await repo.run('install', 'claude', { env })).notes.join()).not.toContain('sandbox');
});

test('changed lines are broken in the sandbox too', async () => {
  const repo = appWith('');
  delete repo.env.OGUARD_PROOF_BUDGET;
  const agent = await underCodex(repo);
  repo.edit(...HARMLESS);
  expect(await agent.stop('Stopping.')).toEqual({ user: expect.stringMatching(/1 of 1 changed lines? pinned/) });
});
