import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linkPackage, ROOT } from '../../tools/scratch.mjs';
import { clockAt } from '../support/clock.ts';
import { Repo, rules } from '../support/repo.ts';
import { SINGLE } from '../support/sources.ts';
import { restoreState, withDatabase } from '../support/stored.ts';
import { unseen } from '../support/talk.ts';

/** The paths at which `now` lacks something of `then`. It may hold more, in objects and in lists. */
function lost(then, now, path) {
  if (typeof then !== 'object' || then === null) return then === now ? [] : [`${path}: ${then} became ${now}`];
  if (!Array.isArray(then)) return Object.keys(then).flatMap((key) => lost(then[key], now?.[key], `${path}.${key}`));
  return then.flatMap((item, index) =>
    now?.some((each) => lost(item, each, '').length === 0) ? [] : lost(item, now?.[index], `${path}[${index}]`),
  );
}

const FORMATS = readdirSync(join(ROOT, 'fixtures/state')).flatMap((name) => /^format-(\d+)\.json$/.exec(name)?.[1] ?? []);

describe.for(FORMATS)('state of format %s', (format) => {
  test('gives the answers that its release gave', async () => {
    const { repo, answers } = await restoreState(format, new Repo());
    // Some are about the day that they are asked on.
    const env = clockAt(repo, Date.parse(answers.status.conversations[0].last_seen) + 60_000);
    for (const [line, answer] of Object.entries(answers))
      expect(lost(answer, await repo.run(...line.split(' '), { env }), line)).toEqual([]);
    const action = withDatabase(repo, (db) => db.prepare('SELECT id FROM actions').pluck().get());
    expect(await repo.run('act', action)).toMatchObject({ exit: 0, prompt: expect.stringContaining('src/loose.js') });
  });

  test('is carried on with, and its contract, policies and signed approval hold in CI', async () => {
    const { repo } = await restoreState(format);
    const talk = unseen(repo);
    await talk.shell('npm test', { call: 'later' });
    expect(await talk.receipt()).toMatchObject({ status: 'conditional', coverage: 'full', blockers: [], deferred: 1 });

    repo.append('src/loose.js', '// TODO\nconsole.log(1);\n');
    const [pending] = (await repo.run('status')).requests.filter(({ state }) => state === 'pending');
    await repo.atTerminal('approve', pending.id);
    const verdict = await repo.fast();
    expect(rules(verdict).filter((rule) => rule.startsWith('block'))).toEqual(['block no-todo']);
    expect(new Set(verdict.approved.map(({ rule_id }) => rule_id))).toEqual(new Set(['scope.sensitive', 'no-debug-log']));

    repo.git('checkout', 'src/loose.js');
    expect(
      await repo
        .write({ '.oguard/state': null })
        .commit()
        .final('--base', 'HEAD~1', '--approved', pending.id, { env: { CI: 'true' } }),
    ).toMatchObject({
      violations: [
        { rule_id: 'policy.loosened', message: expect.stringContaining('add lib/** to the scope') },
        { rule_id: 'test.inherited' },
      ],
      kind: 'refactor',
      acceptance: [{ state: 'proven' }, { state: 'proven' }],
      approved: [{ rule_id: 'scope.sensitive' }],
    });
  });

  test('has hooks that still run, and can be taken out', async () => {
    const { repo } = await restoreState(format);
    linkPackage(repo.dir, ROOT);
    const event = { session_id: 'new', cwd: repo.dir, hook_event_name: 'SessionStart', source: 'startup' };
    repo.write({ '../event.json': event });
    for (const file of ['.claude/settings.json', '.codex/hooks.json']) {
      const { command } = JSON.parse(repo.read(file)).hooks.SessionStart[0].hooks[0];
      expect((await repo.sh(`${command} < ../event.json`)).stdout).toContain('Swap the operands');
    }
    const script = `const { ObjectiveGuard } = await import('./.opencode/plugins/oguard.js');
      console.log(Object.keys(await ObjectiveGuard({ directory: process.cwd(), client: {} })));`;
    expect((await repo.start(process.execPath, ['--input-type=module', '-e', script]).ended).stdout).toContain('chat.message');
    repo.append('src/shout.js', '// TODO\n').git('add', 'src/shout.js');
    expect(await repo.sh('.git/hooks/pre-commit')).toMatchObject({ exit: 2, stdout: expect.stringContaining('no-todo') });

    expect((await repo.run('doctor')).problems.map(({ code }) => code)).toEqual([
      'hook-outdated',
      'project-untrusted',
      'hook-untrusted',
      'hook-outdated',
    ]);
    await repo.run('uninstall', '--all');
    const left = ['.claude/settings.json', '.codex/hooks.json', '.opencode/plugins/oguard.js', '.git/hooks/pre-commit'];
    expect(left.filter((path) => repo.has(path) && repo.read(path).includes('oguard'))).toEqual([]);
  });
});

test('the format that this build writes has a fixture', async () => {
  const repo = Repo.of(SINGLE);
  await repo.run('start', '--goal', 'Sums');
  expect(FORMATS).toContain(String(withDatabase(repo, (db) => db.pragma('user_version', { simple: true }))));
});
