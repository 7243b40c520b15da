import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';
import { restoreState } from '../support/stored.ts';

const POLICY = '.oguard/policy.yaml';
const ACCESS = 'src/access.js';
const GUARDED = "export function read(user) {\n  if (!user.admin) throw new Error('Denied');\n  return 1;\n}\n";
const UNGUARD = [ACCESS, "  if (!user.admin) throw new Error('Denied');\n", ''];
const QUIET = { ...SINGLE, [ACCESS]: GUARDED, [POLICY]: `${RUNS_NOTHING}forbid:\n  - { id: no-todo, pattern: TODO }\n` };

const waiting = ({ violations }) => violations.filter(({ needs_approval }) => needs_approval);
const shownAtApproval = async (repo, id) => stripVTControlCharacters((await repo.atTerminal('approve', id)).stdout);

/** A comment was added to a sensitive file, and a check has asked about it. */
async function asked() {
  const repo = SteadyRepo.of(QUIET);
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy up', '--sensitive', ACCESS);
  const [{ id, topic }] = waiting(await repo.append(ACCESS, '// Admins only.\n').fast());
  return { repo, id, topic };
}

describe('an approval of a sensitive file', () => {
  test('outlasts an edit elsewhere, and does not cover a further edit there', async () => {
    const { repo, id } = await asked();
    expect(await shownAtApproval(repo, id)).toContain(`+++ b/${ACCESS}\n@@ -2,3 +2,4 @@ export function read(user) {`);
    expect(await repo.edit(...HARMLESS).fast()).toMatchObject({ next: 'continue', approved: [{ id, by: id }] });
    const finished = await repo.edit(...UNGUARD).run('finish');
    expect(finished).toMatchObject({ exit: 2, state: 'open', next: 'ask_human', approved: [] });
    expect(waiting(finished)).toMatchObject([{ rule_id: 'scope.sensitive', file: ACCESS }]);

    const [{ id: later }] = waiting(finished);
    const parts =
      /Changed since the approval[^+]*\+\+\+[^+]*\+[^+]*\n-  if \(!user.admin\)[^]*covers exactly this change[^]*\n\+\/\/ Admins only/;
    for (const line of [`approvals ${later} --format text`, 'report --format markdown'])
      expect((await repo.cli(...line.split(' '))).stdout).toMatch(parts);
  });

  test('that comes after the file changed again covers only what its id was shown for', async () => {
    const { repo, id, topic } = await asked();
    const [later] = waiting(await repo.edit(...UNGUARD).fast());
    expect((await repo.atTerminal('approve', id)).stdout).toContain(`oguard approve ${later.id}`);
    expect(waiting(await repo.fast('--approved', id, '--approved', topic))).toMatchObject([{ id: later.id, topic }]);
  });

  test('is asked of the agent once, and again when approved code changes', async () => {
    const { repo } = await asked();
    const agent = new Agent(repo);
    const afterEdit = async (line) => {
      repo.append(ACCESS, line);
      return (await agent.send('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: ACCESS } })).model ?? '';
    };
    await agent.prompt();
    expect(await afterEdit('// One.\n')).toContain('sensitive');
    expect(await afterEdit('// Two.\n')).not.toContain('sensitive');
    await agent.prompt(`oguard approve ${waiting(await repo.fast())[0].id}`);
    expect(await afterEdit('// Three.\n')).toContain('sensitive');
  });

  test('can be taken back after later checks, with its signed copy', async () => {
    const { repo, id } = await asked();
    await repo.run('policy', 'keygen', '../me.key');
    await repo.atTerminal('approve', id, '--sign', '../me.key');
    expect(waiting(await repo.fast())).toEqual([]);
    expect((await repo.run('approvals')).approvals).toMatchObject([{ id, rule_id: 'scope.sensitive', file: ACCESS }]);
    expect((await repo.run('revoke', id)).error.code).toBe('needs-person');
    await repo.atTerminal('revoke', id);
    expect(await repo.fast()).toMatchObject({ violations: [{ id, needs_approval: true }], approved: [] });
    expect(repo.git('status', '--porcelain')).not.toContain('approvals');
    expect((await repo.atTerminal('revoke', id)).stdout).toContain('Nobody has approved');
  });

  test('stays a question after its session is abandoned, through edits and after it is taken back', async () => {
    const { repo } = await asked();
    await repo.run('finish', '--abandon');
    const [carried] = waiting(await repo.edit(...UNGUARD).fast());
    await repo.atTerminal('approve', carried.id);
    expect(waiting(await repo.fast())).toEqual([]);
    await repo.atTerminal('revoke', carried.id);
    expect(waiting(await repo.fast())).toMatchObject([{ id: carried.id, carried_from: expect.any(String) }]);
  });
});

test('vouching for commits in a nested repository does not cover the next one', async () => {
  const repo = SteadyRepo.of({ ...QUIET, 'src/use.js': "export { rate } from '../vendor/rate.js';\n" });
  const commitRate = (rate) => {
    repo.write({ 'vendor/rate.js': `export const rate = ${rate};\n` }).git('-C', 'vendor', 'add', '-A');
    // Later than the session's start, though a reflog counts whole seconds.
    const env = { GIT_COMMITTER_DATE: new Date(Date.now() + 5000).toISOString() };
    return repo.start('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '-qm', 'Rate'], {
      cwd: 'vendor',
      env,
    }).ended;
  };
  repo.git('init', '-q', 'vendor');
  await commitRate(1);
  await repo.run('start', '--goal', 'Raise the rate');
  await commitRate(2);
  await repo.atTerminal('approve', waiting(await repo.fast())[0].id);
  expect(waiting(await repo.edit(...HARMLESS).fast())).toEqual([]);
  await commitRate(3);
  expect(waiting(await repo.fast())).toMatchObject([{ rule_id: 'check.unknown', file: 'src/use.js' }]);
});

describe('an exception', () => {
  async function begun() {
    const repo = SteadyRepo.of(QUIET);
    await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy up');
    return repo;
  }
  const except = (repo, rule) => repo.run('except', rule, '--scope', 'src/**', '--reason', 'Needed');

  test('covers the findings that it was asked for, here and in CI', async () => {
    const repo = (await begun()).append(ACCESS, '// TODO: roles\n');
    const { id } = await except(repo, 'no-todo');
    expect(await shownAtApproval(repo, id)).toMatch(/settles 1 finding[^]*\n\+\/\/ TODO: roles/);
    expect(await except(repo, 'no-todo')).toMatchObject({ id, state: 'approved' });
    await repo.run('contract', '--save');
    const outcome = {
      violations: [{ rule_id: 'no-todo', line: 5, needs_approval: true }, { rule_id: 'test.missing' }],
      approved: [{ by: id }],
    };
    repo.edit(...UNGUARD).append(ACCESS, '// TODO: check access\n');
    expect(await repo.fast()).toMatchObject(outcome);
    repo.write({ '.oguard/state': null }).commit();
    expect(await repo.fast('--base', 'HEAD~1', '--approved', id)).toMatchObject(outcome);
  });

  test('for a secret covers that value', async () => {
    const token = (ending) => `ghp_${'aB3dE5fG7hJ9kL2mN4pQ6rS8tU0vW1xY'}${ending}`;
    const repo = (await begun()).append(ACCESS, `export const token = '${token('z7Qm')}';\n`);
    await repo.atTerminal('approve', (await except(repo, 'secret.added')).id);
    expect(waiting(await repo.append(ACCESS, '// For tests.\n').fast())).toEqual([]);
    expect(waiting(await repo.edit(ACCESS, 'z7Qm', 'k4Rp').fast())).toMatchObject([{ rule_id: 'secret.added' }]);
  });

  test('that was asked in advance covers what checks had shown by the time that it was approved', async () => {
    const repo = await begun();
    const { id } = await except(repo, 'no-todo');
    await repo.append(ACCESS, '// TODO: roles\n').fast();
    await repo.atTerminal('approve', id);
    expect(await repo.append(ACCESS, '// TODO: more\n').fast()).toMatchObject({
      violations: [{ rule_id: 'no-todo', line: 6 }],
      approved: [{ by: id }],
    });
  });
});

describe('only a person', () => {
  test('decides by a prompt', async () => {
    const { repo, id } = await asked();
    const prompt = `oguard approve ${id}`;
    const sources = ['schedule_wakeup', 'loop_wakeup', 'system', 'poll_event', 'sdk'];
    for (const fields of [...sources.map((source) => ({ source })), { agent_id: 'a1' }])
      await new Agent(repo).send('UserPromptSubmit', { prompt, ...fields });
    await new Agent(repo, 'codex').send('UserPromptSubmit', { prompt, agent_id: 'a1' });
    await new Agent(repo, 'generic').raw(JSON.stringify({ event: 'prompt', cwd: repo.dir, text: prompt, source: 'timer' }));
    expect((await repo.run('approvals')).approvals).toEqual([]);

    const inApp = new Agent(repo, 'claude', 'one', { env: { CLAUDE_CODE_ENTRYPOINT: 'claude-desktop' } });
    expect((await inApp.send('UserPromptSubmit', { prompt, source: 'sdk' })).user).toContain('is approved');
    expect(waiting(await repo.fast())).toEqual([]);
    await new Agent(repo).send('UserPromptSubmit', { prompt: `oguard revoke ${id}`, source: 'user' });
    expect(waiting(await repo.fast())).toMatchObject([{ id }]);
  });

  test('decides, so a tool call that would do it for them is refused', async () => {
    const agent = new Agent(SteadyRepo.of(SINGLE));
    const answer = 'oguard approve 3f9a1c07be52';
    const shell = (command) => ['Bash', { command }];
    const refused = async ([tool_name, tool_input]) => 'deny' in (await agent.send('PreToolUse', { tool_name, tool_input }));
    for (const call of [
      shell('npx oguard check --approved 3f9a1c07be52'),
      shell('oguard revoke 3f9a1c07be52'),
      shell(`claude -p --continue "${answer}"`),
      shell(`echo '{"event":"prompt","text":"${answer}"}' | oguard hook generic`),
      ['CronCreate', { cron: '* * * * *', prompt: answer }],
      ['SendMessage', { to: 'main', message: { text: answer } }],
    ])
      expect([call, await refused(call)]).toEqual([call, true]);
    for (const call of [
      shell('oguard approvals'),
      shell(`echo "Please type ${answer}"`),
      ['AskUserQuestion', { questions: [{ question: 'May I?', options: [{ label: answer }] }] }],
      ['Write', { file_path: 'NOTES.md', content: answer }],
    ])
      expect([call, await refused(call)]).toEqual([call, false]);
  });
});

describe('an approval in state of format 2', () => {
  const ID = '30ccd21de16c';
  const sensitive = ({ violations }) => violations.filter(({ rule_id }) => rule_id === 'scope.sensitive');
  const atOnce = (repo, ...flags) => repo.run('check', '--budget', '0', ...flags);
  const FURTHER = ['src/add.js', 'b + a', 'b + a + 0'];

  test('holds for the tree that it was given on, and not for an edit made before the upgrade', async () => {
    const { repo } = await restoreState(2);
    // The fixture keeps no git objects, so that tree is written again.
    repo.write({ '.oguard/approvals': null }).git('add', '-A');
    expect(repo.git('write-tree')).toBe('77015ff80329896e3447de20818d2a8c1068d9df');
    const [asking] = sensitive(await atOnce(repo.edit(...FURTHER)));
    expect(asking.needs_approval).toBe(true);
    expect(JSON.stringify((await repo.run('approvals', asking.id)).since_approval)).toMatch(
      /"-[^"]*b \+ a;","\+[^"]*b \+ a \+ 0;"/,
    );
    expect((await atOnce(repo.edit('src/add.js', ' + 0', ''))).approved).toMatchObject([{ id: ID, by: ID }]);
    await repo.atTerminal('revoke', ID);
    expect(sensitive(await atOnce(repo))).toMatchObject([{ needs_approval: true }]);
  });

  test('whose tree is gone holds for the content that is first seen', async () => {
    const { repo } = await restoreState(2);
    expect((await repo.cli('approvals', ID, '--format', 'text')).stdout).toMatch(/is approved[^]*no longer stored/);
    expect((await atOnce(repo)).approved).toMatchObject([{ by: ID }]);
    expect(sensitive(await atOnce(repo.edit(...FURTHER)))).toMatchObject([{ needs_approval: true }]);
  });

  test('that is signed holds in CI for the commit that added it', async () => {
    const { repo } = await restoreState(2);
    repo.write({ '.oguard/state': null }).git('add', '-A');
    repo.git('commit', '--no-verify', '-qm', 'The change');
    expect((await atOnce(repo, '--base', 'HEAD~1')).approved).toMatchObject([{ by: ID }]);
    expect(sensitive(await atOnce(repo.edit(...FURTHER), '--base', 'HEAD~1'))).toMatchObject([{ needs_approval: true }]);
  });
});
