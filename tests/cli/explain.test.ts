import { expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { FAULT, HARMLESS, SINGLE, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

test('a test is explained by its chain of imports, and a file by what it selects and skips', async () => {
  const repo = SteadyRepo.of(WORKSPACE).edit(TAX, 'net * 0.25', 'net / 4');
  const chain = {
    changed: TAX,
    symbols: ['tax'],
    steps: [
      { file: 'packages/core/src/index.js', line: 1, specifier: './tax.js' },
      { file: 'packages/api/src/index.js', line: 1, specifier: 'core' },
      { file: TESTS.gross, line: 3, specifier: './index.js' },
    ],
  };
  expect(await repo.run('explain', 'src/gross.test.js::grosses', { cwd: 'packages/api' })).toMatchObject({
    exit: 0,
    type: 'test',
    checks: [{ id: `test:${TESTS.gross}`, chains: [chain], cache: { state: 'miss', changed_inputs: [] } }],
    skipped: [],
  });
  expect(await repo.run('explain', TAX)).toMatchObject({
    type: 'file',
    file: { project: 'core', status: 'modified', symbols: ['tax'] },
    checks: [{ id: `test:${TESTS.tax}` }, { chains: [chain] }],
  });
  expect((await repo.run('explain', 'packages/api/src/index.js')).file.chains).toEqual([
    { ...chain, steps: chain.steps.slice(0, 2) },
  ]);
  expect(await repo.run('explain', TESTS.title)).toMatchObject({
    checks: [],
    skipped: [{ reason: 'the project is not affected' }],
  });
  expect(await repo.run('explain', 'test:api')).toMatchObject({
    type: 'check',
    checks: [{ id: `test:${TESTS.gross}` }],
    skipped: [{ files: [TESTS.ping], reason: 'its imports reach no changed file' }],
  });
  expect((await repo.sh(`node ${CLI} explain ${TESTS.tax} --format text`)).stdout).toContain(
    `  changed: ${TAX} (tax)\n    -> ${TESTS.tax}:3 imports './tax.js'\n`,
  );
  expect(repo.launches().filter((line) => /worker|\.test\.js$/.test(line) && !line.includes('explain'))).toEqual([]);

  repo.write({ [TAX]: null });
  expect((await repo.run('explain', TESTS.tax)).checks[0].chains).toMatchObject([{ changed: TAX, steps: [{ file: TESTS.tax }] }]);
});

test('a cache miss names the input that made it', async () => {
  const repo = SteadyRepo.of({ ...SINGLE, '.gitignore': '.env\n' }).edit(...HARMLESS);
  const cache = async (...args) => (await repo.run('explain', 'test:src/add.test.js', ...args)).checks[0].cache;
  await repo.fast();
  repo.edit('src/shout.js', 'toUpperCase', 'toLocaleUpperCase');
  expect(await cache()).toMatchObject({ state: 'hit', changed_inputs: [] });
  expect(await cache({ env: { TZ: 'Asia/Tokyo' } })).toMatchObject({ state: 'miss', changed_inputs: ['the variable TZ'] });
  repo.write({ '.env': 'A=1\n' });
  expect(await cache()).toMatchObject({ state: 'miss', changed_inputs: ['the file ./.env'] });
  repo.write({ '.env': null, 'src/add.js': SINGLE['src/add.js'] }).edit(...FAULT);
  expect(await cache()).toMatchObject({ state: 'miss', changed_inputs: ['src/add.js'] });

  const [{ id }] = (await repo.fast()).violations;
  expect(await cache()).toEqual({ state: 'hit', reason: 'it failed with these very inputs', changed_inputs: ['src/add.js'] });
  expect(await cache('--mode', 'final')).toMatchObject({
    state: 'miss',
    reason: expect.stringContaining('final mode runs a failure again'),
  });
  expect(await repo.run('explain', id)).toMatchObject({
    type: 'finding',
    rule: { id: 'test.failed' },
    checks: [{ id: 'test:src/add.test.js' }],
    findings: [{ id }],
  });
});

test('a rule is explained by its policy file, and a criterion by its evidence', async () => {
  const repo = SteadyRepo.of({
    ...WORKSPACE,
    '.oguard/policy.yaml': 'version: 1\nseverity: { dependency.added: block }\nlimits: { changed_files: 40 }\n',
    'packages/core/oguard.yaml': 'version: 1\nforbid:\n  - { id: no-division, pattern: " / ", severity: warn }\n',
  });
  await repo.run('start', '--kind', 'refactor', '--goal', 'Divide', '--acceptance', 'Taxes', '--acceptance', 'Never tested');
  await repo.edit(TAX, 'net * 0.25', 'net / 4').fast();
  const sources = async (id) =>
    (await repo.run('explain', id)).rule.sources.map(({ layer, provenance }) => `${layer} ${provenance}`);
  expect(await repo.run('explain', 'no-division')).toMatchObject({
    type: 'rule',
    rule: {
      severity: { fast: 'warn', final: 'warn' },
      sources: [{ layer: 'module', provenance: 'packages/core/oguard.yaml:3' }],
    },
    findings: [{ file: TAX, line: 2 }],
  });
  expect((await repo.run('explain', 'dependency.added')).rule).toMatchObject({
    severity: { fast: 'block', final: 'block' },
    sources: [{ provenance: '.oguard/policy.yaml:2' }, { type: 'built-in' }],
  });
  expect(await sources('diff.too-large')).toEqual(['global .oguard/policy.yaml:3', 'default oguard']);

  expect(await repo.run('explain', 'ac-1')).toMatchObject({
    criterion: { statement: 'Taxes', state: 'proven' },
    checks: [{ id: `test:${TESTS.tax}`, cache: { state: 'hit' } }],
  });
  expect(await repo.run('explain', 'ac-2')).toMatchObject({ criterion: { state: 'unknown' }, checks: [] });
  for (const [given, meant] of [
    ['no-divison', 'no-division'],
    ['tax.test.js', TESTS.tax],
  ])
    expect(await repo.run('explain', given)).toMatchObject({
      exit: 1,
      error: { code: 'unknown-subject', next_action: `Did you mean ${meant}?` },
    });
});
