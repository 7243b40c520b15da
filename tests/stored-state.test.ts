import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { ROOT } from '../tools/scratch.mjs';
import { Agent } from './support/agent.ts';
import { Repo } from './support/repo.ts';
import { HARMLESS, SINGLE } from './support/sources.ts';

test('state of format 1 opens with its session, its bindings and its approvals', async () => {
  const repo = Repo.of(SINGLE).write({ '.oguard/state/.gitignore': '*\n' });
  const dump = readFileSync(join(ROOT, 'fixtures/state/format-1.sql'), 'utf8');
  const db = new Database(join(repo.dir, '.oguard/state/state.db'));
  db.exec(
    dump.replaceAll('{commit}', repo.git('rev-parse', 'HEAD')).replaceAll('{tree}', repo.git('rev-parse', 'HEAD^{tree}')),
  ).close();

  expect(await repo.run('status')).toMatchObject({
    goal: 'Swap the operands',
    last_verdict: { status: 'block' },
    acceptance: [{ require: [{ test: 'src/add.test.js::adds' }] }],
  });
  expect(await repo.edit(...HARMLESS).final()).toMatchObject({
    status: 'pass',
    acceptance: [{ state: 'proven' }],
    approved: [{ rule_id: 'scope.sensitive' }],
  });
  expect((await new Agent(repo).start()).model).toContain('Swap the operands');
});
