import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { FAULT, SINGLE } from '../support/sources.ts';

test("an executor's process serves several tasks, and the task of one that is killed runs again", async () => {
  // The command's shell is a child of the executor.
  const command = 'if mkdir "$TMPDIR/killed"; then kill -s KILL $PPID; exit 1; fi';
  const repo = Repo.of({ ...SINGLE, '.oguard/policy.yaml': { version: 1, checks: { typecheck: { command } } } });
  const { checks } = await repo.edit(...FAULT).final('--full');

  expect(checks.map(({ id, status }) => `${id} ${status}`)).toEqual(['test:src/add.test.js failed', 'typecheck:single passed']);
  const launches = repo.launches();
  const count = (script) => launches.filter((line) => line.includes(script)).length;
  expect(repo.has('../tmp/killed')).toBe(true);
  expect(count('nx-run-executor.cjs')).toBeLessThan(count('node-test-driver.cjs'));
});
