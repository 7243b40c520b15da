// What the user docs of a release show keeps working. Add to this file and to fixtures/interface when the docs gain something.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from 'oxc-parser';
import { expect, test } from 'vitest';
import { createProgram } from '../../libs/ui/cli/src/program.ts';
import { CLI, ROOT } from '../../tools/scratch.mjs';
import { Agent } from '../support/agent.ts';
import { fileFacts, ruleFacts } from '../support/interface.ts';
import { Repo } from '../support/repo.ts';
import { FAULT, manifest, nodeTest, SINGLE } from '../support/sources.ts';

const released = (part) =>
  readFileSync(join(ROOT, `fixtures/interface/${part}.txt`), 'utf8')
    .trim()
    .split('\n');

/** Parses a command line, and stops before the command would run. */
function outcomeOf(line) {
  const program = createProgram('1.0.0').hook('preAction', () => {
    throw new Error('accepted');
  });
  return program.parseAsync(line.split(' ').slice(1), { from: 'user' }).catch(({ message }) => message);
}

test('the documented command lines are accepted', async () => {
  const lines = released('commands');
  const outcomes = await Promise.all(lines.map(async (line) => [line, await outcomeOf(line)]));
  expect(outcomes).toEqual(lines.map((line) => [line, 'accepted']));
  expect(await outcomeOf('oguard check --no-such-flag')).toContain('unknown option');
});

test.for<[string, () => string[]]>([
  ['rules', ruleFacts],
  ['files', fileFacts],
])('the documented %s are all still there', ([part, describe]) => {
  const now = new Set(describe());
  expect(released(part).filter((fact) => !now.has(fact))).toEqual([]);
});

test('the SDK has its documented exports', async () => {
  const sdk = await import(join(ROOT, 'dist/sdk.mjs'));
  const functions = ['definePlugin', 'fromCommand', 'parse', 'findAll', 'findAdded', 'testRules', 'testAdapter'];
  expect(functions.filter((name) => typeof sdk[name] !== 'function')).toEqual([]);
  const { staticExports } = parseSync('index.d.ts', readFileSync(join(ROOT, 'dist/types/index.d.ts'), 'utf8')).module;
  expect(staticExports.flatMap(({ entries }) => entries.map(({ exportName }) => exportName.name))).toEqual(
    expect.arrayContaining([...functions, 'PolicyRule', 'RepositoryAdapter', 'CheckProvider', 'CommandProvider']),
  );
});

const [text, number, flag, list] = [String, Number, Boolean, Array].map((type) => expect.any(type));
/** Fields of one type, named in a string. */
const all = (type, names) => Object.fromEntries(names.split(' ').map((name) => [name, type]));
const holding = (fields) => expect.arrayContaining([expect.objectContaining(fields)]);

const RECEIPT = { ...all(text, 'status coverage mode digest'), ...all(list, 'limitations blockers'), deferred: number };
const VERDICT = {
  schema_version: 1,
  complete: flag,
  ...all(text, 'status next mode session kind baseline tree'),
  ...all(
    list,
    'violations acceptance proofs approved unverified_constraints inherited pending deferred_to_ci not_checked checks',
  ),
  ...all(number, 'checks_run checks_cached checks_passed checks_skipped'),
  impact: { ...all(list, 'files symbols modules public_boundaries uncertainty'), ...all(text, 'risk confidence') },
  drift: {
    ...all(number, 'scope_expansion unrelated_files new_dependencies public_boundary_changes criteria_without_evidence'),
    cumulative_risk: text,
  },
};
const VIOLATION = {
  ...all(text, 'id rule_id severity file message evidence next_action reproduce basis baseline command input_hash'),
  line: number,
  rule_version: expect.anything(),
};
const CHECK = {
  ...all(text, 'status command input_hash baseline nx_hash log'),
  ...all(flag, 'cached nx_cache_hit'),
  rule_version: expect.anything(),
};

const BREAK = { ...all(text, 'original replacement outcome'), ...all(number, 'line column end_line end_column') };
const CHANGED_LINES = {
  ...all(number, 'total run pinned duration_ms'),
  files: [
    {
      path: text,
      lines: [
        {
          line: number,
          state: text,
          tests: holding(all(text, 'file name')),
          breaks: holding({ ...BREAK, noticed_by: expect.anything() }),
        },
      ],
    },
  ],
};

const fieldsOf = (value) => Object.keys(value).toSorted().join(' ');

test('one piece of work prints the documented fields and exit codes', async () => {
  const repo = Repo.of({
    ...SINGLE,
    'package.json': manifest('single', { scripts: { test: 'node --test', 'test:e2e': 'playwright test' } }),
    'src/old.test.js': nodeTest("import { add } from './add.js';", { 'never worked': 'assert.equal(add(0, 0), 1)' }),
  });
  const terms = ['--acceptance', 'It sums', '--scope', 'src/**', '--sensitive', 'src/add.js'];
  await repo.run('start', '--kind', 'refactor', '--goal', 'Swap the operands', ...terms);
  await repo.run('prove', 'ac-1', '--test', 'src/add.test.js::adds');
  expect(await repo.run('amend', '--constraint', 'Keep it short')).toMatchObject({ exit: 0, id: text, state: 'applied' });

  expect(await repo.edit(...FAULT).final('--full')).toMatchObject({
    ...VERDICT,
    exit: 2,
    status: 'block',
    next: 'correct',
    violations: holding({ ...VIOLATION, rule_id: 'test.failed' }),
    acceptance: [{ id: 'ac-1', state: 'violated', evidence: text }],
    checks: holding(CHECK),
    receipt: RECEIPT,
  });
  repo.edit('src/add.js', 'a - b', 'b + a');
  expect((await repo.run('status')).last_verdict.stale).toBe(true);

  const asking = await repo.fast();
  expect(asking).toMatchObject({
    ...VERDICT,
    exit: 2,
    next: 'ask_human',
    mode: 'fast',
    inherited: holding({ file: 'src/old.test.js' }),
  });
  const { id } = asking.violations.find(({ needs_approval }) => needs_approval);
  await repo.atTerminal('approve', id);
  expect(await repo.run('finish', { env: { OGUARD_PROOF_BUDGET: undefined } })).toMatchObject({
    ...VERDICT,
    exit: 0,
    next: 'continue',
    approved: [{ id, by: id }],
    not_checked: [{ id: 'test:e2e:single', reason: text }],
    changed_lines: CHANGED_LINES,
  });

  const { metrics, rules, watchers, hooks } = await repo.run('stats');
  const { first_signal_ms, detection_delay, duration_ms } = metrics;
  const shares =
    'detected_before_completion checks_avoided false_blocks closed_with_unknown_criteria corrected_within_two_patches cache_hits';
  for (const name of shares.split(' ')) expect(fieldsOf(metrics[name])).toBe('count of rate');
  for (const spread of [first_signal_ms, detection_delay.patches, detection_delay.turns, duration_ms.fast, duration_ms.final])
    expect(fieldsOf(spread)).toBe('p50 p95 samples');
  expect({ detection_delay, rules, watchers, hooks }).toMatchObject({
    detection_delay: { tokens: null },
    rules: { fired: { 'test.failed': 1 }, never_fired: list },
    watchers: { 'test-gap': all(number, 'runs_today time_ms reminders swallowed') },
    hooks: { latency: expect.any(Object), coverage: 'none' },
  });
});

test('the other commands print their documented fields', async () => {
  const repo = Repo.of({ 'package.json': {}, 'notes.txt': 'one\n' });
  expect(await repo.run('check', '--mode', 'slow')).toMatchObject({
    exit: 1,
    status: 'error',
    error: all(text, 'code message next_action'),
  });
  expect(await repo.run('receipt')).toMatchObject({ exit: 0, ...RECEIPT });
  expect(await repo.run('learn')).toMatchObject({
    exit: 0,
    ...all(number, 'recorded up_to_date'),
    ...all(list, 'failing unrecorded'),
  });

  await repo.run('start', '--kind', 'investigation', '--goal', 'Look around', '--scope', 'notes.txt');
  repo.write({ 'notes.txt': 'two\n' });
  expect(await repo.run('amend', '--scope', 'lib/**', '--reason', 'Room to grow')).toMatchObject({ id: text, state: 'pending' });
  expect(await repo.run('except', 'secret.added', '--scope', 'notes.txt', '--reason', 'Made up')).toMatchObject({
    exit: 0,
    id: text,
  });

  const event = { event: 'tool.before', conversation: '1', cwd: repo.dir, tool: { kind: 'shell', command: 'git reset --hard' } };
  const { exit, stdout } = await new Agent(repo, 'generic').raw(JSON.stringify(event));
  expect({ ...JSON.parse(stdout), exit }).toMatchObject({ exit: 0, decision: 'deny', reason: text });

  const ui = repo.start(process.execPath, [CLI, 'ui', '--port', '0']);
  ui.child.stdout.once('data', () => ui.child.kill());
  expect(JSON.parse((await ui.ended).stdout)).toMatchObject({ url: text, port: number, can_act: false });
});
