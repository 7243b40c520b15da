// Makes the README's picture of the page, from a real check of the example shop.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchBrowser } from './browser.mjs';
import { CLI, linkPackage, makeShop, ROOT, SHOP_FIX, SHOP_REGRESSION_TEST } from './scratch.mjs';

const outside = realpathSync(mkdtempSync(join(tmpdir(), 'picture-')));
const cwd = join(outside, 'shop');
const oguard = (...args) => spawnSync(process.execPath, [CLI, ...args], { cwd });
const change = (file, edit) => writeFileSync(join(cwd, file), edit(readFileSync(join(cwd, file), 'utf8')));

makeShop(cwd);
linkPackage(cwd, ROOT);
const [file, before, after] = SHOP_FIX;
const goal = ['--kind', 'bugfix', '--goal', 'Stop the crash on old coupons'];
oguard('start', ...goal, '--acceptance', 'An expired coupon leaves the total alone', '--scope', 'packages/**');
// The fix, and a cap that nobody asked for and no test holds.
const capped = `const saving = (total * coupon.percent) / 100;
  if (saving > MOST) {
    return MOST;
  }
  return saving;`;
change(file, (text) =>
  text
    .replace(before, after)
    .replace('export function', 'const MOST = 500;\n\nexport function')
    .replace('return (total * coupon.percent) / 100;', capped),
);
change('packages/checkout/src/checkout.test.ts', (text) => text + SHOP_REGRESSION_TEST);
oguard('check', '--mode', 'final');

const terminal = spawn('python3', [join(ROOT, 'tests/support/terminal.py'), '200', process.execPath, CLI, 'ui', '--port', '0'], {
  cwd,
});
const browser = await launchBrowser();
try {
  let screen = '';
  while (!/#token=\S+\s/.test(screen)) screen += await once(terminal.stdout, 'data');
  const page = await browser.newPage({ viewport: { width: 1240, height: 1100 } });
  await page.goto(/http:\S+/.exec(screen)[0]);
  await page.locator('#change .mark.run').first().click();
  await page.mouse.move(0, 0);
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: join(ROOT, 'docs/page.png') });
} finally {
  await browser.close();
  terminal.stdin.end('\u0003');
  await once(terminal, 'exit');
  rmSync(outside, { recursive: true, force: true, maxRetries: 5 });
}
