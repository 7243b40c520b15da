import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { InProcessRepo, SteadyRepo } from '../support/in-process.ts';
import { inLongRun } from '../support/long.ts';
import { rules } from '../support/repo.ts';
import { SHELL_TESTED, testedByShell } from '../support/shell-tested.ts';
import { HARMLESS, manifest, nodeTest, SINGLE, vitestFile } from '../support/sources.ts';

// Written out, it would apply to this very file.
const PRAGMA = 'environment';

const holding = (text) => expect.stringContaining(text);

/** A server of this test's own, on a port that the system chose. */
async function devServer(port = 0) {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { port: server.address().port, stop: () => once(server.close(), 'close') };
}

const listening = (port, milliseconds = 0) =>
  `const server = (await import('node:net')).createServer().unref();
  await new Promise((done, fail) => server.on('error', fail).listen(${port}, '127.0.0.1', done));
  await new Promise((done) => setTimeout(done, ${milliseconds}));
  server.close()`;

test('a test whose port is taken proves nothing, whatever was on record, and the cause is named once', async () => {
  const { port, stop } = await devServer();
  const repo = SteadyRepo.of({
    'package.json': manifest('app'),
    'src/math.js': 'export const add = (a, b) => a + b;\nexport const times = (a, b) => a * b;\n',
    'src/add.test.js': nodeTest("import { add } from './math.js';", { adds: 'assert.equal(add(2, 3), 5)' }),
    'src/times.test.js': nodeTest("import { times } from './math.js';", {
      multiplies: `${listening(port)};\n  assert.equal(times(2, 3), 6)`,
      squares: `${listening(port)};\n  assert.equal(times(3, 3), 9)`,
    }),
  });
  await stop();
  expect((await repo.edit('src/math.js', 'a * b', 'b * a').final()).status).toBe('pass');
  await devServer(port);

  expect((await repo.commit().edit('src/math.js', 'b * a', 'b / a').final()).violations).toMatchObject([
    {
      rule_id: 'check.unknown',
      severity: 'block',
      file: 'src/math.js',
      message: expect.stringMatching(/times.*2 tests.*EADDRINUSE/),
    },
  ]);
  repo.git('checkout', '.');
  expect((await repo.edit('src/math.js', 'a + b', 'b + a').final()).violations).toMatchObject([
    { rule_id: 'test.inherited', severity: 'warn', file: 'src/times.test.js', message: holding('EADDRINUSE') },
  ]);
});

test('packages whose tests use one port are judged as when they run in turn', async () => {
  const { port, stop } = await devServer();
  await stop();
  const packageOf = (name) => ({
    [`packages/${name}/package.json`]: manifest(name),
    [`packages/${name}/src/index.js`]: 'export const value = 1 + 1;\n',
    [`packages/${name}/src/index.test.js`]: nodeTest("import { value } from './index.js';", {
      serves: `${listening(port, 400)};\n  assert.equal(value, 2)`,
    }),
  });
  const repo = InProcessRepo.of({
    'package.json': { name: 'mono', workspaces: ['packages/*'] },
    ...packageOf('a'),
    ...packageOf('b'),
  });
  for (const name of ['a', 'b']) repo.edit(`packages/${name}/src/index.js`, '1 + 1', '3 - 1');
  expect(await repo.final()).toMatchObject({ status: 'pass', inherited: [] });

  repo.edit('packages/a/src/index.js', '3 - 1', '4 - 2').edit('packages/b/src/index.js', '3 - 1', '3');
  expect(await repo.fast()).toMatchObject({
    inherited: [],
    violations: [{ rule_id: 'test.failed', file: 'packages/b/src/index.test.js', evidence: holding('3 !== 2') }],
  });
});

test.each(['vitest', ...inLongRun('older:vitest'), ...inLongRun('newest:vitest')])(
  'under %s, an environment that cannot start is one finding, and other files keep their results',
  async (runner) => {
    const inDom = (name) =>
      `// @vitest-${PRAGMA} dom\n${vitestFile("import { add } from './add.js';", `test('${name}', () => expect(add(1, 1)).toBe(2));`)}`;
    const repo = SteadyRepo.of(
      {
        'package.json': manifest('app', { scripts: { test: 'vitest run' } }),
        'node_modules/vitest-environment-dom/package.json': { name: 'vitest-environment-dom', main: 'index.js' },
        'node_modules/vitest-environment-dom/index.js': "throw new TypeError('markAsUncloneable is not a function');\n",
        'src/add.js': SINGLE['src/add.js'],
        'src/add.test.js': vitestFile("import { add } from './add.js';", "test('adds', () => expect(add(2, 3)).toBe(5));"),
        'src/a.test.js': inDom('a'),
      },
      [runner],
    ).edit(...HARMLESS);
    // Without the new file, which shows nothing, the same cause would only warn.
    const verdict = await repo.write({ 'src/new.test.js': inDom('new') }).final('--full');
    expect(verdict.violations).toMatchObject([
      { rule_id: 'check.unknown', file: 'src/new.test.js', message: holding('markAsUncloneable is not a function') },
    ]);
    expect(verdict.checks.map(({ status }) => status).toSorted()).toEqual(['inherited', 'inherited', 'passed']);
    expect(verdict.inherited.length).toBeLessThan(3);
  },
);

test('a linter that fails on both sides, with output that cannot be read, is no plain pass', async () => {
  const repo = SteadyRepo.of({
    ...testedByShell({ lint: 'node lint.js' }),
    'lint.js': 'console.log(`Started at ${new Date().toISOString()}\\nerror: no licence server`);\nprocess.exit(2);\n',
  }).edit(...HARMLESS);
  const verdict = await repo.final();
  expect([rules(verdict), verdict.violations[0].message]).toEqual([['warn test.inherited'], holding('error: no licence server')]);
});

test('where no name shows it, the execution records tell that only the failing test runs the changed function', async () => {
  const calling = (place, expected) =>
    vitestFile(
      "import * as math from './math.js';",
      `test('t', () => expect(Object.values(math)[${place}](2, 3)).toBe(${expected}));`,
    );
  const repo = SteadyRepo.of(
    {
      'package.json': manifest('app', { scripts: { test: 'vitest run' } }),
      'src/math.js': 'export function add(a, b) {\n  return a + b;\n}\nexport function times(a, b) {\n  return a * b;\n}\n',
      'src/first.test.js': calling(0, 5),
      'src/second.test.js': calling(1, 7),
    },
    ['vitest'],
  );
  expect(rules(await repo.edit('src/math.js', 'a * b', 'b * a').final())).toEqual(['block check.unknown']);
});

test('a tsconfig that no script runs, and that never worked, warns and does not block', async () => {
  const tsconfig = { compilerOptions: { allowJs: true, checkJs: true, lib: ['es5'], types: ['absent'] } };
  const repo = SteadyRepo.of({ ...SHELL_TESTED, 'tsconfig.json': tsconfig }, ['typescript']);
  expect(rules(await repo.edit(...HARMLESS).final())).toEqual(['warn check.unknown']);
});
