// @module-tag outer
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { makeLargeWorkspace } from '../../tools/large-workspace.mjs';
import { open, served, useBrowser, written } from '../support/browser.ts';
import { hostileRepo } from '../support/hostile.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { FAULT, HARMLESS, SINGLE, TAX, WORKSPACE } from '../support/sources.ts';
import { fenced, repoIn, talkIn } from '../support/talk.ts';
import { CTRL_C } from '../support/terminal.ts';

useBrowser();

test('an empty page says what to do, then follows a task from its start to a pass', async () => {
  const repo = Repo.of(SINGLE);
  const { shows, text, changed, press, inspect, terminal } = await served(repo);
  expect(await text('h1')).toBe('Not checked yet');
  expect(await text('.empty .command code')).toMatch(/^oguard start /);
  expect([await text('main > section h2, main > div > section > .heading h2'), await text('.folds h2')]).toEqual([
    'Change Objective',
    "Agents The watchers' bill Settings in force",
  ]);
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
  expect(await text('.folds #drift')).toBe('Drift none');
  await inspect('passing');

  repo.edit('src/add.js', 'b + a', 'b * a');
  await shows('h1', 'Out of date');
  expect(await text('.tiles')).toContain('0 of 1');
  await press('Edited since the check: 1 file');
  await expect.poll(() => changed('.edits')).toEqual([expect.stringMatching(/^−.*b \+ a/), expect.stringMatching(/^\+.*b \* a/)]);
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
  const { page, output, requests, text, shows, button, inspect } = await written(repo, { offline: true });
  expect(await text('h1')).toBe('Blocked');
  expect(await text('#objective')).toContain('violated Taxes');
  expect(await text('.marked-line')).toContain('assert.equal(tax(100), 25)');
  expect(await text('#drift dd')).toBe('1 1 medium');
  expect(await text('.box')).toBe('core changed · 1 failed api 1 check failed');
  expect(await page.locator('.edge').count()).toBe(1);
  expect(await page.locator('.bar.bad').count()).toBe(2);
  await page.locator('#settings summary').click();
  await shows('#settings', 'dependency.added severity: block .oguard/policy.yaml:2');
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
  await page.setViewportSize({ width: 360, height: 800 });
  await page.locator('#settings summary').click();
  await page.getByText('Built-in rules (').click();
  for (const cell of ['th', 'td:last-child'])
    expect((await page.locator(`#settings tbody ${cell}`).first().boundingBox()).width).toBeGreaterThan(250);
  await inspect('blocked-narrow');
  expect(new Set(requests)).toEqual(new Set([pathToFileURL(output).href]));
});

test('agents are listed by host, with surface, model and effort first', async () => {
  const repo = repoIn().write({ '.oguard/policy.yaml': null }).commit();
  await (await talkIn(repo, 'codex', 'codex-id', { originator: 'Codex Desktop' })).stop('Nothing to do.');
  const talk = await talkIn(repo, 'claude', 'claude-id');
  talk.say(fenced(), { entrypoint: 'cli', model: 'claude-x', effort: 'high' });
  await talk.stop('I will go on.');

  const { page, text, shows, inspect } = await served(repo);
  expect(await text('#agents h3')).toBe('Claude Codex');
  expect(await text('#agents summary')).toMatch(
    /^Claude CLI · model claude-x · effort high 1 promise .* blocked Codex Desktop · model unknown/,
  );
  expect(await text('#agents summary')).not.toContain('-id');
  expect(await text('#agents .folded')).toMatch(
    /^open The tests pass Receipt blocked, with full coverage.* conversation claude-id/,
  );
  await page.locator('#watchers summary').click();
  await shows('#watchers', 'test-gap Background runs 0');
  await inspect('agents');
});

test('hostile text stays text', async () => {
  const repo = await hostileRepo();
  await repo.final();
  for (const show of [served, written]) {
    const { page, text, shows, press, inspect } = await show(repo);
    await press('block');
    await shows('#change .note .facts', 'Reproduce');
    for (const part of [
      '.goal',
      '#objective .rows',
      '#findings summary',
      '#change .note',
      '#change .row',
      '#decisions .row',
      '#history',
    ])
      expect(await text(part)).toMatch(/<\/script><img src=x onerror=\\?"window.obeyed=1/);
    expect(await text('#change .row')).toContain('<b>U+001B[2J');
    expect(await text('#change .path')).toContain("<i>'$(touch obeyed)`touch obeyed`U+001B");
    expect(await text('body')).not.toMatch(/[\p{Cc}\u202E]/u);
    expect(await page.locator('img, b, i, a[href^=http]').count()).toBe(0);
    expect(await page.evaluate('window.obeyed')).toBeUndefined();
    await inspect('hostile');
  }
});

test('no secret is in the file, nor in lines that are removed or unfolded, nor in a private file', async () => {
  const url = (password) => `export const url = 'postgres://admin:${password}@db.internal.acme.io/shop';\n`;
  const token = `SG.${'Sec4et'.repeat(4).slice(0, 22)}.${'aB3dE5fG7h'.repeat(5).slice(0, 43)}`;
  const settings = `send('${token}');\n${'step();\n'.repeat(10)}${url('Sec4et^old')}const password = 'Sec4et-plain';\n`;
  const repo = SteadyRepo.of({ ...SINGLE, 'src/settings.js': settings, '.env.shared': 'LOGIN=Sec4et-before\n' })
    .append('src/add.js', `// @ts-ignore\n${url('Sec4et^new')}`)
    .edit('src/settings.js', url('Sec4et^old'), '// It was Sec4et-before.\n')
    .write({ '.env.shared': 'LOGIN=Sec4et-after\n' })
    .edit(...FAULT);
  expect(rules(await repo.final())).toEqual(expect.arrayContaining(['block secret.added', 'warn suppression.added']));
  const { output } = await repo.run('report', '--output', 'report.html');
  expect(readFileSync(output, 'utf8')).not.toContain('Sec4et');
  for (const line of ['assert.equal(add(2, 3), 5)', "send('***')"]) expect(repo.read('report.html')).toContain(line);
  // The file itself is no change to the work.
  await repo.run('report', '--output', 'report.html');
  expect(await (await open(pathToFileURL(output).href)).text('h1')).toBe('Blocked');

  const { text, shows, changed, press } = await served(repo);
  expect(await changed('[id="file-.env.shared"]')).toEqual(['−LOGIN=***', '+LOGIN=***']);
  await press('Show 8 lines');
  await shows('#change', "send('***')");
  expect(await text('body')).not.toContain('Sec4et');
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
