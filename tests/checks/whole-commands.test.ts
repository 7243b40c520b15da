// Final mode gives what the repository's own commands give, whatever a run of chosen files would miss.
import { describe, expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { HARMLESS, manifest, nodeTest, SINGLE, vitestFile } from '../support/sources.ts';

const withScripts = (scripts, extra = {}) => ({
  ...SINGLE,
  'package.json': manifest('one', { scripts: { test: 'node --test', ...scripts }, ...extra }),
});
const eslintConfig = (rule) => `export default [{ rules: ${JSON.stringify(rule)} }];\n`;

describe('coverage thresholds', () => {
  const UNCOVERED = ['src/add.js', '  return', '  if (a === 99) {\n    a += 1;\n    return a;\n  }\n  return'];
  const SOURCE = 'function add(a, b) {\n  return a + b;\n}\n';
  const JEST = {
    'package.json': {
      name: 'one',
      scripts: { test: 'jest --coverage' },
      jest: { transform: {}, coverageProvider: 'v8', coverageThreshold: { global: { lines: 100 } } },
    },
    'src/add.js': `${SOURCE}module.exports = add;\n`,
    'src/add.test.js': "test('adds', () => expect(require('./add.js')(2, 3)).toBe(5));\n",
  };

  test("Vitest's blocks a new uncovered branch, and neither a report nor a raised threshold is written", async () => {
    const config = { test: { coverage: { include: ['src/add.js'], thresholds: { lines: 90, autoUpdate: true } } } };
    const repo = SteadyRepo.of(
      {
        'package.json': manifest('one', { scripts: { test: 'vitest run --coverage' } }),
        'vitest.config.js': `export default ${JSON.stringify(config)};\n`,
        'src/add.js': `export ${SOURCE}`,
        'src/add.test.js': vitestFile("import { add } from './add.js';", "test('adds', () => expect(add(2, 3)).toBe(5));"),
      },
      ['middle:vitest', 'middle:@vitest/coverage-v8'],
    ).edit(...HARMLESS);
    expect(await repo.final()).toMatchObject({ status: 'pass', checks: [{ kind: 'test' }, { kind: 'coverage' }] });
    const verdict = await repo
      .commit()
      .edit(...UNCOVERED)
      .final();
    expect(verdict.violations).toMatchObject([
      {
        rule_id: 'test.failed',
        severity: 'block',
        file: 'src/add.js',
        message: 'Coverage for lines does not meet global threshold (90%)',
      },
    ]);
    expect(repo.git('status', '--short')).toBe('M src/add.js');
  });

  test("Jest's blocks, but not where the baseline misses it too, and a failing test is told once", async () => {
    const repo = SteadyRepo.of(JEST, ['newer:jest']).edit(...UNCOVERED);
    const verdict = await repo.final();
    expect(rules(verdict)).toEqual(['block test.failed']);
    expect(repo.has('coverage')).toBe(false);
    expect((await repo.sh(verdict.violations[0].reproduce)).exit).toBe(1);

    repo.write({ coverage: null }).commit().edit('src/add.js', 'a += 1;', 'a += 1;\n    a += 2;');
    expect(rules(await repo.final())).toEqual(['warn test.inherited']);
    repo.write({ 'src/wrong.test.js': JEST['src/add.test.js'].replace('toBe(5)', 'toBe(6)') });
    expect((await repo.final()).violations).toMatchObject([{ message: 'Test failed: adds' }]);
  });

  test.runIf(process.allowedNodeEnvironmentFlags.has('--test-coverage-lines'))("Node's own blocks too", async () => {
    const repo = SteadyRepo.of(withScripts({ test: 'node --test --experimental-test-coverage --test-coverage-lines=100' }));
    expect((await repo.edit(...UNCOVERED).final()).violations).toMatchObject([
      { severity: 'block', message: 'Line coverage does not meet threshold of 100%.' },
    ]);
  });
});

describe('linters', () => {
  // These tests of the package take no time.
  const withCheckers = (scripts) => withScripts({ test: 'test -f src/add.js', ...scripts });

  test.each([
    ['eslint . --max-warnings 1', 'newer:eslint'],
    ['oxlint --max-warnings 1', 'oxlint'],
  ])('`%s` blocks the warning that exceeds its budget, and is not blamed on a later change', async (lint, tool) => {
    const repo = SteadyRepo.of({ ...withCheckers({ lint }), 'eslint.config.js': eslintConfig({ 'no-debugger': 'warn' }) }, [
      tool,
    ]);
    repo.append('src/shout.js', 'debugger;\n').commit();
    expect((await repo.edit(...HARMLESS).final()).status).toBe('pass');
    const verdict = await repo.append('src/add.js', 'debugger;\n').final();
    expect(rules(verdict)).toEqual(['block lint.failed']);
    expect(verdict.violations[0].evidence).toContain('src/add.js:4');
    expect((await repo.sh(verdict.violations[0].reproduce)).exit).toBe(1);
    expect(rules(await repo.commit().edit('src/add.js', 'b + a', 'a + b').final())).toEqual(['warn test.inherited']);
  });

  test('a config that lints another kind of file is obeyed, and what git ignores is not blamed', async () => {
    const repo = SteadyRepo.of(
      {
        'package.json': manifest('one', { scripts: { lint: 'eslint .' } }),
        'eslint.config.js': `const processor = {
          preprocess: (text) => [\`(\${text})\`],
          postprocess: (lists) => lists.flat(),
        };
        export default [{ files: ['**/*.json'], processor }, { rules: { 'no-dupe-keys': 'error' } }];\n`,
        'data/a.json': '{ "a": 1 }\n',
        'style.css': 'a {}\n',
      },
      ['newer:eslint'],
    ).write({ 'dist/old.js': 'export default { a: 1, a: 2 };\n', 'data/a.json': '{ "a": 2 }\n' });
    expect((await repo.final()).status).toBe('pass');
    expect((await repo.write({ 'style.css': 'b {}\n' }).final()).violations).toMatchObject([
      { rule_id: 'test.missing', severity: 'warn', message: 'No check looked at style.css.' },
    ]);
    const verdict = await repo.write({ 'data/a.json': '{ "a": 1, "a": 2 }\n' }).final();
    expect(verdict.violations).toMatchObject([{ rule_id: 'lint.failed', file: 'data/a.json' }]);
  });

  test.each([
    ['eslint . --fix', 'newer:eslint'],
    ['oxlint --fix -D no-var -D no-dupe-keys', 'oxlint'],
  ])('`%s` blocks only what it cannot fix, and edits nothing', async (lint, tool) => {
    const config = eslintConfig({ 'no-var': 'error', 'no-dupe-keys': 'error' });
    const repo = SteadyRepo.of({ ...withCheckers({ lint }), 'eslint.config.js': config }, [tool]);
    repo.edit('src/add.js', 'return a + b', 'var sum = a + b;\n  return sum');
    expect((await repo.final()).status).toBe('pass');
    expect(rules(await repo.edit('src/add.js', 'return sum', 'return { sum, sum }.sum').final())).toEqual(['block lint.failed']);
    expect(repo.read('src/add.js')).toContain('var sum');
  });

  test("a format check beside the linter runs, and does not trip on the guard's state", async () => {
    const repo = SteadyRepo.of(withCheckers({ lint: 'oxlint', 'format:check': 'prettier --check .' }), [
      'oxlint',
      'middle:prettier',
    ]);
    await repo.sh('node_modules/.bin/prettier --write .');
    expect(
      (
        await repo
          .commit()
          .edit(...HARMLESS)
          .final()
      ).status,
    ).toBe('pass');
    const verdict = await repo.edit('src/add.js', 'b + a', 'b+a').final();
    expect(verdict.violations).toMatchObject([{ rule_id: 'lint.failed', severity: 'block', file: 'src/add.js' }]);
    expect((await repo.edit('src/add.js', 'b+a', 'b + a').sh(verdict.violations[0].reproduce)).exit).toBe(0);
  });

  test("a framework's checker in a `check` script runs after its set-up step, for any file", async () => {
    const checker = `#!/bin/sh\ntest -f dist/synced || exit 2\nerrors=$(grep -c broken src/page.html)
      [ $errors = 0 ] || echo '1 {"type":"ERROR","filename":"src/page.html","start":{"line":0},"message":"It is broken."}'
      echo "1 COMPLETED 1 FILES $errors ERRORS 0 WARNINGS"; exit $errors\n`;
    const repo = SteadyRepo.of({
      ...withCheckers({ check: 'svelte-kit sync && svelte-check' }),
      'src/page.html': 'fine\n',
    }).write({
      'node_modules/.bin/svelte-kit': '#!/bin/sh\nmkdir -p dist && touch dist/synced\n',
      'node_modules/.bin/svelte-check': checker,
    });
    await repo.sh('chmod +x node_modules/.bin/*');
    expect((await repo.write({ 'src/page.html': 'still fine\n' }).final()).status).toBe('pass');
    expect((await repo.write({ 'src/page.html': 'broken\n' }).final()).violations).toMatchObject([
      { rule_id: 'typecheck.failed', file: 'src/page.html', message: 'It is broken.' },
    ]);
  });
});

test('a change that no check looked at warns, unless it is prose', async () => {
  const repo = SteadyRepo.of({ 'package.json': manifest('one', { scripts: {} }), 'a.css': '', 'README.md': '' });
  expect((await repo.append('README.md', 'More.\n').final()).status).toBe('pass');
  expect((await repo.write({ 'a.css': null, 'b.html': '<p>\n' }).final()).violations).toMatchObject([
    { rule_id: 'test.missing', severity: 'warn', message: 'No check looked at a.css, b.html.' },
  ]);
});

describe('suites beyond `test`', () => {
  const SCRIPTS = { test: 'node --test test/unit.test.js', 'test:integration': 'node --test test/wide.test.js' };
  const APP = {
    'package.json': manifest('app', { scripts: SCRIPTS }),
    'src/sums.js': 'export function add(a, b) {\n  return a + b;\n}\nexport function times(a, b) {\n  return a * b;\n}\n',
    'test/unit.test.js': nodeTest("import { add } from '../src/sums.js';", { adds: 'assert.equal(add(2, 3), 5)' }),
    'test/wide.test.js': nodeTest("import { times } from '../src/sums.js';", {
      'multiplies two numbers': 'assert.equal(times(2, 3), 6)',
    }),
  };
  const inMember = Object.fromEntries(Object.entries(APP).map(([path, text]) => [`packages/app/${path}`, text]));
  const ranWide = (repo) => repo.launches().some((line) => line.includes('wide.test.js'));

  test.each([
    ['a package', APP, ''],
    ['a workspace member', { 'package.json': { name: 'mono', workspaces: ['packages/*'] }, ...inMember }, 'packages/app/'],
  ])("%s's is named and not run, and the advice turns it on", async (_, files, folder) => {
    const repo = SteadyRepo.of(files).edit(`${folder}src/sums.js`, 'a + b', 'b + a');
    expect(await repo.final()).toMatchObject({ status: 'pass', not_checked: [{ id: 'test:integration:app' }] });

    const warned = await repo.edit(`${folder}src/sums.js`, 'a * b', 'a / b').final();
    expect(rules(warned)).toEqual(['warn test.missing']);
    expect(warned.violations[0].message).toContain('Only test:integration tests');
    expect(ranWide(repo)).toBe(false);

    const entry = warned.violations[0].next_action.split('.oguard/policy.yaml: ')[1];
    const verdict = await repo.write({ '.oguard/policy.yaml': `version: 1\n${entry}\n` }).final();
    expect([rules(verdict), verdict.not_checked]).toEqual([['block test-integration'], []]);
  });

  test.each([
    ['the same files as `test` is no reason to warn', 'sh each.sh test/', []],
    ['other files still is', 'sh each.sh test/unit.test.js', ['warn test.missing']],
  ])('one that runs whole on %s', async (_, main, found) => {
    const repo = SteadyRepo.of({
      ...APP,
      'each.sh': 'node --test $(find "$1" -type f)\n',
      'package.json': manifest('app', { scripts: { test: main, 'test-tap': 'sh each.sh test/ --tap' } }),
    });
    expect(rules(await repo.edit('src/sums.js', 'a * b', 'b * a').final())).toEqual(found);
  });

  test('a criterion is not proven by the unit tests when its test is in another suite, which binding that test turns on', async () => {
    const repo = SteadyRepo.of(APP);
    await repo.run('start', '--goal', 'Tidy the sums', '--kind', 'refactor', '--acceptance', 'multiplies two numbers');
    await repo.edit('src/sums.js', 'a * b', 'a / b').run('prove', 'ac-1', '--check', 'test');
    const verdict = await repo.final();
    expect(verdict.acceptance).toMatchObject([{ state: 'unknown' }]);
    const advice = verdict.violations.find(({ rule_id }) => rule_id === 'acceptance.unknown').next_action;
    expect(advice).toMatch(/^The script test:integration owns .* --test 'test\/wide.test.js::multiplies two numbers'$/);
    expect(ranWide(repo)).toBe(false);

    await repo.run('prove', 'ac-1', '--test', 'test/wide.test.js::multiplies two numbers');
    expect((await repo.fast()).acceptance).toMatchObject([{ state: 'violated' }]);
    expect(await repo.edit('src/sums.js', 'a / b', 'b * a').final()).toMatchObject({
      status: 'pass',
      acceptance: [{ state: 'proven' }],
      not_checked: [],
    });
  });
});

test('a script that the change itself breaks is not excused by the baseline', async () => {
  const scripts = (warnings, file) => ({
    lint: `oxlint -W no-var --max-warnings ${warnings}`,
    build: `cat src/${file}.js`,
    test: `node src/${file}.test.js`,
  });
  const repo = SteadyRepo.of({ ...withScripts(scripts(1, 'add')), 'src/old.js': 'export var old = 1;\n' }, ['oxlint']);
  expect(rules(await repo.write(withScripts(scripts(0, 'gone'))).final())).toEqual(
    expect.arrayContaining(['block lint.failed', 'block build.failed', 'block test.failed']),
  );
});

test('tests that the main suite runs by a glob are not said to be left to another suite', async () => {
  const scripts = { test: 'node run.js src/**/*.test.js', 'test:browser': 'in-browser ./src/*' };
  const repo = SteadyRepo.of({ ...withScripts(scripts), 'run.js': '' });
  expect(await repo.edit(...HARMLESS).final()).toMatchObject({ violations: [], not_checked: [{ id: 'test:browser:one' }] });
});
