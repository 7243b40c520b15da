import { expect, onTestFinished, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { inLongRun } from '../support/long.ts';
import { Repo, rules, until } from '../support/repo.ts';
import { OUTER } from '../support/rings.ts';
import { manifest } from '../support/sources.ts';

const statuses = ({ checks }) =>
  Object.fromEntries(checks.map(({ id, status }) => [id.replace(/^test:src\/|\.test\.js$/g, ''), status]));
const limitOf = (timeout) => ({ '.oguard/policy.yaml': `version: 1\ncommands: { timeout: ${timeout} }\n` });

const NODE = {
  script: 'node --test --test-concurrency=1',
  head: "import test from 'node:test';\nimport './value.js';",
  tools: [],
};
const VITEST = { script: 'vitest run --no-file-parallelism', head: "import { test } from 'vitest';\nimport './value.js';" };
const JEST = { script: 'jest -i', head: "require('./value.js');", type: 'commonjs' };

/** It holds the thread as an endless loop would, and leaves the cores to other tests. */
const BLOCKS = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);';

/** Each file holds one test with the given body, and is reached by the edit. */
function suiteOf({ script, head, type = 'module', tools }, bodies, extra = {}, whenDone = onTestFinished) {
  const files = Object.entries<string>(bodies).map(([name, body]) => [
    `src/${name}.test.js`,
    `${head}\ntest('${name}', async () => { ${body} });\n`,
  ]);
  const base = {
    'package.json': manifest('app', { type, scripts: { test: script } }),
    'src/value.js': 'globalThis.value = 1;\n',
  };
  return Repo.of({ ...base, ...Object.fromEntries(files), ...extra }, tools, whenDone).edit('src/value.js', '1', '2');
}

// These mostly wait for a time limit, so they wait together.
test.concurrent.for([
  ['node:test', NODE],
  ...inLongRun(['Vitest 1', { ...VITEST, tools: ['older:vitest'] }]),
  ...inLongRun(['Vitest 5', { ...VITEST, tools: ['newest:vitest'] }]),
  ['Vitest 4', { ...VITEST, tools: ['vitest'] }],
  ['Jest', { ...JEST, tools: ['newer:jest'] }],
])('under %s a hang is named by its file, and the files before and after it have their results', async ([, runner], context) => {
  // Vitest and Jest take the longest file first, and node:test goes by name.
  const repo = suiteOf(runner, { a: `/* ${'long '.repeat(9)}*/`, b: BLOCKS, c: '' }, limitOf(12), context.onTestFinished);
  const verdict = await repo.final('--full');
  expect(statuses(verdict)).toEqual({ a: 'passed', b: 'unknown', c: 'passed' });
  expect(verdict.violations).toMatchObject([
    { rule_id: 'check.unknown', file: 'src/b.test.js', message: expect.stringContaining('in src/b.test.js, made no progress') },
  ]);
});

test.concurrent('a suite that takes longer than the limit passes while its tests go on ending', async (context) => {
  const waits = 'await new Promise((done) => setTimeout(done, 2000));';
  const repo = suiteOf(NODE, { a: waits, b: waits, c: waits, d: waits }, limitOf(7), context.onTestFinished);
  expect(rules(await repo.final())).toEqual([]);
});

test.concurrent('the files that had passed when a check was interrupted are not run again', async (context) => {
  const waits =
    "const fs = await import('node:fs'); fs.writeFileSync('../started', ''); while (!fs.existsSync('../go')) await new Promise((done) => setTimeout(done, 20));";
  const repo = suiteOf(NODE, { a: '', b: waits }, {}, context.onTestFinished);
  const { child, ended } = repo.start(process.execPath, [CLI, 'check', '--mode', 'final']);
  await until(() => repo.has('../started'));
  child.kill('SIGINT');
  await ended;
  await until(() => repo.workers().length === 0);
  expect(await repo.write({ '../go': '' }).final()).toMatchObject({ status: 'pass', checks_run: 1, checks_cached: 1 });
});

test('under pytest too, a hang takes no other file with it', OUTER, async () => {
  const testOf = (body) => `import value\n\n\ndef test_it():\n    ${body}\n`;
  const repo = Repo.of({
    'pyproject.toml': '[project]\nname = "app"\nversion = "1"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
    'value.py': 'VALUE = 1\n',
    'test_a.py': testOf('assert value.VALUE'),
    'test_b.py': testOf('while value.VALUE == 2: __import__("time").sleep(1)'),
    'test_c.py': testOf('assert value.VALUE'),
    ...limitOf(6),
  }).edit('value.py', '1', '2');
  expect(statuses(await repo.final('--full'))).toEqual({
    'test:test_a.py': 'passed',
    'test:test_b.py': 'unknown',
    'test:test_c.py': 'passed',
    'typecheck:root': 'passed',
  });
});
