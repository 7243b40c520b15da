import { expect, test } from 'vitest';
import { inLongRun } from '../support/long.ts';
import { Repo, rules } from '../support/repo.ts';
import { OUTER } from '../support/rings.ts';

const starts = (repo) => repo.launches().filter((line) => line.includes('jest-warm')).length;
const ranWarm = ({ checks }) => checks.some(({ kind, nx_hash }) => kind === 'test' && nx_hash === undefined);

const jestRepo = (tools, jest, files) =>
  Repo.of(
    {
      'package.json': { name: 'lib', private: true, scripts: { test: 'jest' }, jest },
      'src/other.test.js': "test('other', () => {});\n",
      ...files,
    },
    tools,
  );

test.for(['newer:jest', ...inLongRun('older:jest')])(
  'a warm %s sees each edit, and starts anew after a test has left a server open',
  async (tool) => {
    const repo = jestRepo(
      [tool],
      { forceExit: true },
      {
        'src/rate.js': 'exports.rate = () => 25;\n',
        'src/rate.test.js': "test('rate', () => expect(require('./rate').rate()).toBe(25));\n",
      },
    );
    const passes = async () => {
      const verdict = await repo.fast();
      return verdict.status === 'pass' && verdict.complete && ranWarm(verdict);
    };
    repo.edit('src/rate.js', '25', '+25');
    expect(await passes()).toBe(true);
    expect(rules(await repo.commit().edit('src/rate.js', '+25', '-25').fast())).toEqual(['block test.failed']);
    repo.edit('src/rate.js', '-25', "(require('node:net').createServer().listen(0, '127.0.0.1'), 25)");
    expect([await passes(), starts(repo)]).toEqual([true, 1]);
    repo.write({ 'src/rate.js': 'exports.rate = () => 5 * 5;\n' });
    expect([await passes(), starts(repo)]).toEqual([true, 1]);
  },
);

test('with no pass on record, a file that fails does not wait for one that hangs', OUTER, async () => {
  const repo = jestRepo(
    ['newer:jest'],
    {},
    {
      'src/rate.js': 'exports.rate = () => 25;\n',
      'src/rate.test.js': "test('rate', () => expect(require('./rate').rate()).toBe(25));\n",
      'src/far.js': "exports.delay = () => (require('./rate').rate() === 25 ? 0 : 9e6);\n",
      'src/far.test.js': "test('waits', () => new Promise((resolve) => setTimeout(resolve, require('./far').delay())), 9e6);\n",
    },
  );
  expect((await repo.edit('src/rate.js', '25', '26').fast()).violations).toMatchObject([
    { rule_id: 'test.failed', severity: 'block', file: 'src/rate.test.js' },
  ]);
});

test('a warm ts-jest compiles a test again when a constant that it inlined has changed', async () => {
  const transform = { '\\.ts$': ['ts-jest', { tsconfig: { lib: ['es5'], types: [], skipLibCheck: true } }] };
  const repo = jestRepo(
    ['older:jest', 'older:ts-jest', 'older:typescript'],
    { transform },
    {
      'src/rate.ts': 'export const enum Rate { Usual = 25 }\nexport const one = () => 1;\n',
      'src/rate.test.ts': `import { one, Rate } from './rate';
declare const test: Function, expect: Function;
test('rate', () => expect(Rate.Usual * one()).toBe(25));\n`,
    },
  );
  expect((await repo.edit('src/rate.ts', '=> 1', '=> +1').fast()).status).toBe('pass');
  const verdict = await repo.commit().edit('src/rate.ts', '25', '30').fast();
  expect([rules(verdict), starts(repo)]).toEqual([['block test.failed'], 1]);
});
