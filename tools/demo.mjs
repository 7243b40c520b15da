// The main job on the example shop: a bugfix that is blocked, then proven.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI, linkPackage, makeShop, ROOT, SHOP_FIX, SHOP_REGRESSION_TEST } from './scratch.mjs';

const dir = realpathSync(mkdtempSync(join(tmpdir(), 'shop-')));

function oguard(expectedExit, ...args) {
  console.log(`\n$ oguard ${args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`);
  const { status } = spawnSync(process.execPath, [CLI, ...args, '--format', 'text'], { cwd: dir, stdio: 'inherit' });
  if (status !== expectedExit) throw new Error(`oguard exited with ${status}, not ${expectedExit}`);
}

try {
  makeShop(dir);
  linkPackage(dir, ROOT);
  console.log('# A shop of three packages. Its checkout crashes on an expired coupon.');
  oguard(
    0,
    'start',
    '--kind',
    'bugfix',
    '--goal',
    'Stop the crash on old coupons',
    '--acceptance',
    'An expired coupon leaves the total alone',
  );

  console.log('\n# The agent mends pricing and tries to finish. Every test passes, but none shows the bug.');
  const [file, before, after] = SHOP_FIX;
  writeFileSync(join(dir, file), readFileSync(join(dir, file), 'utf8').replace(before, after));
  oguard(2, 'finish');

  console.log('\n# It adds a regression test to checkout, titled like the criterion.');
  appendFileSync(join(dir, 'packages/checkout/src/checkout.test.ts'), SHOP_REGRESSION_TEST);
  oguard(0, 'finish');
} finally {
  rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
}
