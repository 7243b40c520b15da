import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { InProcessRepo, SteadyRepo } from '../support/in-process.ts';
import { inLongRun } from '../support/long.ts';
import { Repo, rules, until } from '../support/repo.ts';

const SOURCE = `export function add(a, b) { return a + b; }
export function double(n) { return n * 2; }
export function unused() { return 'never'; }
`;

const testOf = (body, head = '') => `${head}import * as lib from './lib.js';\ntest('works', async () => { ${body} });\n`;

const filesWith = (extra = {}) => ({
  'package.json': { name: 'lib', private: true, type: 'module', scripts: { test: 'vitest --globals' } },
  'src/lib.js': SOURCE,
  'src/add.test.js': testOf('expect(lib.add(2, 3)).toBe(5);'),
  'src/double.test.js': testOf('expect(lib.double(2)).toBe(4);'),
  ...extra,
});

const namesOf = (checks) => checks.map(({ id }) => /(\w+)\.test/.exec(id)[1]).toSorted();
const reusedIn = ({ checks }) => namesOf(checks.filter(({ reused }) => reused));

/** Whether final mode would reuse a file's result. */
async function isReused(repo, name, env = {}) {
  const { checks } = await repo.run('explain', `src/${name}.test.js`, '--mode', 'final', { env });
  return checks[0].cache.reason.includes('reused');
}

test('final mode keeps the pass of a file that never entered the edited function, unless it may depend on that in another way', async () => {
  const doubtful = {
    text: testOf('expect(String(lib.double)).toContain("n");'),
    stack: testOf('expect(new Error().stack).toBeTruthy();'),
    reads: testOf("expect(readFileSync('src/lib.js', 'utf8')).toContain('add');", "import { readFileSync } from 'node:fs';\n"),
    thread: testOf("await new Worker('', { eval: true }).terminate();", "import { Worker } from 'node:worker_threads';\n"),
  };
  const repo = InProcessRepo.of(
    filesWith({
      ...Object.fromEntries(Object.entries(doubtful).map(([name, text]) => [`src/${name}.test.js`, text])),
      'src/lib.js': `${SOURCE}export * from './traced.js';\nexport * from './plain.js';\n`,
      'src/traced.js': 'export const traced = () => 1;\n',
      'src/plain.js': 'export const plain = () => 1;\n',
      'test/trace.txt': 'at traced (src/traced.js:1:29)\n',
    }),
    ['older:vitest'],
  );
  await repo.run('learn');
  const verdict = await repo.edit('src/lib.js', 'a + b', 'b + a').final();
  expect(verdict).toMatchObject({ status: 'pass', complete: true, checks_run: 5, checks_reused: 1 });
  expect(verdict.checks.find(({ reused }) => reused)).toMatchObject({
    id: 'test:src/double.test.js',
    cached: true,
    reused: expect.stringContaining('src/lib.js'),
  });
  expect(await isReused(repo, 'double', { CI: 'true' })).toBe(false);
  expect(await isReused(repo, 'double', { TZ: 'Asia/Tokyo' })).toBe(false);

  // A second edit is judged against the run that really happened.
  expect(await isReused(repo.edit('src/lib.js', "'never'", "'not yet'"), 'double')).toBe(true);
  expect(await isReused(repo.edit('src/lib.js', 'n * 2', 'n * 3'), 'double')).toBe(false);
  expect(await isReused(repo.edit('src/lib.js', 'n * 3', 'n * 2'), 'double')).toBe(true);

  // A stored stack trace may name a line that the edit moves.
  expect(await isReused(repo.edit('src/plain.js', '1', '2'), 'double')).toBe(true);
  expect(await isReused(repo.edit('src/traced.js', '1', '2'), 'double')).toBe(false);
});

const holdsSum = (text, head) => testOf(`expect(${text}).toContain('a + b');`, head);

/** Each is a test that loads the source, and depends on a function that it never enters. */
const INDIRECT = {
  'src/compiler.test.js': holdsSum("textOf('src/lib.js')", "import textOf from 'schemas';\n"),
  'src/node_modules/schemas/package.json': { name: 'schemas', main: 'index.js' },
  'src/node_modules/schemas/index.js': "module.exports = (path) => require('typescript').sys.readFile(path);\n",
  'src/realm.test.js': holdsSum("vm.runInNewContext('Function.prototype.toString').call(lib.add)", "import vm from 'node:vm';\n"),
  'src/size.test.js': testOf("expect(sizeOf('src/lib.js')).toBeLessThan(9999);", "import sizeOf from './size.js';\n"),
  'src/size.js': "import fs from 'node:fs';\nexport default (path) => fs.statSync(path).size;\n",
};

test.for(inLongRun('older:vitest', 'vitest', 'newest:vitest', 'newer:jest'))(
  '%s reuses no pass that rests on a compiler, another realm or a size',
  async (tool) => {
    const script = tool.endsWith('jest') ? 'NODE_OPTIONS=--experimental-vm-modules jest' : 'vitest --globals';
    const manifest = { name: 'lib', type: 'module', scripts: { test: script }, jest: { transform: {} } };
    const repo = InProcessRepo.of(filesWith({ ...INDIRECT, 'package.json': manifest }), [tool, 'older:typescript']);
    await repo.run('learn');
    const verdict = await repo.edit('src/lib.js', 'a + b', 'a + b + 0').final();
    expect([verdict.violations, reusedIn(verdict)]).toEqual([[], ['double']]);
  },
);

test.for(
  inLongRun('older:vitest', 'vitest', 'newest:vitest').flatMap((tool) => [
    [tool, "(await import('./lib.js?raw')).default"],
    [tool, "import.meta.glob('./l*.js', { query: '?raw', import: 'default', eager: true })['./lib.js']"],
  ]),
)('%s reuses no pass that rests on %s', async ([tool, text]) => {
  const repo = InProcessRepo.of(filesWith({ 'src/double.test.js': holdsSum(text) }), [tool]);
  await repo.run('learn');
  expect(await isReused(repo.edit('src/lib.js', 'a + b', 'b + a'), 'double')).toBe(false);
  expect(await repo.planned('fast')).toContain('src/double.test.js');
});

test('a test that holds a source file against a snapshot runs again after any edit to that file', async () => {
  const generated = testOf(`await expect(${JSON.stringify(SOURCE)}).toMatchFileSnapshot('./lib.js');`);
  const repo = InProcessRepo.of(filesWith({ 'src/double.test.js': generated }), ['vitest']);
  await repo.run('learn');
  expect(await repo.edit('src/lib.js', 'a + b', 'b + a').planned('fast')).toContain('src/double.test.js');
  expect(await isReused(repo, 'double')).toBe(false);
});

test('a file that could be reused and fails ends all reuse in its project', async () => {
  // Its path depends on something that nothing observes.
  const chancy = testOf("if (process.env['OTHER' + '_PATH']) expect(lib.add(1, 1)).toBe(2);");
  const repo = SteadyRepo.of(filesWith({ 'src/add.test.js': chancy, 'src/third.test.js': testOf('lib.double(1);') }), ['vitest']);
  await repo.run('learn');
  Object.assign(repo.env, { OTHER_PATH: '1', OGUARD_RERUN_SHARE: '1' });
  const verdict = await repo.edit('src/lib.js', 'a + b', 'a - b').final();
  expect(rules(verdict)).toContain('block test.failed');
  expect(verdict.reuse_stopped).toEqual([{ project: 'lib', reason: expect.stringContaining('src/add.test.js') }]);

  repo.env.OGUARD_RERUN_SHARE = '0';
  expect(await isReused(repo.edit('src/lib.js', 'a - b', 'b + a'), 'double')).toBe(false);
  expect(await isReused(repo, 'third')).toBe(false);
});

test.for(inLongRun('vitest'))('%s reuses nothing with a global setup, or under an unknown plugin', async (tool) => {
  for (const config of ["{ test: { globalSetup: './setup.js' } }", "{ plugins: [{ name: 'own', transform() {} }] }"]) {
    const setup = 'export default () => {};\n';
    const repo = InProcessRepo.of(filesWith({ 'vitest.config.js': `export default ${config};\n`, 'setup.js': setup }), [tool]);
    await repo.run('learn');
    expect(await isReused(repo.edit('src/lib.js', 'a + b', 'b + a'), 'double')).toBe(false);
  }
});

test('Jest reuses too, and one file shows that an edit which no test enters still loads', async () => {
  const commonJs = (text) => text.replace("import * as lib from './lib.js'", "const lib = require('./lib.js')");
  const files = filesWith({ 'package.json': { name: 'lib', scripts: { test: 'jest' } } });
  const repo = SteadyRepo.of(
    {
      ...files,
      'src/lib.js': `${SOURCE.replaceAll('export ', '')}module.exports = { add, double, unused };\n`,
      'src/add.test.js': commonJs(files['src/add.test.js']),
      'src/double.test.js': commonJs(files['src/double.test.js']),
    },
    ['newer:jest'],
  );
  await repo.run('learn');
  expect(await repo.edit('src/lib.js', "'never'", "'not yet'").final()).toMatchObject({ checks_run: 1, checks_reused: 1 });

  // Only the compiler objects to a name that is declared twice.
  const verdict = await repo.edit('src/lib.js', "return 'not yet';", 'let a; let a;').final();
  expect(rules(verdict)).toContain('block test.failed');
  expect([reusedIn(verdict), verdict.reuse_stopped]).toEqual([[], undefined]);
});

test('after an edit has passed, the final checks run at low priority, give way, and end with cancel', async () => {
  // Its imports do not reach the source, so only final mode runs it.
  const waits = `import { appendFileSync, existsSync } from 'node:fs';
import { getPriority } from 'node:os';
test('waits', async () => {
  appendFileSync(process.env.LOG, getPriority() + '\\n');
  while (!existsSync(process.env.LOG + '-go')) await new Promise((resolve) => setTimeout(resolve, 20));
}, 100_000);
`;
  const repo = Repo.of(filesWith({ 'src/waits.test.js': waits, 'src/double.test.js': null }), ['vitest']);
  repo.env.LOG = join(repo.outside, 'log');
  delete repo.env.OGUARD_AHEAD;
  const starts = () => (existsSync(repo.env.LOG) ? readFileSync(repo.env.LOG, 'utf8').trim().split('\n') : []);
  const running = async () => (await repo.run('status')).running;
  const agent = await begin(repo);

  await agent.edit('src/lib.js', 'a + b', 'b + a');
  await until(() => starts().length === 1);
  expect(starts()).toEqual(['19']);
  expect(await running()).toMatchObject({
    jobs: [{ id: 'test:lib', state: 'running', awaited: false }],
    processes: expect.arrayContaining([expect.objectContaining({ kind: 'check', name: 'ahead' })]),
  });

  await agent.before('npm test');
  expect((await running()).jobs).toEqual([]);
  await agent.ran('npm test');
  await until(() => starts().length === 2);
  await repo.run('cancel');
  expect(await running()).toEqual({ jobs: [], processes: [] });

  writeFileSync(`${repo.env.LOG}-go`, '');
  await agent.edit('src/lib.js', 'b + a', 'b + a + 0');
  await until(() => starts().length === 3);
  expect(await agent.stop()).not.toHaveProperty('hold');
  expect(starts()).toHaveLength(3);
});
