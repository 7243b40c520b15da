// One piece of work that goes through every command, and leaves something in every table of the state.
import { join } from 'node:path';
import { CLI } from '../../tools/scratch.mjs';
import { Agent } from './agent.ts';
import { Repo, until } from './repo.ts';
import { FAULT, manifest, nodeTest, SINGLE } from './sources.ts';
import { DIRECTIVE, fenced, promise, talkIn } from './talk.ts';

const FILES = {
  ...SINGLE,
  '.gitignore': 'node_modules\n',
  'package.json': manifest('single', { exports: undefined }),
  'src/loose.js': 'export function half(value) {\n  return value / 2;\n}\n',
  'src/old.test.js': nodeTest("import { add } from './add.js';", { 'never worked': 'assert.equal(add(0, 0), 1)' }),
};

const policy = (key) => `version: 1
organisation: { policy: oguard-policy.json, keys: [${key}] }
trust: { approvers: [${key}] }
checks:
  smoke: { command: node src/add.js, timeout: 120, when: final, serial: true }
  nightly: { command: node src/shout.js, when: ci }
invariants:
  - { id: loads, check: smoke, paths: [src/add.js] }
  - { id: shouts, check: nightly, paths: [src/**] }
forbid:
  - { id: no-debug-log, ast: console.log($$$), paths: [src/**], severity: block }
licences: { allow: [MIT] }
limits: { changed_files: 40, changed_lines: 1500 }
drift:
  - { id: sprawl, when: { unrelated_files: 30, new_dependencies: 1 }, severity: block }
severity: { dependency.added: block }
protected_branches: [release/*]
watchers: { unvalidated-completion: "off" }
obligations: { mode: report }
`;

export function repoWithHome(files, repo = new Repo()) {
  repo.write(files);
  repo.env.HOME = join(repo.outside, 'home');
  repo.env.OGUARD_CLAUDE_MANAGED_SETTINGS = join(repo.env.HOME, 'managed.json');
  for (const name of Object.keys(repo.env)) if (name.startsWith('XDG_')) delete repo.env[name];
  repo.git('init', '--quiet', '--initial-branch=main');
  return repo;
}

/** The first commit has the same id on every machine, so stored state can refer to it. */
export function commitFirst(repo) {
  const who = { NAME: 'test', EMAIL: 'test@example.invalid', DATE: '2026-01-01T00:00:00Z' };
  const env = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(who).map(([name, value]) => [`GIT_${role}_${name}`, value]),
  );
  return repo.sh('git add -A && git commit --quiet -m First', { env: Object.fromEntries(env) });
}

/** Each step's name, with what it printed and its `exit`. `midway` is called while a session and two promises are open. */
export async function tour(midway = async (_repo) => {}) {
  const repo = repoWithHome(FILES);
  const steps = {};
  function keep(name, printed) {
    delete printed.stderr;
    if (printed.error && name !== 'usage error') throw new Error(`${name}: ${printed.error.message}`);
    return (steps[name] = printed);
  }
  const step = async (name, ...args) => keep(name, await repo.run(...args));
  const asPerson = async (name, ...args) => {
    const { stdout } = await repo.atTerminal(name, ...args, '--format', 'json');
    return keep(name, JSON.parse(stdout.slice(stdout.indexOf('{'), stdout.lastIndexOf('}') + 1)));
  };
  const key = join(repo.outside, 'acme.key');
  const forever = ['--expires', '36500d'];

  await commitFirst(repo);
  const { public_key } = await step('policy keygen', 'policy', 'keygen', key);
  repo.write({ '../acme.yaml': 'version: 1\nforbid:\n  - { id: no-todo, pattern: TODO }\n' });
  await step('policy sign', 'policy', 'sign', '../acme.yaml', '--key', key, ...forever);
  await step('init', 'init');
  repo.write({ '.oguard/policy.yaml': policy(public_key) });
  await step('policy verify', 'policy', 'verify', 'oguard-policy.json', '--key', public_key);
  await step('install', 'install', 'claude', '--shared');
  repo.git('update-ref', '-d', 'HEAD');
  await commitFirst(repo.write({ '.oguard/state': null }));
  for (const host of ['codex', 'opencode', 'git-hook']) await repo.run('install', host);
  await step('doctor', 'doctor');
  await step('instructions', 'instructions');
  await step('usage error', 'check', '--mode', 'slow');

  await step('start with a goal alone', 'start', '--goal', 'A false start');
  await step('finish --abandon', 'finish', '--abandon');
  const talk = await talkIn(repo);
  // The ledger holds a digest of the history, which must therefore be the same on every machine.
  const record = talk.record.bind(talk);
  talk.record = (line) => record({ ...line, cwd: undefined });
  const terms = ['--scope', 'src/**', '--sensitive', 'src/add.js', '--constraint', 'Keep it short'];
  await step('start', 'start', '--kind', 'refactor', '--goal', 'Swap the operands', '--acceptance', 'It sums', ...terms);
  await step('prove', 'prove', 'ac-1', '--test', 'src/add.test.js::adds');
  repo.edit(...FAULT);
  await step('plan', 'plan');
  await step('check that blocks', 'check', '--mode', 'final', '--full');
  await step('report', 'report', '--output', '../page.html');
  await step('explain a test', 'explain', 'src/add.test.js');
  await step('explain a rule', 'explain', 'no-todo');
  repo.edit('src/add.js', 'a - b', 'b + a').edit('src/loose.js', '/ 2', '/ 3');
  await step('amend', 'amend', '--acceptance', 'Shouts', '--reason', 'It shares code');
  await asPerson('reject', (await repo.run('amend', '--scope', 'lib/**', '--reason', 'Room to grow')).id);
  await step('except', 'except', 'no-debug-log', '--scope', 'src/loose.js', '--reason', 'It is a tool');
  await step('contract --save', 'contract', '--save');
  const { violations } = await step('check that asks', 'check', '--budget', '200', '--full');
  await asPerson('approve', violations.find(({ needs_approval }) => needs_approval).id, '--sign', key, ...forever);
  await step('check that warns', 'check', '--mode', 'final', '--full');

  talk.say(fenced({ claim: 'It was kept', evidence: { tool: 'shell', command: 'node src/add.js' } }));
  await talk.shell('node src/add.js');
  talk.say(fenced());
  const deferred = { ...DIRECTIVE, claim: 'The database works', evidence: { tool: 'shell', command: 'npm run db' } };
  const { id } = keep('promise', await promise(repo, deferred));
  await step('defer', 'defer', id, '--reason', 'The database is down');
  const single = { version: 1, host: 'opencode', session: 'old', obligations: [{ directive: DIRECTIVE, state: 'open' }] };
  repo.write({ '.oguard/state/report.json': single });
  await step('backfill', 'backfill');
  await talk.before('git commit -am Swap');
  const { user = '' } = await talk.stop('Next, I will commit it.');
  await until(async () => (await step('stats', 'stats')).watchers['test-gap'].runs_today > 0);
  const [, action] = /oguard act (\w+)/.exec(`${user} ${(await talk.used('Read')).user}`);
  await step('act', 'act', action);
  await step('receipt', 'receipt', '--host', 'claude', '--session', 'one');
  await step('status', 'status');
  await step('contract', 'contract');
  await midway(repo);

  const event = { event: 'tool.before', conversation: '1', cwd: repo.dir, tool: { kind: 'shell', command: 'git reset --hard' } };
  const { exit, stdout } = await new Agent(repo, 'generic').raw(JSON.stringify(event));
  keep('hook generic', { ...JSON.parse(stdout), exit });
  repo.write({ '../shard.json': await step('check --shard', 'check', '--mode', 'final', '--shard', '1/1') });
  await step('merge --fail-on block', 'merge', '../shard.json', '--fail-on', 'block');
  await step('learn', 'learn');
  repo.git('checkout', 'src/loose.js');
  await step('finish, with an inherited failure', 'finish');
  repo.edit('src/old.test.js', 'add(0, 0), 1', 'add(0, 1), 1').commit();
  await repo.run('start', '--kind', 'refactor', '--goal', 'Swap them back', '--scope', 'src/add.js');
  repo.edit('src/add.js', 'b + a', 'a + b');
  await step('finish', 'finish');
  await step('uninstall', 'uninstall', '--all');
  const ui = repo.start(process.execPath, [CLI, 'ui', '--port', '0']);
  ui.child.stdout.once('data', () => ui.child.kill());
  keep('ui', JSON.parse((await ui.ended).stdout));
  return steps;
}
