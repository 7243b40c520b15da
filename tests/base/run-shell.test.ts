import { siteAt } from '@oguard/common';
import { runShell } from '@oguard/os';
import { expect, test } from 'vitest';
import { scratch } from '../support/random-input.ts';
import { isRunning, until } from '../support/repo.ts';

const cwd = scratch();
const run = (line, options = {}) => runShell(line, { cwd, env: { PATH: process.env.PATH }, ...options });

test('a command gets only its own variables, and gives its status and its output without colours', async () => {
  const result = await run(String.raw`printf '\033[31m%s\n' "$A-$HOME" >&2; exit 3`, { env: { A: 'a' } });
  expect(result).toEqual({ ending: 'exited', exitCode: 3, output: 'a-\n', truncated: false });
});

test('a cancelled command is ended with its children, even if they ignore SIGTERM', async () => {
  const cancel = new AbortController();
  const isOverdue = (printed) => printed > 0 && cancel.abort();
  const result = await run('trap "" TERM; sleep 600 & echo $!; wait', { signal: cancel.signal, isOverdue });
  expect(result).toMatchObject({ ending: 'cancelled', exitCode: null });
  await until(() => !isRunning(Number(result.output)));
});

test('a command that cannot start ends with 127, unless the system refuses its line', async () => {
  expect(await run('true', { cwd: `${cwd}/gone` })).toMatchObject({ exitCode: 127, output: expect.stringContaining('ENOENT') });
  await expect(run(`: ${'a'.repeat(3 << 20)}`)).rejects.toThrow('E2BIG');
});

test('a Node program can be talked to', async () => {
  const replies = [];
  const talk = (child) => child.on('message', (reply) => replies.push(reply)).send({ number: 1 });
  const line = `exec node -e 'process.once("message", ({ number }) => process.send(number + 1))'`;
  expect([(await run(line, { talk })).exitCode, replies]).toEqual([0, [2]]);
});

test("an adapter's program gives each stream whole, or 127 if it is missing, or no status once its time is up", async () => {
  const { exec } = siteAt({ dir: cwd });
  expect(await exec(['sh', '-c', 'echo out; echo err >&2; exit 2'])).toEqual({ exitCode: 2, stdout: 'out\n', stderr: 'err\n' });
  expect(await exec([`${cwd}/missing`])).toMatchObject({ exitCode: 127, stderr: expect.stringContaining('ENOENT') });
  expect(await siteAt({ dir: cwd }, 1).exec(['sleep', '600'])).toMatchObject({ exitCode: null });
});

test('a process that is left holding the pipes does not hold up the answer', async () => {
  const { exitCode, stdout } = await siteAt({ dir: cwd }).exec(['sh', '-c', 'sleep 600 & echo $!']);
  process.kill(Number(stdout.match(/\d+/)[0]));
  expect(exitCode).toBe(0);
});
