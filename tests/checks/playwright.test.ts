import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../tools/browser.mjs';
import { installToolchain } from '../../tools/toolchains.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { inLongRun, LONG } from '../support/long.ts';
import { rules } from '../support/repo.ts';
import { OUTER } from '../support/rings.ts';
import { manifest } from '../support/sources.ts';

const spec = (body) => `import { expect, test } from '@playwright/test';\n${body}\n`;
const config = (settings) => `export default ${JSON.stringify({ testDir: 'e2e', workers: 1, reporter: 'html', ...settings })};\n`;
const statuses = ({ checks }) => checks.map(({ id, status }) => `${id} ${status}`).toSorted();

const PLAIN = {
  'package.json': manifest('one', { type: 'module', scripts: { test: 'playwright test' } }),
  'playwright.config.js': config({ retries: 1 }),
  'src/add.js': 'export const add = (a, b) => a + b;\n',
  'e2e/add.spec.js': spec(`import { add } from '../src/add.js';
test.describe('add', () => {
  test('keeps zero', () => { expect(add(1, 0)).toBe(1); });
  test('adds two', () => {
    expect(add(2, 3)).toBe(5);
  });
  test('wavers', () => { expect(test.info().retry).toBe(1); });
  test.fail('rounds', () => { expect(add(0.1, 0.2)).toBe(0.3); });
});`),
  'e2e/other.spec.js': spec("test('is apart', () => { expect(1).toBe(1); });"),
  'e2e/home.spec.js': spec("test('opens', async ({ page }) => { await page.goto('about:blank'); });"),
};

async function listening(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return server;
}

/** A page that only the server reads, so that no import leads to it. */
async function site(more = {}) {
  const server = await listening();
  const { port } = server.address();
  await once(server.close(), 'close');
  const url = `http://127.0.0.1:${port}`;
  return {
    'package.json': manifest('one', {
      type: 'module',
      scripts: { 'test:e2e': 'playwright test' },
      devDependencies: { '@playwright/test': '1' },
    }),
    'playwright.config.js': config({
      timeout: 120_000,
      use: { baseURL: url, launchOptions: launchOptions() },
      webServer: { command: 'node server.js', url, timeout: 120_000 },
      ...more,
    }),
    'server.js': `import { createServer } from 'node:http';\nimport { title } from './src/title.js';
createServer((_, reply) => reply.setHeader('content-type', 'text/html').end('<title>' + title + '</title>')).listen(${port}, '127.0.0.1');\n`,
    'src/title.js': "export const title = 'Shpo';\n",
  };
}

const TITLE = spec(`test('shows the name', async ({ page }) => {
  await page.goto('/');
  expect(await page.title()).toBe('Shop');
});`);

describe.each(['playwright', ...inLongRun('playwright-oldest')])('%s', OUTER, (toolchain) => {
  function repoOf(files) {
    installToolchain(toolchain);
    const repo = SteadyRepo.of(files, [`${toolchain}:@playwright/test`]);
    // An empty folder, so that no browser of this machine's is found by itself.
    repo.env.PLAYWRIGHT_BROWSERS_PATH = repo.env.TMPDIR;
    return repo;
  }

  test('with no browser, the tests that need none still catch a fault', async () => {
    const repo = repoOf(PLAIN);
    const criteria = ['Keeps zero', 'add adds two', 'Wavers', 'Rounds', 'Opens'];
    await repo.run('start', '--goal', 'Sums', ...criteria.flatMap((each) => ['--acceptance', each]));
    repo.edit('src/add.js', 'a + b', 'a - b');
    expect(await repo.planned('fast')).toEqual([]);
    const verdict = await repo.final();
    expect(statuses(verdict)).toEqual(['test:e2e/add.spec.js failed', 'test:e2e/home.spec.js unknown']);
    expect(verdict.acceptance.map(({ state }) => state)).toEqual(['proven', 'violated', 'unknown', 'unknown', 'unknown']);
    expect(verdict.violations[0]).toMatchObject({ rule_id: 'test.failed', file: 'e2e/add.spec.js', line: 6 });
    expect(rules(verdict)).toEqual(expect.arrayContaining(['warn test.flaky', 'warn check.unknown']));
    expect(verdict.not_checked).toEqual([
      { id: 'test:one', reason: expect.stringMatching(/browser .* is not installed.*home\.spec\.js/) },
    ]);
    expect(repo.git('status', '--porcelain').trim()).toBe('M src/add.js');
  });

  test('a second suite runs once a criterion names its test, and proves a fix through the browser', async () => {
    const repo = repoOf(await site());
    await repo.run('start', '--kind', 'bugfix', '--goal', 'Fix the name', '--acceptance', 'The name is right');
    repo.edit('src/title.js', 'Shpo', 'Shop').write({ 'e2e/title.spec.js': TITLE });
    expect(await repo.planned('final')).toEqual([]);
    await repo.run('prove', 'ac-1', '--test', 'e2e/title.spec.js::shows the name');
    expect(await repo.final()).toMatchObject({
      status: 'pass',
      reproduction: { state: 'proven' },
      acceptance: [{ state: 'proven' }],
      not_checked: [],
    });
  });

  describe.runIf(LONG)('in the long run', () => {
    test('a failing setup project fails the files that depend on it', async () => {
      const repo = repoOf({
        ...PLAIN,
        'package.json': manifest('one', { type: 'module', scripts: { test: 'playwright test --project main' } }),
        'playwright.config.js': config({
          projects: [
            { name: 'setup', testMatch: '*.setup.js' },
            { name: 'main', dependencies: ['setup'], testMatch: 'other*' },
          ],
        }),
        'e2e/seed.setup.js': spec("import { add } from '../src/add.js';\ntest('seeds', () => { expect(add(1, 1)).toBe(2); });"),
      });
      const verdict = await repo.edit('src/add.js', 'a + b', 'a - b').final();
      expect(statuses(verdict)).toEqual(['test:e2e/other.spec.js failed']);
      expect(verdict.violations[0].message).toContain('"seeds", which it depends on, failed');
    });

    test.for(['e2e/add.spec.js', 'src/add.js'])('%s, which does not load, takes no result from other tests', async (path) => {
      const repo = repoOf({ ...PLAIN, 'e2e/home.spec.js': null });
      repo
        .append(path, "throw new Error('on load');\n")
        .append('e2e/other.spec.js', "test('too', () => { expect(2).toBe(2); });\n");
      const verdict = await repo.final();
      expect(statuses(verdict)).toEqual(['test:e2e/add.spec.js failed', 'test:e2e/other.spec.js passed']);
      expect(rules(verdict)).toEqual(['block test.failed']);
    });

    test('a whole suite that a criterion names is unknown with no browser, and not violated', async () => {
      const repo = repoOf({
        ...PLAIN,
        'package.json': manifest('one', { type: 'module', scripts: { 'test:e2e': 'playwright test home --reporter=line' } }),
      });
      await repo.run('start', '--goal', 'Sums', '--acceptance', 'It works');
      await repo.edit('src/add.js', 'a + b', 'b + a').run('prove', 'ac-1', '--check', 'test:e2e');
      expect(await repo.final()).toMatchObject({
        acceptance: [{ state: 'unknown' }],
        not_checked: expect.arrayContaining([{ id: 'test:e2e', reason: expect.stringContaining('is not installed') }]),
      });
    });

    test("a server that is already running excuses no failure, as it would serve the baseline's run too", async () => {
      const server = await listening((_, reply) => reply.end('wrong'));
      const url = `http://127.0.0.1:${server.address().port}`;
      const repo = repoOf({
        'package.json': PLAIN['package.json'],
        'playwright.config.js': config({
          use: { baseURL: url },
          webServer: [{ command: 'node server.js', url, reuseExistingServer: true }],
        }),
        'src/add.js': PLAIN['src/add.js'],
        'e2e/api.spec.js': spec(
          "test('answers', async ({ request }) => { expect(await (await request.get('/')).text()).toBe('right'); });",
        ),
      });
      const [first] = (await repo.edit('src/add.js', 'a + b', 'a - b').final()).violations;
      expect(first).toMatchObject({
        rule_id: 'test.failed',
        severity: 'block',
        evidence: expect.stringContaining('reused a server'),
      });
    });
  });
});
