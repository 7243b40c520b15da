// @module-tag outer
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { launchBrowser } from '../../tools/browser.mjs';
import { makeLargeWorkspace } from '../../tools/large-workspace.mjs';
import { hostileRepo } from '../support/hostile.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { FAULT, HARMLESS, SINGLE, TAX, WORKSPACE } from '../support/sources.ts';
import { fenced, repoIn, talkIn } from '../support/talk.ts';
import { CTRL_C, inTerminal, LINK } from '../support/terminal.ts';

const PATIENCE = 60_000;
let browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser?.close());

/** A tab, with the faults of its scripts and every request that it made. */
async function open(url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE);
  const [faults, requests] = [[], []];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  const text = async (selector) => (await page.locator(selector).allInnerTexts()).join(' ').replace(/\s+/g, ' ');
  return {
    page,
    requests,
    text,
    shows: (selector, words) => vi.waitFor(async () => expect(await text(selector)).toContain(words), { timeout: PATIENCE }),
    button: (name) => page.getByRole('button', { name }),
    /** SCREENSHOTS=FOLDER keeps a picture of each state. */
    inspect: async (name) => {
      await page.evaluate('scrollTo(0, 0)');
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
      expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBeLessThanOrEqual(0);
      const { violations } = await page.evaluate(`${axe.source}; axe.run()`);
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    },
  };
}

async function served(repo, options = {}) {
  const terminal = inTerminal(repo, ['ui', '--port', '0']);
  const link = await terminal.next(LINK);
  return { terminal, link, ...(await open(link, options)) };
}

async function written(repo, options = {}) {
  const { output } = await repo.run('report', '--output', '../report.html');
  return { output, ...(await open(pathToFileURL(output).href, options)) };
}

test('an empty page says what to do, then follows a task from its start to a pass', async () => {
  const repo = Repo.of(SINGLE);
  const { shows, text, inspect, terminal } = await served(repo);
  expect(await text('h1')).toBe('Not checked yet');
  expect(await text('.empty .command code')).toMatch(/oguard start .* oguard check oguard plan oguard install claude/);
  await inspect('empty');

  await repo.run('start', '--kind', 'refactor', '--goal', 'Swap the operands', '--acceptance', 'Adds');
  await shows('#objective', 'unknown Adds ac-1 It has not been checked yet.');
  await repo.edit(...HARMLESS).final();
  await shows('h1', 'Passed');
  expect(await text('#objective')).toMatch(/proven Adds ac-1 .*add\.test\.js.* passes/);
  expect(await text('#checks .timeline')).toMatch(
    /^passed test:src\/add.test.js .*skipped test:src\/shout.test.js its imports reach no/,
  );
  expect(await text('.box')).toBe('src/add.js changed test:src/add.test.js passed');
  await inspect('passing');

  repo.edit('src/add.js', 'b + a', 'b * a');
  await shows('h1', 'Out of date');
  expect(await text('.tiles')).toContain('0 of 1');
  await repo.edit('src/add.js', 'b * a', 'b + a').run('finish');
  await shows('#objective', 'session finished');
  expect(await text('h1')).toBe('Passed');
  expect(await text('#checks .timeline')).toMatch(/^cached test:src\/add.test.js/);

  await repo.write({ '.oguard/policy.yaml': 'version: 1\ncheks: {}\n' }).fast();
  await shows('.verdict', 'No verdict .oguard/policy.yaml:2');
  terminal.type(CTRL_C);
  expect((await terminal.ended).exit).toBe(0);
  await shows('.notice', 'may be out of date');
});

test('a blocked change shows its code, drift, radius and settings, from a file that loads nothing', async () => {
  const repo = SteadyRepo.of({ ...WORKSPACE, '.oguard/policy.yaml': 'version: 1\nseverity: { dependency.added: block }\n' });
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy the tax', '--acceptance', 'Taxes', '--scope', 'packages/api/**');
  await repo.edit(TAX, '0.25', '0.2').final();
  const { page, output, requests, text, button, inspect } = await written(repo, { offline: true });
  expect(await text('h1')).toBe('Blocked');
  expect(await text('#objective')).toContain('violated Taxes');
  expect(await text('.marked-line')).toContain('assert.equal(tax(100), 25)');
  expect(await text('#drift dd')).toBe('1 1 0 0 0 medium');
  expect(await text('.box')).toBe('core changed · 1 failed api 1 check failed');
  expect(await page.locator('.edge').count()).toBe(1);
  expect(await page.locator('.bar.bad').count()).toBe(2);
  expect(await text('#settings')).toContain('dependency.added severity: block .oguard/policy.yaml:2');
  await inspect('blocked');
  await button(/^Skipped/).click();
  expect(await text('.timeline .badge')).toBe('skipped skipped skipped');

  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).not.toBe(light);
  await inspect('blocked-dark');
  await page.getByLabel('Theme').selectOption('light');
  await page.reload();
  expect(await background()).toBe(light);
  await page.setViewportSize({ width: 380, height: 800 });
  await inspect('blocked-narrow');
  expect(new Set(requests)).toEqual(new Set([pathToFileURL(output).href]));
});

test('a person approves by keyboard, rejects a request, and a link works once', async () => {
  const repo = Repo.of(SINGLE);
  await repo.run('start', '--kind', 'refactor', '--goal', 'Swap the operands', '--sensitive', 'src/add.js');
  expect(rules(await repo.edit(...HARMLESS).fast())).toEqual(['block scope.sensitive']);
  const { page, link, terminal, shows, text, button, inspect } = await served(repo);
  await button('Approve').waitFor();
  expect([await text('h1'), page.url().includes('token')]).toEqual(['Waiting for you', false]);
  await inspect('approving');

  const second = await open(link);
  await second.shows('.notice', 'This link has been used');
  expect(await second.button('Approve').count()).toBe(0);
  terminal.type('\n');
  await second.page.goto(await terminal.next(LINK));
  await second.button('Approve').waitFor();

  for (let presses = 0; presses < 30 && (await text(':focus')) !== 'Approve'; presses++) await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await second.shows('#decisions', 'approved');
  await shows('h1', 'Out of date');
  expect(await repo.fast()).toMatchObject({ status: 'pass', approved: [{ rule_id: 'scope.sensitive' }] });

  await page.reload();
  await button('Take back').click();
  await expect.poll(async () => (await repo.run('approvals')).approvals).toEqual([]);
  await repo.fast();
  await shows('h1', 'Waiting for you');
  await repo.run('except', 'test.failed', '--scope', 'src/**', '--reason', 'It is hard');
  await shows('#decisions', 'excuse test.failed in src/**, because: It is hard');
  await button('Reject').first().click();
  await shows('#decisions', 'rejected');
  expect((await repo.run('status')).requests).toMatchObject([{ state: 'rejected' }]);
});

test('agents are listed by host, with surface, model and effort first, and can be asked for tests', async () => {
  const repo = repoIn().write({ '.oguard/policy.yaml': null }).commit();
  await (await talkIn(repo, 'codex', 'codex-id', { originator: 'Codex Desktop' })).stop('Nothing to do.');
  const talk = await talkIn(repo, 'claude', 'claude-id');
  talk.say(fenced(), { entrypoint: 'cli', model: 'claude-x', effort: 'high' });
  await talk.stop('I will go on.');
  expect(rules(await repo.write({ 'src/half.js': 'export const half = (n) => n / 2;\n' }).fast())).toEqual(['warn test.missing']);

  const { text, shows, button, inspect } = await served(repo);
  expect(await text('#agents h3')).toBe('Claude Codex');
  expect(await text('#agents summary')).toMatch(
    /^Claude CLI · model claude-x · effort high 1 promise .* blocked Codex Desktop · model unknown/,
  );
  expect(await text('#agents summary')).not.toContain('-id');
  expect(await text('#agents .folded')).toMatch(
    /^open The tests pass Receipt blocked, with full coverage.* conversation claude-id/,
  );
  expect(await text('#watchers')).toContain('test-gap Background runs 0');
  await button('Write the tests for me').waitFor();
  await inspect('agents');
  await button('Write the tests for me').dblclick({ force: true });
  await shows('#decisions', 'Handed over');
  expect((await talk.prompt()).model.match(/Draft tests for the behaviour that changed in src\/half.js/g)).toHaveLength(1);
});

test('hostile text stays text', async () => {
  const repo = await hostileRepo();
  await repo.final();
  for (const show of [served, written]) {
    const { page, text, inspect } = await show(repo);
    for (const part of ['.goal', '#objective .rows', '#findings summary', '#findings .facts'])
      expect(await text(part)).toContain('</script><img src=x onerror="window.obeyed=1">');
    expect(await text('.frame')).toContain('<b>\\u001b[2J');
    expect(await text('#impact')).toContain("<i>'$(touch obeyed)");
    expect(await text('body')).not.toMatch(/[\p{Cc}\u202E]/u);
    expect(await page.locator('img, b, i, a[href^=http]').count()).toBe(0);
    expect(await page.evaluate('window.obeyed')).toBeUndefined();
    await inspect('hostile');
  }
});

test('a secret is in neither the file nor the code of another finding', async () => {
  const secret = `postgres://admin:${'s3cr3t^Pa55'}w0rd@db.internal.acme.io/shop`;
  const repo = SteadyRepo.of(SINGLE)
    .append('src/add.js', `// @ts-ignore\nexport const url = '${secret}';\n`)
    .edit(...FAULT);
  expect(rules(await repo.final())).toEqual(expect.arrayContaining(['block secret.added', 'warn suppression.added']));
  const { output } = await repo.run('report', '--output', 'report.html');
  expect(readFileSync(output, 'utf8')).not.toContain('Pa55');
  expect(repo.read('report.html')).toContain('assert.equal(add(2, 3), 5)');
  // The file itself is no change to the work.
  await repo.run('report', '--output', 'report.html');
  expect(await (await open(pathToFileURL(output).href)).text('h1')).toBe('Blocked');
});

test('500 projects are drawn as a few boxes, and any one can be found with its way from the change', async () => {
  const repo = new Repo();
  const { change, last } = makeLargeWorkspace(repo.dir, 500);
  await repo.edit(...change).run('check', '--budget', '0');
  const { page, output, text, button, inspect } = await written(repo);
  expect(readFileSync(output).length).toBeLessThan(3_000_000);
  expect(await text('#impact .heading')).toContain('500 of 500 projects');
  const titles = await page.locator('.box strong').allInnerTexts();
  expect(titles.length).toBeLessThan(20);
  expect(titles.reduce((sum, title) => sum + (Number.parseInt(title) || 1), 0)).toBe(500);
  await page.locator('.box.group').last().click();
  expect(await page.locator('.chips button').count()).toBeGreaterThan(1);
  await inspect('large');

  await page.getByLabel('Find a project').fill(last);
  await button(last).press('Enter');
  expect(await text('.box strong')).toMatch(new RegExp(`^kernel .* ${last}$`));
  await page.keyboard.press('Escape');
  expect(await page.locator('.box strong').allInnerTexts()).toEqual(titles);
  await page.getByLabel('Find a check').fill(last);
  expect(await page.locator('.timeline > li').count()).toBe(2);
});
