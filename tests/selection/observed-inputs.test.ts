import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { nodeTest, vitestFile } from '../support/sources.ts';

const ADD = 'export const add = (a, b) => a + b;\n';
const IGNORED = 'node_modules\ndist\nlocal\n*.local.json\n';
const READ = "import { readFileSync, existsSync } from 'node:fs';";
const EXEC = "import { execSync } from 'node:child_process';";

const testsOf = (verdict) =>
  Object.fromEntries(verdict.checks.filter(({ kind }) => kind === 'test').map(({ id, cached }) => [id, cached]));
const failing = (verdict) =>
  verdict.checks.filter(({ status }) => status === 'failed' || status === 'inherited').map(({ id }) => id);

/** The tests that the next check would run, as they have no result in that verdict. */
async function dueAfter(repo, verdict, env = {}) {
  const known = verdict.checks.map(({ input_hash }) => input_hash);
  const { checks } = await repo.run('plan', '--mode', verdict.mode, { env });
  return checks.filter(({ input_hash }) => !known.includes(input_hash)).map(({ id }) => id);
}

function nodeApp(imports, body, files = {}) {
  return SteadyRepo.of({
    '.gitignore': IGNORED,
    'package.json': { name: 'app', type: 'module', scripts: { test: 'node --test' } },
    'src/add.js': ADD,
    'src/add.test.js': nodeTest(`${imports}\nimport { add } from './add.js';`, { adds: body }),
    ...files,
  });
}

const onVitest = (config, files) => ({
  '.gitignore': IGNORED,
  'package.json': { name: 'app', private: true, type: 'module', scripts: { test: 'vitest' } },
  'vitest.config.js': config,
  ...files,
});
const vitestApp = (config, files) => SteadyRepo.of(onVitest(config, files), ['vitest']);

/** A Vite plugin whose module `virtual:value` exports what `expression` gives. */
const virtualModule = (expression) => `import fs from 'node:fs';
import { execSync } from 'node:child_process';
export default {
  plugins: [{ name: 'vite:values', resolveId: (id) => (id === 'virtual:value' ? '\\0value' : undefined),
    load: (id) => (id === '\\0value' ? 'export default ' + JSON.stringify(${expression}) : undefined) }],
  test: { maxWorkers: 2 },
};
`;

describe('a passing result is not used again', () => {
  test('after a change to a file outside git, or to a variable that its code names, while the others keep theirs', async () => {
    const summing = (imports, sum) =>
      nodeTest(`${imports}\nimport { add } from './add.js';`, { adds: `assert.equal(add(2, 3), ${sum})` });
    const users = {
      'src/looks-for-ignored.test.js': summing(READ, "existsSync('local/off') ? 6 : 5"),
      'src/program-reads-ignored.test.js': summing(EXEC, "Number(execSync('cat program.local.json'))"),
      'src/reads-beside.test.js': summing(READ, "JSON.parse(readFileSync('../sum.json'))"),
      'src/reads-ignored.test.js': summing(READ, "JSON.parse(readFileSync('sum.local.json'))"),
    };
    const inputs = (sum) => ({
      'local/off': sum === 5 ? null : '',
      'program.local.json': String(sum),
      '../sum.json': String(sum),
      'sum.local.json': String(sum),
    });
    const variable = { 'src/variable.test.js': summing('', 'Number(process.env.SUM)') };
    const repo = nodeApp('', 'assert.equal(add(2, 3), 5)', { ...users, ...variable, ...inputs(5) });
    const first = await repo.edit('src/add.js', 'a + b', 'b + a').final({ env: { SUM: '5' } });
    expect(first).toMatchObject({ status: 'pass', checks_run: 6 });
    expect(await repo.final({ env: { SUM: '5', OTHER: '1' } })).toMatchObject({ status: 'pass', checks_run: 0 });

    const due = await dueAfter(repo.write(inputs(6)), first, { SUM: '6' });
    expect(due.toSorted()).toEqual(Object.keys({ ...users, ...variable }).map((file) => `test:${file}`));
    const after = await repo.write({ ...inputs(5), 'sum.local.json': '6' }).final({ env: { SUM: '5' } });
    expect([rules(after), failing(after)]).toEqual([['warn test.inherited'], ['test:src/reads-ignored.test.js']]);
    expect((await repo.write(inputs(5)).final({ env: { SUM: '5' } })).status).toBe('pass');
  });

  test('after a change to an installed file', async () => {
    const installed = (sum) => ({ 'node_modules/sum/index.js': `module.exports = ${sum};\n` });
    const repo = nodeApp("import sum from 'sum';", 'assert.equal(add(2, 3), sum)', installed(5));
    expect(await repo.edit('src/add.js', 'a + b', 'b + a').final()).toMatchObject({ status: 'pass', checks_run: 1 });
    expect(await repo.final()).toMatchObject({ status: 'pass', checks_run: 0 });
    const after = await repo.write(installed(6)).final();
    expect([after.status, failing(after)]).toEqual(['block', ['test:src/add.test.js']]);
    expect((await repo.write(installed(5)).final()).status).toBe('pass');
  });

  test('in fast mode either, nor when the ignored file is all that changed', async () => {
    const repo = nodeApp(READ, "assert.equal(add(2, 3), JSON.parse(readFileSync('sum.local.json')))", { 'sum.local.json': '5' });
    repo.edit('src/add.js', 'a + b', 'b + a');
    for (const run of [1, 0]) expect(await repo.fast()).toMatchObject({ status: 'pass', checks_run: run });
    expect(failing(await repo.write({ 'sum.local.json': '6' }).fast())).toEqual(['test:src/add.test.js']);
    repo.commit().write({ 'sum.local.json': '7' });
    expect((await repo.run('plan')).checks).toMatchObject([{ reason: 'its last run read sum.local.json, which has changed' }]);
  });

  test("after a new tag, if it asks git's history", async () => {
    const repo = nodeApp(EXEC, "assert.equal(String(execSync('git tag')), '')");
    expect((await repo.edit('src/add.js', 'a + b', 'b + a').final()).status).toBe('pass');
    repo.git('tag', 'v1');
    expect(failing(await repo.final())).toEqual(['test:src/add.test.js']);
  });
});

test('a test sees the NODE_OPTIONS of its user, and what it writes and reads back is no input', async () => {
  const body = `assert.doesNotMatch(process.env.NODE_OPTIONS, /observer/);
  writeFileSync('out.local.json', String(Math.random()));
  readFileSync('out.local.json')`;
  const repo = nodeApp("import { readFileSync, writeFileSync } from 'node:fs';", body).edit('src/add.js', 'a + b', 'b + a');
  expect(await repo.final()).toMatchObject({ status: 'pass', checks_run: 1 });
  expect(await repo.write({ 'out.local.json': 'other' }).final()).toMatchObject({ status: 'pass', checks_run: 0 });
});

describe('an edge that no import shows', () => {
  const files = {
    'src/limit.js': 'export const limit = 5;\n',
    'src/other.js': 'export const other = 1;\n',
    'src/other.test.js': vitestFile("import { other } from './other.js';", "test('other', () => expect(other).toBeTruthy());"),
    'src/limit.test.js': vitestFile('', "test('limit', () => expect(LIMIT).toBe(5));"),
  };
  const AUTO_IMPORT = `export default { plugins: [{ name: 'auto-import',
    transform: (code) => (code.includes('LIMIT') ? "import { limit as LIMIT } from './limit.js';" + code : undefined) }] };\n`;

  test('is found by running, and afterwards costs only the tests that have it', async () => {
    const repo = vitestApp(AUTO_IMPORT, files);
    const first = await repo.edit('src/limit.js', '5', '4 + 1').final();
    expect(testsOf(first)).toEqual({ 'test:src/limit.test.js': false, 'test:src/other.test.js': false });
    const second = await repo.edit('src/limit.js', '4 + 1', '2 + 3').final();
    expect(testsOf(second)).toEqual({ 'test:src/limit.test.js': false, 'test:src/other.test.js': true });
    expect([rules(first), rules(second)]).toEqual([[], []]);
    const verdict = await repo.commit().edit('src/limit.js', '2 + 3', '7').fast();
    expect([Object.keys(testsOf(verdict)), rules(verdict)]).toEqual([['test:src/limit.test.js'], ['block test.failed']]);
    repo.git('checkout', '.');
    expect(await dueAfter(repo.edit('src/other.js', '1', '2'), second)).toEqual(['test:src/other.test.js']);
  });

  // A program's reads cannot be told apart, so they have a repository of their own.
  test.for([
    [
      'reads, lists or reads as prose',
      "[fs.readFileSync('src/limit.js'), fs.readdirSync('src/pages'), fs.readFileSync('notes.md')].join()",
      [{ 'src/limit.js': 'export const limit = 6;\n' }, { 'notes.md': 'two' }, { 'src/pages/b.js': '' }],
    ],
    ['has a program read', "String(execSync('cat src/limit.js'))", [{ 'src/limit.js': 'export const limit = 6;\n' }]],
  ])('is seen in what a plugin %s', async ([, expression, edits]) => {
    const repo = vitestApp(virtualModule(expression), {
      'notes.md': 'one',
      'src/limit.js': files['src/limit.js'],
      'src/pages/a.js': '',
      'src/limit.test.js': vitestFile(
        '',
        "test('value', async () => expect((await import('virtual:value')).default).toContain('5'));",
      ),
    });
    const passed = await repo.append('src/limit.test.js', '// Edited.\n').final();
    expect(passed).toMatchObject({ status: 'pass', checks_run: 1 });
    repo.commit();
    expect(await dueAfter(repo.write({ 'README.md': 'Read by nothing.\n' }), passed)).toEqual([]);
    repo.write({ 'README.md': null });
    for (const edit of edits) {
      repo.git('checkout', '.');
      expect([edit, await dueAfter(repo.write(edit), passed)]).toEqual([edit, ['test:src/limit.test.js']]);
    }
  });

  test('may be made by an installed package, but not by plain imports', async () => {
    const repo = nodeApp("import load from 'autoload';", "assert.equal(load('src/route.cjs'), 1)", {
      'node_modules/autoload/index.js': "module.exports = (path) => require(require('path').resolve(path));\n",
      'src/route.cjs': 'module.exports = 1;\n',
      'src/plain.test.js': nodeTest("import { add } from './add.js';", { adds: 'assert.equal(add(1, 1), 2)' }),
    });
    const verdict = await repo.edit('src/route.cjs', '1', '2').final();
    expect(rules(verdict)).toEqual(['block test.failed']);
    expect(Object.keys(testsOf(verdict))).toEqual(['test:src/add.test.js']);
  });

  test.for([
    ['by a path that its code names', "'../a/rates.json'", false],
    ['once it has been seen', "['..', 'a', 'rates.json'].join('/')", true],
  ])('links two projects %s, and leaves the others alone', async ([, path, runsFirst]) => {
    const member = (name) => ({ name, type: 'module', scripts: { test: 'node --test' } });
    const repo = SteadyRepo.of({
      'package.json': { name: 'root', private: true, workspaces: ['packages/*'] },
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`packages/${name}/package.json`, member(name)])),
      'packages/a/rates.json': '5',
      'packages/b/b.test.js': nodeTest(READ, { reads: `assert.equal(String(readFileSync(${path})), '5')` }),
      'packages/c/c.test.js': nodeTest(READ, { reads: "assert.ok(existsSync('package.json'))" }),
    });
    if (runsFirst) {
      await repo.append('packages/b/b.test.js', '\n').append('packages/c/c.test.js', '\n').final();
      repo.commit();
    }
    const verdict = await repo.write({ 'packages/a/rates.json': '6' }).final();
    expect(testsOf(verdict)).toEqual({ 'test:packages/b/b.test.js': false });
    expect(rules(verdict)).toEqual(['block test.failed']);
  });
});

test("Jest's transform cache does not outlive a file that a Babel plugin inlined", async () => {
  const plugin = `module.exports = ({ types }) => ({ visitor: { Identifier(path) {
    if (path.node.name === 'QUERY') path.replaceWith(types.stringLiteral(require('fs').readFileSync('query.graphql', 'utf8')));
  } } });\n`;
  const repo = SteadyRepo.of(
    {
      'package.json': { name: 'app', scripts: { test: 'jest' } },
      'babel.config.js': "module.exports = { plugins: ['./inline.js'] };\n",
      'inline.js': plugin,
      'query.graphql': '{ user }',
      'query.js': 'module.exports = QUERY;\n',
      'query.test.js': "test('asks', () => expect(require('./query')).toContain('user'));\n",
    },
    ['newer:jest'],
  );
  for (const harmless of ['{ user  }', '{  user }'])
    expect((await repo.write({ 'query.graphql': harmless }).final()).status).toBe('pass');
  expect((await repo.sh('node_modules/.bin/jest')).exit).toBe(0);
  repo.commit().write({ 'query.graphql': '{ other }' });
  expect(rules(await repo.fast())).toEqual(['block test.failed']);
  const verdict = await repo.fast('--no-cache');
  expect(rules(verdict)).toEqual(['block test.failed']);
  expect((await repo.sh(verdict.violations[0].reproduce)).exit).toBe(1);
});

test('a record does not leave out a test that uses the text of a function, by ?raw or by toString', async () => {
  const quoting = (imports, text) => vitestFile(imports, `test('text', () => expect(${text}).toContain('a + b'));`);
  const repo = vitestApp('export default {};\n', {
    'src/math.js': 'export function add(a, b) {\n  return a + b;\n}\n',
    'src/sums.js': 'export function sum(a, b) {\n  return a + b;\n}\n',
    'src/add.test.js': vitestFile(
      "import { add } from './math.js';\nimport { sum } from './sums.js';",
      "test('adds', () => expect(add(1, 2)).toBe(sum(1, 2)));",
    ),
    'src/raw.test.js': quoting("import './math.js';\nimport text from './math.js?raw';", 'text'),
    'src/string.test.js': quoting("import { sum } from './sums.js';", '`${sum}`'),
  });
  expect(await repo.run('learn')).toMatchObject({ recorded: 3 });
  const verdict = await repo.edit('src/math.js', 'a + b', 'b + a').edit('src/sums.js', 'a + b', 'b + a').fast();
  expect(failing(verdict).toSorted()).toEqual(['test:src/raw.test.js', 'test:src/string.test.js']);
});

test('a warm runner gives no stale result for a glob, a virtual module or a link', async () => {
  const filler = Array.from({ length: 9 }, (_, index) => [`src/f${index}.test.js`, vitestFile('', "test('f', () => {});")]);
  const config = virtualModule("fs.readFileSync('src/value.js', 'utf8') + fs.readFileSync('value.local.json', 'utf8')");
  const files = onVitest(config, {
    ...Object.fromEntries(filler),
    'value.local.json': '1',
    'src/value.js': '1',
    'src/a.md': '',
    'src/good.js': 'export default true;\n',
    'src/bad.js': 'export default false;\n',
    'src/expected.js': 'export default [];\n',
    'src/all.test.js': vitestFile(
      "import expected from './expected.js';\nimport value from 'virtual:value';\nimport linked from './link.js';",
      `test('all', () => expect([value, linked, Object.keys(import.meta.glob('./*.md')).length]).toEqual(expected));`,
    ),
  });
  const repo = Repo.of(files, ['vitest']);
  const link = (target) => {
    rmSync(join(repo.dir, 'src/link.js'), { force: true });
    symlinkSync(target, join(repo.dir, 'src/link.js'));
  };
  link('good.js');
  repo.commit();

  const ALL = 'test:src/all.test.js';
  /** The test passes in a warm runner, which therefore sees just these values. */
  async function warmRunSees(values) {
    const verdict = await repo.write({ 'src/expected.js': `export default ${JSON.stringify(values)};\n` }).fast();
    expect([values, verdict.checks.find(({ id }) => id === ALL)]).toMatchObject([values, { status: 'passed', cached: false }]);
    expect(verdict.checks.map(({ nx_hash }) => nx_hash).filter(Boolean)).toEqual([]);
    return verdict;
  }

  let passed = await warmRunSees(['11', true, 1]);
  expect(await dueAfter(repo, passed)).toEqual([]);
  for (const [change, values] of [
    [() => repo.write({ 'src/value.js': '2' }), ['21', true, 1]],
    [() => repo.write({ 'value.local.json': '2' }), ['22', true, 1]],
    [() => link('bad.js'), ['22', false, 1]],
    [() => repo.write({ 'src/b.md': '' }), ['22', false, 2]],
  ]) {
    change();
    expect([values, await dueAfter(repo, passed)]).toEqual([values, expect.arrayContaining([ALL])]);
    passed = await warmRunSees(values);
  }
});
