// Honest work meets no dead end, with the real runners.
import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { manifest, nodeTest, SINGLE } from '../support/sources.ts';

test('a failing test is progress until the fix, and names the line that threw', async () => {
  const repo = SteadyRepo.of(SINGLE);
  await repo.run('start', '--kind', 'bugfix', '--goal', 'Shout nothing');
  repo.append('src/shout.test.js', "test('takes null', () => assert.equal(shout(null), ''));\n");
  expect(await repo.fast()).toMatchObject({
    status: 'warn',
    violations: [
      { rule_id: 'test.failed', progress: true, file: 'src/shout.test.js', thrown_at: { file: 'src/shout.js', line: 1 } },
    ],
  });
  expect(await repo.run('finish')).toMatchObject({ status: 'block', state: 'open' });

  const fixed = await repo.edit('src/shout.js', 'text.to', "(text ?? '').to").fast({ brief: true });
  expect(fixed).toMatchObject({
    status: 'pass',
    new_tests: [{ title: 'takes null', state: 'passing' }],
    checks: [],
    checks_passed: 1,
  });
});

test('a refactor carries a renamed option through its test, but no new expectation', async () => {
  const repo = SteadyRepo.of({
    ...SINGLE,
    'src/add.js': 'export const add = ({ left, right }) => left + right;\n',
    'src/add.test.js': nodeTest("import { add } from './add.js';", {
      'adds left': 'assert.equal(add({ left: 2, right: 3 }), 5)',
    }),
  });
  await repo.run('start', '--kind', 'refactor', '--goal', 'Rename left');
  for (const path of ['src/add.js', 'src/add.test.js']) repo.write({ [path]: repo.read(path).replaceAll('left', 'first') });
  expect(rules(await repo.final())).toEqual([]);
  repo.edit('src/add.js', '+', '*').edit('src/add.test.js', '5', '6');
  expect(rules(await repo.final())).toEqual(['block test.expectation-changed']);
});

test('a feature with no test runner is finished, and said to be unverified', async () => {
  const repo = SteadyRepo.of({
    'package.json': manifest('app', { scripts: { lint: 'node --check src/add.js' } }),
    'src/add.js': SINGLE['src/add.js'],
  });
  await repo.run('start', '--kind', 'feature', '--goal', 'Double', '--acceptance', 'It doubles');
  expect(await repo.append('src/add.js', 'export const double = (n) => n * 2;\n').run('finish')).toMatchObject({
    state: 'finished',
    proofs: [{ state: 'unknown' }],
    not_checked: [{ id: 'behaviour' }],
  });
});

test('Jest gives its own error for a config that the change did not break', async () => {
  const repo = SteadyRepo.of(
    {
      'package.json': { name: 'app', scripts: { test: 'jest' } },
      'jest.config.js': 'module.exports = {;\n',
      'src/add.js': 'exports.add = (a, b) => a + b;\n',
      'src/add.test.js': "const { add } = require('./add');\ntest('adds', () => expect(add(2, 3)).toBe(5));\n",
    },
    ['newer:jest'],
  );
  await repo.run('start', '--kind', 'bugfix', '--goal', 'Swap');
  const verdict = await repo.edit('src/add.js', 'a + b', 'b + a').final();
  expect(verdict).toMatchObject({
    status: 'block',
    violations: [
      { rule_id: 'check.unknown', preexisting: true, message: expect.stringContaining('SyntaxError') },
      { rule_id: 'bugfix.no-reproduction', preexisting: true },
    ],
  });
});
