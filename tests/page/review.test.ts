// @module-tag outer
import { chmodSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/scratch.mjs';
import { Agent } from '../support/agent.ts';
import { open, served, useBrowser, written } from '../support/browser.ts';
import { RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { manifest, nodeTest, SINGLE } from '../support/sources.ts';
import { CTRL_C, inTerminal, LINK } from '../support/terminal.ts';

useBrowser();

const REFUND = 'src/refund.js';
const ADMIN_CHECK = "if (!user.admin) throw new Error('Denied');";
const STEPS = Array.from({ length: 40 }, (_, index) => `// Step ${index + 1}\n`).join('');
const SHOP = {
  'package.json': manifest('shop'),
  [REFUND]: `${STEPS}// The most.\nconst LIMIT = 50;\nexport function refund(user, amount) {\n  ${ADMIN_CHECK}\n  return Math.min(amount, LIMIT);\n}\n`,
  'src/refund.test.js': nodeTest("import { refund } from './refund.js';", {
    refunds: 'assert.equal(refund({ admin: true }, 10), 10)',
  }),
};
const RAISE = [REFUND, '// The most.\nconst LIMIT = 50;', '// The most, in all.\nconst LIMIT = 50000;'];
const RAISED = ['−// The most.', '−const LIMIT = 50;', '+// The most, in all.', '+const LIMIT = 50000;'];
const UNGUARD = [REFUND, `  ${ADMIN_CHECK}\n`, ''];

/** The limit was raised in a sensitive file, and a check has asked about it. */
async function asked() {
  const repo = SteadyRepo.of({ ...SHOP, '.oguard/policy.yaml': RUNS_NOTHING });
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy refunds', '--sensitive', REFUND);
  expect(rules(await repo.edit(...RAISE).fast())).toContain('block scope.sensitive');
  return repo;
}

test('the diff shows every kind of change, how each line is held, and more lines when asked, by keyboard', async () => {
  const others = {
    'old.md': STEPS,
    'gone.md': 'Gone.\n',
    'run.sh': 'ls\n',
    'dos.md': 'a\nb\n',
    'logo.png': '\0a',
    'app.css.map': '1\n',
  };
  const repo = SteadyRepo.of({ ...SHOP, ...others });
  delete repo.env.OGUARD_PROOF_BUDGET;
  await repo.run('start', '--kind', 'maintenance', '--goal', 'Tidy refunds', '--scope', '**', '--sensitive', 'run.sh');
  repo.edit(...RAISE).edit(...UNGUARD);
  repo.edit(
    REFUND,
    '  return Math.min(amount, LIMIT);',
    '  if (amount < 0) {\n    return amount * 2;\n  }\n  return Math.min(LIMIT, amount);',
  );
  repo.write({
    'old.md': null,
    'new.md': STEPS,
    'gone.md': null,
    'dos.md': 'a\r\nb\r\n',
    'logo.png': '\0ab',
    'app.css.map': '2\n',
  });
  chmodSync(join(repo.dir, 'run.sh'), 0o755);
  symlinkSync('new.md', join(repo.dir, 'link.md'));
  await repo.final();

  const { page, text, shows, changed, press, inspect } = await served(repo);
  const part = `[id="file-${REFUND}"]`;
  expect(await changed(part)).toEqual(expect.arrayContaining([...RAISED, `−${ADMIN_CHECK}`]));
  expect([await text(`${part} .differs`), await text(`${part} .is-keyword`)]).toEqual([
    expect.stringContaining('50000'),
    expect.stringContaining('throw'),
  ]);
  expect(await text('#change .path')).toMatch(/^run\.sh src\/refund\.js .*old\.md → new\.md.* app\.css\.map$/);
  const said = await text('#change');
  for (const words of [
    '100644 → 100755',
    'CRLF instead of LF',
    'A binary file: 2 bytes → 3 bytes',
    'a symbolic link',
    'deleted −1 Gone.',
  ])
    expect(said).toContain(words);
  expect(await text(`${part} .mark`)).toBe('run pinned not run pinned');
  expect(await text(`${part} .pointed + .note`)).toContain('No test takes a changed branch of refund');

  expect(await text(part)).not.toContain('Step 20');
  await press('↑ 20 more');
  await shows(part, 'Step 20');
  await press('Show 17 lines');
  await shows(part, 'Step 1 ');
  await press('Line 42: run');
  await shows('.proof', 'Changing 50000 to (50000 + 1): no test noticed');
  await press('Line 47: pinned');
  await shows('.proof', 'noticed by src/refund.test.js › refunds');
  await inspect('diff');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 360, height: 800 });
  await inspect('diff-dark-narrow');
  await page.getByLabel('Find a file or changed text').fill('user.admin');
  await expect.poll(() => text('#change .path')).toBe(REFUND);

  const report = await written(repo);
  await report.press('↑ 20 more');
  await report.shows(part, '17 unchanged lines, left out of this report');
  expect(readFileSync(report.output, 'utf8')).not.toContain('Step 17');
});

test('a change that is too large is cut and says so, and a served page draws and fetches the rest when asked', async () => {
  const rows = Array.from({ length: 15_050 }, (_, index) => `Row ${index + 1}\n`).join('');
  const others = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`m${index}.md`, `${index}\n`]));
  const { page, shows, button } = await served(
    SteadyRepo.of(SINGLE).write({ 'a.md': rows, ...others, 'z.md': 'The last file.\n' }),
  );
  await shows('#change > .notice', 'it is cut: 32 of its 32 files');
  expect(await page.locator('.row').count()).toBeLessThan(200);
  await page.locator('[id="file-z.md"]').scrollIntoViewIfNeeded();
  await shows('[id="file-z.md"]', 'cut for its size');
  await button('Show the rest').last().click();
  await shows('[id="file-z.md"]', 'The last file.');
});

test('a crash shows the line that threw, and its verdict opens from the history until its code is pruned', async () => {
  const repo = SteadyRepo.of(SHOP);
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy refunds');
  const { tree } = await repo.edit(REFUND, '!user.admin', '!user.role.admin').fast();
  await repo.edit(REFUND, '!user.role.admin', '!user?.admin').fast();
  const { page, text, shows, changed, inspect } = await served(repo);
  expect(await text('#history li')).toMatch(/^pass Tidy refunds fast .* block Tidy refunds .*refunds.* fast/);

  await page.locator('#history a').last().press('Enter');
  await shows('h1', 'Blocked');
  expect(await changed('#change')).toContain("+if (!user.role.admin) throw new Error('Denied');");
  expect([await text('#change .pointed + .note'), await text('.thrown .marked-line')]).toEqual([
    expect.stringMatching(/^threw here/),
    expect.stringContaining('user.role.admin'),
  ]);
  await inspect('past');
  const report = await written(repo);
  await report.page.locator('#history a').last().click();
  await report.shows('h1', 'Blocked');
  expect(readFileSync(report.output, 'utf8')).not.toContain('user.role.admin');

  await page.getByText('Back to the latest').click();
  await shows('h1', 'Passing so far');
  rmSync(join(repo.dir, '.oguard/state/objects', tree.slice(0, 2), tree.slice(2)));
  const later = await served(repo);
  await later.page.locator('#history a').last().click();
  await later.shows('#change', 'no longer stored');
});

test('a person sees what they approve, takes it back after later checks, and sees what changed since', async () => {
  const repo = await asked();
  const { page, text, shows, changed, press, button, inspect } = await served(repo);
  await button('Approve').waitFor();
  expect([await text('h1'), await changed('#decisions')]).toEqual(['Waiting for you', RAISED]);
  await inspect('approving');
  await press('Approve');
  await shows('.verdict', 'A person has given 1 approval');
  expect((await repo.fast()).approved).toMatchObject([{ rule_id: 'scope.sensitive' }]);
  await repo.write({ 'README.md': 'More.\n' }).fast();
  await shows('#change', 'README.md');

  await press('Take back');
  await shows('.tiles', '1 question');
  expect(rules(await repo.fast())).toContain('block scope.sensitive');
  await shows('h1', 'Waiting for you');
  await button('Approve').click();
  await shows('#decisions', 'approved');
  repo.edit(...UNGUARD);
  await shows('#decisions', 'Changed since the approval, and not covered');
  await repo.fast();
  await shows('h1', 'Waiting for you');
  const newest = '#decisions .question:first-child';
  expect([await changed(`${newest} .sinceApproval`), await changed(`${newest} .covered`)]).toEqual([
    [`−${ADMIN_CHECK}`],
    [...RAISED, `−${ADMIN_CHECK}`],
  ]);
  await inspect('since-approval');

  await page.locator(newest).getByText('Reject').click();
  await shows('h1', 'Rejected');
  await repo.run('finish', '--abandon');
  await shows('h1', 'Abandoned');
  await repo.run('start', '--kind', 'refactor', '--goal', 'Try again', '--sensitive', REFUND);
  const sensitive = (await repo.fast()).violations.filter(({ rule_id }) => rule_id === 'scope.sensitive');
  expect(sensitive).toMatchObject([{ rejected: true }]);
  await shows('h1', 'Rejected');
  expect(await page.locator('#decisions .question').count()).toBe(1);

  await repo.run('except', 'test.failed', '--scope', 'src/**', '--reason', 'It is hard');
  await shows('#decisions', 'excuse test.failed in src/**, because: It is hard');
  await button('Reject').first().click();
  await expect.poll(async () => (await repo.run('status')).requests).toMatchObject([{ state: 'rejected' }]);
});

test('a link works once, and its tab keeps its buttons through reloads, a duplicate and a restart', async () => {
  const repo = await asked();
  const terminal = inTerminal(repo, ['ui', '--port', '0']);
  const link = await terminal.next(LINK);
  const { page, shows, button } = await open('about:blank');
  // The server takes the link three times, and its answer never arrives.
  let lost = 0;
  await page.route('**/action', async (route) => {
    const response = await route.fetch();
    await (lost++ < 3 ? route.abort() : route.fulfill({ response }));
  });
  await page.goto(link);
  await shows('.notice', 'did not reach');
  for (let reloads = 0; reloads < 2; reloads++) await Promise.all([page.waitForEvent('requestfailed'), page.reload()]);
  await page.reload();
  await button('Approve').waitFor();
  expect(page.url()).not.toContain('token');

  const second = await open(link);
  await second.shows('.notice', 'This link has been used');
  expect(await second.button('Approve').count()).toBe(0);
  terminal.type('\n');
  await second.page.goto(await terminal.next(LINK));
  await second.button('Approve').waitFor();

  const [duplicate] = await Promise.all([page.context().waitForEvent('page'), page.evaluate('void open(location.href)')]);
  await duplicate.getByRole('button', { name: 'Approve' }).click();
  await shows('#decisions', 'approved');
  await duplicate.close();
  await button('Take back').click();
  await shows('.tiles', '1 question');

  const oldAddress = page.url();
  terminal.type(CTRL_C);
  await terminal.ended;
  await shows('.notice', 'may be out of date');
  expect(await button('Approve').count()).toBe(0);
  await inTerminal(repo, ['ui', '--port', new URL(link).port]).next(LINK);
  await button('Approve').click();
  await shows('#decisions', 'approved');
  await page.goto(oldAddress);
  await button('Take back').waitFor();
  expect(await (await open(oldAddress)).text('body')).toMatch(/^This link is not valid/);
});

test("a double click hands the tests to the agent once, through Claude Code's recorded payloads", async () => {
  const repo = SteadyRepo.of({ ...SINGLE, '.oguard/policy.yaml': RUNS_NOTHING });
  const recorded = readFileSync(join(ROOT, 'fixtures/hosts/claude.jsonl'), 'utf8').replaceAll('{root}', repo.dir).split('\n');
  const send = async (...words) =>
    (await new Agent(repo).raw(recorded.find((line) => words.every((word) => line.includes(word))))).stdout;
  await send('"SessionStart"');
  await send('"UserPromptSubmit"');
  repo.write({ 'src/half.js': 'export const half = (n) => n / 2;\n' });
  await send('"PostToolUse"', '"Edit"');
  await send('"Stop"');

  const { text, shows, button } = await served(repo);
  await button('Write the tests for me').dblclick();
  await shows('#decisions', 'Handed over. The agent gets this with its next turn');
  expect((await send('"UserPromptSubmit"')).match(/Draft tests for the behaviour that changed in src\/half.js/g)).toHaveLength(1);
  await shows('#decisions', 'The agent has had this');
  expect([await text('.notice'), await send('"UserPromptSubmit"')]).toEqual(['', expect.not.stringContaining('Draft tests')]);
});
