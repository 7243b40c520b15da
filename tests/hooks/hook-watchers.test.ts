import { describe, expect, test } from 'vitest';
import { Agent, begin } from '../support/agent.ts';
import { RUNS_NOTHING } from '../support/cases.ts';
import { HookedRepo } from '../support/in-process.ts';
import { until } from '../support/repo.ts';
import { HARMLESS, manifest, SINGLE } from '../support/sources.ts';

const holding = (text) => expect.stringContaining(text);
const POLICY = '.oguard/policy.yaml';
const LOOSE = 'src/loose.js';
const FILES = {
  ...SINGLE,
  'package.json': manifest('single', { exports: undefined }),
  [LOOSE]: 'export function half(value) {\n  return value / 2;\n}\n',
};
const BEHAVIOUR = [LOOSE, '/ 2', '/ 3'];
const without = (watcher, more = '') => ({ [POLICY]: `${RUNS_NOTHING}watchers: { ${watcher}: "off" }\n${more}` });

describe('the gate', () => {
  const dirty = (files = {}) => HookedRepo.of({ ...SINGLE, ...files }).edit(...HARMLESS);

  test("joins Claude's own prompt with what would be lost, and says nothing otherwise", async () => {
    const agent = new Agent(dirty());
    expect(await agent.before('git reset --hard')).toEqual({ ask: holding('src/add.js') });
    expect(
      await agent.raw(
        JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'git status' } }),
      ),
    ).toMatchObject({ stdout: '' });
  });

  test("knows the policy's branches, and is switched off only by a committed policy", async () => {
    const agent = new Agent(dirty({ [POLICY]: 'version: 1\nprotected_branches: [stable/*]\n' }));
    expect(await agent.before('git push -f origin stable/2')).toEqual({ ask: holding('stable/2') });
    agent.repo.write(without('dangerous-command'));
    expect(await agent.before('git push -f origin stable/2')).toEqual({ ask: holding('stable/2') });
    agent.repo.commit().write({ 'src/new.js': '1' });
    expect(await agent.before('git clean -fd')).toEqual({});
  });
});

describe('the completion nudge', () => {
  test("counts the guard's own run of the tests that reach the change", async () => {
    const agent = await begin(HookedRepo.of(FILES));
    await agent.edit(...HARMLESS);
    expect(await agent.stop()).toEqual({ user: holding('Nothing broke') });
  });
});

describe('the test gap', () => {
  const QUIET = { ...FILES, ...without('unvalidated-completion') };
  const bill = async (repo) => (await repo.run('stats')).watchers['test-gap'];
  /** What the user has been told once the homework for a wrap-up is done. */
  async function wrapUp(agent, signal = () => agent.stop()) {
    const { runs_today } = await bill(agent.repo);
    const { user } = await signal();
    await until(async () => (await bill(agent.repo)).runs_today > runs_today);
    return /.*no test reaches.*/.exec(`${user}\n${(await agent.used('Read')).user}`)?.[0];
  }

  test('is raised at wrap-up alone, once, with an action for the agent', async () => {
    const agent = await begin(HookedRepo.of(QUIET));
    expect((await agent.edit(...BEHAVIOUR)).user).toBeUndefined();
    expect(await agent.stop('Which divisor do you want?')).toEqual({});
    expect((await bill(agent.repo)).runs_today).toBe(0);
    const notice = await wrapUp(agent);
    expect(notice).toContain(`${LOOSE} (half)`);
    await agent.edit(LOOSE, '/ 3', '/ 4');
    expect(await wrapUp(agent, () => agent.before('git commit -am Halve'))).toBeUndefined();
    expect(await bill(agent.repo)).toMatchObject({ runs_today: 2, reminders: 1, swallowed: 1, time_ms: expect.any(Number) });

    const [command, id] = /oguard act (\w+)/.exec(notice);
    expect(await agent.prompt(command)).toEqual({ model: holding('Draft tests') });
    expect(await agent.repo.run('act', id)).toMatchObject({ exit: 0, prompt: holding(LOOSE) });
    expect(await agent.used('Read')).toEqual({ model: holding('Draft tests') });
  });

  test('is swallowed for comments, renames, tested code and areas with no tests', async () => {
    const views = Object.fromEntries(
      ['a', 'b', 'c'].map((name) => [`src/pages/${name}.js`, `export const ${name} = () => 1;\n`]),
    );
    const moved = 'export const twice = (value) => 2 * value;\n';
    const agent = await begin(
      HookedRepo.of({ ...QUIET, ...views, 'src/old.js': moved, 'src/noted.js': 'export const noted = 1;\n' }),
    );
    agent.repo
      .edit(...HARMLESS)
      .edit('src/pages/a.js', '1', '2')
      .append('src/noted.js', '// One.\n')
      .write({
        [LOOSE]: FILES[LOOSE].replaceAll('value', 'amount').replace('half', 'halve'),
        'src/old.js': null,
        'src/new.js': moved,
        'vite.config.js': 'export default {};\n',
      });
    expect(await wrapUp(agent)).toBeUndefined();
  });

  test('is raised for a new function in a tested file that nothing calls', async () => {
    const agent = await begin(HookedRepo.of(QUIET));
    agent.repo.append('src/add.js', 'export const sub = (a, b) => a - b;\n');
    expect(await wrapUp(agent)).toContain('src/add.js (sub)');
  });

  test('can be turned off', async () => {
    const agent = await begin(HookedRepo.of({ ...FILES, ...without('test-gap') }));
    await agent.edit(...BEHAVIOUR);
    agent.repo.launches();
    await agent.stop();
    expect(agent.repo.launches()).not.toContainEqual(holding('homework'));
    expect(await bill(agent.repo)).toMatchObject({ enabled: false, runs_today: 0 });
  });
});
