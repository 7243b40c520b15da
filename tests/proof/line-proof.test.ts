import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inLongRun } from '../support/long.ts';
import { Repo } from '../support/repo.ts';
import { inRings } from '../support/rings.ts';

const BEFORE = 'export function net(price) {\n  return price;\n}\n';
const AFTER = `const RATE = 0.5;
export function net(price) {
  if (price > 1000) {
    return price - 7;
  }
  return price * RATE;
}
export function label(price) {
  return 'EUR ' + price;
}
export function unused(price) {
  return price + 1;
}
`;
const TESTS = `
describe('prices', () => {
  test('are halved', () => assert.equal(net(10), 5));
  test('have a label', () => assert.ok(label(10)));
});
`;
const asCommonJs = (text) =>
  `${text.replaceAll('export ', '')}module.exports = { ${text.match(/(?<=function )\w+/g).join(', ')} };\n`;

const withVitest = (tool) => ({
  tools: [tool],
  manifest: { type: 'module', scripts: { test: 'vitest run' }, devDependencies: { vitest: '*' } },
  head: "import assert from 'node:assert';\nimport { describe, test } from 'vitest';\nimport { label, net } from './price.js';",
});
const withJest = (tool) => ({
  tools: [tool],
  manifest: { scripts: { test: 'jest' }, jest: { transform: {} } },
  head: "const assert = require('node:assert');\nconst { label, net } = require('./price.js');",
  convert: asCommonJs,
});
const withMocha = (tool) => ({
  tools: [tool],
  manifest: { scripts: { test: 'mocha src/*.test.js --check-leaks' } },
  head: "const assert = require('node:assert');\nconst test = it, { label, net } = require('./price.js');",
  convert: asCommonJs,
});
const NODE_TEST = {
  tools: [],
  manifest: { type: 'module', scripts: { test: 'node --test' } },
  head: "import assert from 'node:assert';\nimport { describe, test } from 'node:test';\nimport { label, net } from './price.js';",
};
const RUNNERS = [
  ['node:test', NODE_TEST],
  ['Vitest 4', withVitest('vitest')],
  ['Jest 30', withJest('newer:jest')],
  ['Vitest 5', withVitest('newest:vitest')],
  ['Mocha 11', withMocha('mocha:mocha')],
  ...inLongRun(
    ['Mocha 8', withMocha('mocha:mocha8')],
    ['Mocha 12', withMocha('mocha:mocha12')],
    ['Vitest 1', withVitest('older:vitest')],
    ['Vitest 2', withVitest('between:vitest')],
    ['Vitest 3', withVitest('middle:vitest')],
    ['Jest 29', withJest('older:jest')],
  ),
];

function withLineProof(files, tools) {
  const repo = Repo.of(files, tools);
  delete repo.env.OGUARD_PROOF_BUDGET;
  return repo;
}

const statesOf = ({ changed_lines }) =>
  changed_lines.files.flatMap(({ path, lines }) => lines.map(({ line, state }) => `${path}:${line} ${state}`));

inRings.each(RUNNERS)('with %s, each changed line is not run, run or pinned', async (_name, runner) => {
  const { tools, manifest, head, convert = (text) => text } = runner;
  const repo = withLineProof({ 'package.json': manifest, 'src/price.js': convert(BEFORE) }, tools);
  repo.write({ 'src/price.js': convert(AFTER), 'src/price.test.js': head + TESTS });
  const before = repo.git('status', '--porcelain');

  const verdict = await repo.final();
  expect(verdict.changed_lines).toMatchObject({ total: 6, run: 4, pinned: 3 });
  expect(statesOf(verdict)).toEqual(
    ['1 pinned', '3 pinned', '4 not_run', '6 pinned', '9 run', '12 not_run'].map((state) => `src/price.js:${state}`),
  );
  expect(verdict.changed_lines.files[0].lines[4]).toMatchObject({
    tests: [{ file: 'src/price.test.js', name: 'prices > have a label' }],
    breaks: [{ original: "'EUR ' + price", replacement: "'broken'", outcome: 'unnoticed' }],
  });
  expect(verdict.violations.map(({ rule_id, line, message }) => `${rule_id} ${line} ${message}`)).toEqual([
    'change.untested 4 No test takes a changed branch of net.',
    'change.untested 12 No test runs unused.',
  ]);
  expect(verdict.violations[0].next_action).toContain('beside "prices > are halved" (src/price.test.js:');
  expect(verdict.violations[0].reproduce).toMatch(/ explain '?src\/price.js:4'?$/);
  expect([verdict.complete, repo.read('src/price.js'), repo.git('status', '--porcelain')]).toEqual([
    true,
    convert(AFTER),
    before,
  ]);
});

test('shared modules and a replaced `process` hide nothing, and the temporary folder stays as it was', async () => {
  const { manifest, tools } = withVitest('vitest');
  const config = 'export default { test: { isolate: false, maxWorkers: 1 } };';
  const repo = withLineProof({ 'package.json': manifest, 'vitest.config.js': config }, tools);
  const head = "import { expect, test, vi } from 'vitest';\nimport { LIMIT } from './a.js';\n";
  repo.write({
    'a.js': 'export const LIMIT = 5;\n',
    'b.js': 'export function title() {\n  return process.title;\n}\n',
    'sweep.js': `import { readdirSync, rmSync } from 'node:fs';
export function sweep(folder) {
  for (const name of readdirSync(folder))
    if (name.startsWith('mine-')) rmSync(folder + '/' + name, { recursive: true });
}
`,
    'sweep.test.js': `${head}import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { sweep } from './sweep.js';
test('sweeps', () => void [mkdtempSync(tmpdir() + '/mine-'), sweep(tmpdir())]);`,
    '../tmp/theirs.txt': 'kept',
    'strong.test.js': `${head}test('is five', () => expect(LIMIT).toBe(5));`,
    'weak.test.js': `${head}test('has a title', async () => {
  vi.stubGlobal('process', { ...process, title: 'other' });
  const title = (await import('./b.js')).title();
  vi.unstubAllGlobals();
  expect(title).toBe('other');
});`,
  });
  expect(statesOf(await repo.final())).toEqual(['a.js:1 pinned', 'b.js:2 pinned', 'sweep.js:3 run', 'sweep.js:4 run']);
  expect(readdirSync(repo.env.TMPDIR).filter((name) => !name.startsWith('oguard-'))).toEqual(['theirs.txt']);
});

test('a program that a test starts is seen, broken code can do no harm, and the result is kept', async () => {
  const repo = withLineProof({ 'package.json': NODE_TEST.manifest, 'bin.js': '#!/usr/bin/env node\n' });
  const precious = join(repo.dir, 'precious.txt');
  chmodSync(join(repo.dir, 'bin.js'), 0o755);
  repo.write({ 'precious.txt': 'kept' }).commit();
  repo.append('bin.js', 'process.stdout.write(String(Number(process.argv[2]) * 2));\n').write({
    'clean.js': `import { rmSync } from 'node:fs';
export function clean(isDry) {
  if (!isDry) {
    rmSync(${JSON.stringify(precious)});
  }
  let turns = 0;
  while (turns < 3) {
    turns++;
  }
}
`,
    'all.test.js': `import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { clean } from './clean.js';
test('doubles', () => assert.equal(execFileSync('./bin.js', ['4'], { env: { PATH: process.env.PATH } }), '8'));
test('a dry run', () => clean(true));
`,
  });

  const verdict = await repo.final();
  const lines = ['3 run', '4 not_run', '6 run', '7 run', '8 run'].map((state) => `clean.js:${state}`);
  expect(statesOf(verdict)).toEqual(['bin.js:2 pinned', ...lines]);
  const outcomes = verdict.changed_lines.files[1].lines.map(({ breaks }) => breaks[0]?.outcome);
  expect(outcomes).toEqual(['no_evidence', undefined, 'unnoticed', 'unnoticed', 'no_evidence']);
  expect(repo.read('precious.txt')).toBe('kept');

  await repo.fast();
  expect((await repo.run('explain', 'bin.js:2')).line).toMatchObject({
    state: 'pinned',
    current: true,
    tests: [{ file: 'all.test.js', name: 'doubles' }],
    breaks: [{ replacement: ';', noticed_by: { name: 'doubles' } }],
  });
  const others = await Promise.all(['bin.js:1', 'clean.js:5:3'].map((place) => repo.run('explain', place)));
  expect(others.map(({ line }) => line.state)).toEqual(['unchanged', 'cannot_run']);

  repo.write({ 'README.md': 'Prose changes nothing.' }).launches();
  const again = await repo.run('check', '--mode', 'final', { brief: true });
  expect(again.changed_lines).toEqual({ total: 6, run: 5, pinned: 1 });
  expect(repo.launches().filter((line) => line.includes('experiment'))).toEqual([]);
});

test('broken and undone code reaches its own servers, and no service that was there before', async () => {
  const reached = [];
  const service = createServer((request, response) => response.end(String(reached.push(request.url))));
  await once(service.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void service.close());
  const code = (check, sum) => `export async function wipe(isDry) {
  if (${check}) await fetch('http://127.0.0.1:${service.address().port}/wipe');
}

export function answer(request, response) {
  response.end(String(${sum}));
}
`;
  const repo = withLineProof({ 'package.json': NODE_TEST.manifest, 'api.js': code('isDry !== false', '1 + 2') });
  await repo.run('start', '--kind', 'bugfix', '--goal', 'Answer with two');
  const head = "import assert from 'node:assert';\nimport { test } from 'node:test';\nimport * as api from './api.js';\n";
  repo.write({
    'api.js': code('isDry === false', '1 + 1'),
    'answer.test.js': `${head}import { createServer } from 'node:http';
test('answers', async (t) => {
  const server = createServer(api.answer).listen(0);
  t.after(() => server.close().closeAllConnections());
  const reply = await fetch('http://127.0.0.1:' + server.address().port, { signal: AbortSignal.timeout(1000) });
  assert.equal(await reply.text(), '2');
});
test('a dry run', () => api.answer.toString().includes('1 + 2') || api.wipe(true));`,
  });

  const verdict = await repo.final();
  expect([statesOf(verdict), reached]).toEqual([['api.js:2 run', 'api.js:6 pinned'], []]);
});

const usingImports = (names) => `import { expect, test, vi } from 'vitest';\nimport { ${names} } from 'money';\n`;
const usingRequire = (names) => `const { ${names} } = require('money');\n`;

inRings.each([
  ['Vitest 4', withVitest('vitest'), usingImports, 'vi'],
  ...inLongRun(
    ['Vitest 1', withVitest('older:vitest'), usingImports, 'vi'],
    ['Vitest 5', withVitest('newest:vitest'), usingImports, 'vi'],
    ['Jest 30', withJest('newer:jest'), usingRequire, 'jest'],
  ),
])('with %s, a mock runs no line, and a package is pinned from another, CRLF or not', async (_name, runner, using, mocker) => {
  const { tools, manifest, convert = (text) => text } = runner;
  const saved = (text) => `\uFEFF${convert(text).replaceAll('\n', '\r\n')}`;
  const files = {
    'package.json': { private: true, workspaces: ['packages/*'] },
    'packages/money/package.json': { name: 'money', type: manifest.type, main: 'index.js' },
    'packages/money/index.js': saved(BEFORE),
    'packages/shop/package.json': { ...manifest, name: 'shop', dependencies: { money: '*' } },
  };
  const repo = withLineProof(files, tools);
  mkdirSync(join(repo.dir, 'packages/shop/node_modules'));
  symlinkSync('../../money', join(repo.dir, 'packages/shop/node_modules/money'));
  repo.write({
    'packages/money/index.js': saved(AFTER),
    'packages/shop/mocked.test.js': `${mocker}.mock('money');\n${using('label')}test('mocked', () => expect(label(1)).toBe(undefined));`,
    'packages/shop/net.test.js': `${using('net')}let result;
test('halves', () => expect((result = net(10))).toBe(5));
test('would never end once that has failed', () => {
  while (result !== 5);
});`,
  });
  expect(statesOf(await repo.final())).toEqual(
    ['1 pinned', '3 pinned', '4 not_run', '6 pinned', '9 not_run', '12 not_run'].map(
      (state) => `packages/money/index.js:${state}`,
    ),
  );
});

test('a check with a time limit gives line proof half of it, and one with more time tries again', async () => {
  const repo = withLineProof({ 'package.json': NODE_TEST.manifest });
  repo.write({
    'a.js': 'export const LIMIT = 5;\n',
    'a.test.js': "import { test } from 'node:test';\ntest('loads', () => import('./a.js'));\n",
  });
  const budgetsOf = async (...flags) => {
    expect((await repo.run('check', '--mode', 'final', ...flags)).complete).toBe(true);
    return repo.launches().flatMap((line) => /experiment\.cjs .* (\d+) \d+ node /.exec(line)?.slice(1).map(Number) ?? []);
  };
  expect((await budgetsOf('--budget', '58')).map((ms) => ms <= 29_000)).toEqual([true]);
  expect([await budgetsOf(), await budgetsOf('--budget', '58')]).toEqual([[30_000], []]);
});
