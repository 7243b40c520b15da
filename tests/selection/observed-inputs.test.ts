import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Repo, rules } from '../support/repo.ts';
import { nodeTest, vitestFile } from '../support/sources.ts';

const ADD = 'export const add = (a, b) => a + b;\n';
const IGNORED = 'node_modules\ndist\nlocal\n*.local.json\n';
const READ = "import { readFileSync, existsSync } from 'node:fs';";

const testsOf = (verdict) =>
  Object.fromEntries(verdict.checks.filter(({ kind }) => kind === 'test').map(({ id, cached }) => [id, cached]));
const failing = (verdict) =>
  verdict.checks.filter(({ status }) => status === 'failed' || status === 'inherited').map(({ id }) => id);

function nodeApp(imports, body, files = {}) {
  return Repo.of({
    '.gitignore': IGNORED,
    'package.json': { name: 'app', type: 'module', scripts: { test: 'node --test' } },
    'src/add.js': ADD,
    'src/add.test.js': nodeTest(`${imports}\nimport { add } from './add.js';`, { adds: body }),
    ...files,
  });
}

function vitestApp(config, files) {
  const manifest = { name: 'app', private: true, type: 'module', scripts: { test: 'vitest' } };
  return Repo.of({ '.gitignore': IGNORED, 'package.json': manifest, 'vitest.config.js': config, ...files }, ['vitest']);
}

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
  test.for([
    ['an ignored file that it reads', READ, "JSON.parse(readFileSync('sum.local.json'))"],
    ['an ignored file that it looks for', READ, "existsSync('local/off') ? 6 : 5"],
    [
      'an ignored file that a program of its own reads',
      "import { execSync } from 'node:child_process';",
      "Number(execSync('cat sum.local.json'))",
    ],
    ['a file beside the repository', READ, "JSON.parse(readFileSync('../sum.json'))"],
    ['an installed file', "import sum from 'sum';", 'sum'],
  ])('after a change to %s', async ([, imports, expected]) => {
    const inputs = (sum) => ({
      'sum.local.json': String(sum),
      'local/off': sum === 5 ? null : '',
      '../sum.json': String(sum),
      'node_modules/sum/index.js': `module.exports = ${sum};\n`,
    });
    const repo = nodeApp(imports, `assert.equal(add(2, 3), ${expected})`, inputs(5)).edit('src/add.js', 'a + b', 'b + a');
    const first = await repo.final();
    expect(first).toMatchObject({ status: 'pass', checks_run: 1 });
    expect(await repo.final()).toMatchObject({ status: 'pass', checks_run: 0 });
    const after = await repo.write(inputs(6)).final();
    expect(after.status).toBe('block');
    expect(failing(after)).toEqual(['test:src/add.test.js']);
    expect(after.checks[0].input_hash).not.toBe(first.checks[0].input_hash);
    expect((await repo.write(inputs(5)).final()).status).toBe('pass');
  });

  test('in fast mode either, nor when the ignored file is all that changed', async () => {
    const repo = nodeApp(READ, "assert.equal(add(2, 3), JSON.parse(readFileSync('sum.local.json')))", { 'sum.local.json': '5' });
    repo.edit('src/add.js', 'a + b', 'b + a');
    for (const run of [1, 0]) expect(await repo.fast()).toMatchObject({ status: 'pass', checks_run: run });
    expect(failing(await repo.write({ 'sum.local.json': '6' }).fast())).toEqual(['test:src/add.test.js']);
    repo.commit().write({ 'sum.local.json': '7' });
    expect((await repo.run('plan')).checks).toMatchObject([{ reason: 'its last run read sum.local.json, which has changed' }]);
  });

  test('under another value of a variable that its code names', async () => {
    const repo = nodeApp('', 'assert.equal(add(2, 3), Number(process.env.SUM))').edit('src/add.js', 'a + b', 'b + a');
    expect(await repo.final({ env: { SUM: '5' } })).toMatchObject({ status: 'pass', checks_run: 1 });
    expect(await repo.final({ env: { SUM: '5', OTHER: '1' } })).toMatchObject({ status: 'pass', checks_run: 0 });
    expect(failing(await repo.final({ env: { SUM: '6' } }))).toEqual(['test:src/add.test.js']);
  });

  test("after a new tag, if it asks git's history", async () => {
    const repo = nodeApp("import { execSync } from 'node:child_process';", "assert.equal(String(execSync('git tag')), '')");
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
    expect(rules(await repo.edit('src/limit.js', '5', '6').final())).toEqual(['block test.failed']);
    const mended = await repo.edit('src/limit.js', '6', '2 + 3').final();
    expect(testsOf(mended)).toEqual({ 'test:src/limit.test.js': false, 'test:src/other.test.js': true });
    expect(rules(mended)).toEqual([]);
    expect(await repo.commit().edit('src/limit.js', '2 + 3', '7').planned('fast')).toEqual(['src/limit.test.js']);
    repo.git('checkout', '.');
    expect(testsOf(await repo.edit('src/other.js', '1', '2').final())).toEqual({
      'test:src/other.test.js': false,
      'test:src/limit.test.js': true,
    });
  });

  test.for([
    ['reads', "fs.readFileSync('src/limit.js', 'utf8').includes('5')", { 'src/limit.js': 'export const limit = 6;\n' }],
    ['lists', "fs.readdirSync('src/pages').length === 1", { 'src/pages/b.js': '' }],
    ['reads as prose', "fs.readFileSync('notes.md', 'utf8') === 'one'", { 'notes.md': 'two' }],
    ['has a program read', "String(execSync('cat src/limit.js')).includes('5')", { 'src/limit.js': 'export const limit = 6;\n' }],
  ])('is seen in what a plugin %s', async ([, expression, fault]) => {
    const repo = vitestApp(virtualModule(expression), {
      ...files,
      'notes.md': 'one',
      'src/pages/a.js': '',
      'src/limit.test.js': vitestFile(
        '',
        "test('value', async () => expect((await import('virtual:value')).default).toBe(true));",
      ),
    });
    expect((await repo.edit('src/other.js', '1', '2').final()).status).toBe('pass');
    expect(rules(await repo.commit().write(fault).final())).toContain('block test.failed');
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
    const repo = Repo.of({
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
  const repo = Repo.of(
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
  repo.write({ 'query.graphql': '{ other }' });
  expect(rules(await repo.fast())).toEqual(['block test.failed']);
  const verdict = await repo.final('--no-cache');
  expect(rules(verdict)).toEqual(['block test.failed']);
  expect((await repo.sh(verdict.violations[0].reproduce)).exit).toBe(1);
});

test.for([
  ['by ?raw', "import './math.js';\nimport text from './math.js?raw';", 'text'],
  ['by toString', "import { add } from './math.js';", '`${add}`'],
])('a record does not leave out a test that uses the text of a function %s', async ([, imports, text]) => {
  const repo = vitestApp('export default {};\n', {
    'src/math.js': 'export function add(a, b) {\n  return a + b;\n}\nexport const one = () => 1;\n',
    'src/add.test.js': vitestFile("import { add } from './math.js';", "test('adds', () => expect(add(1, 2)).toBe(3));"),
    'src/one.test.js': vitestFile("import { one } from './math.js';", "test('one', () => expect(one()).toBe(1));"),
    'src/text.test.js': vitestFile(imports, `test('text', () => expect(${text}).toContain('a + b'));`),
  });
  await repo.run('learn');
  expect(await repo.edit('src/math.js', 'a + b', 'b + a').planned()).toContain('src/text.test.js');
  expect(failing(await repo.fast())).toEqual(['test:src/text.test.js']);
});

test('a warm runner gives no stale pass for a glob, a virtual module or a link', async () => {
  const filler = Array.from({ length: 9 }, (_, index) => [`src/f${index}.test.js`, vitestFile('', "test('f', () => {});")]);
  const repo = vitestApp(virtualModule("fs.readFileSync('src/value.js', 'utf8') + fs.readFileSync('value.local.json', 'utf8')"), {
    ...Object.fromEntries(filler),
    'value.local.json': '1',
    'src/value.js': '1',
    'src/a.md': '',
    'src/good.js': 'export default true;\n',
    'src/bad.js': 'export default false;\n',
    'src/edited.js': 'export default 0;\n',
    'src/all.test.js': vitestFile(
      "import './edited.js';\nimport value from 'virtual:value';\nimport linked from './link.js';",
      `test('all', () => expect([value, linked, Object.keys(import.meta.glob('./*.md')).length]).toEqual(['11', true, 1]));`,
    ),
  });
  const link = (target) => {
    rmSync(join(repo.dir, 'src/link.js'), { force: true });
    symlinkSync(target, join(repo.dir, 'src/link.js'));
  };
  link('good.js');
  repo.commit();
  const faults = [
    () => repo.write({ 'src/b.md': '' }),
    () => repo.write({ 'src/value.js': '2' }),
    () => repo.write({ 'value.local.json': '2' }),
    () => link('bad.js'),
  ];
  for (const [round, fault] of faults.entries()) {
    const harmless = await repo.write({ 'src/edited.js': `export default ${round + 1};\n` }).fast();
    expect(harmless.checks.find(({ id }) => id === 'test:src/all.test.js')).toMatchObject({ status: 'passed' });
    expect(harmless.checks.map(({ nx_hash }) => nx_hash).filter(Boolean)).toEqual([]);
    fault();
    expect([round, failing(await repo.fast())]).toEqual([round, ['test:src/all.test.js']]);
    repo.git('checkout', '.');
    repo.write({ 'src/b.md': null, 'value.local.json': '1' });
  }
});
