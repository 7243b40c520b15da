import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/scratch.mjs';
import { Repo } from '../support/repo.ts';

test("a package's code cache never stands in for other source, and a damaged one is ignored", async () => {
  const repo = new Repo().write({
    'large/index.js': "module.exports = require('./value.js')() + require('./program.js');",
    'large/value.js': "module.exports = () => 'old';",
    'large/program.js': "#!/usr/bin/env node\nmodule.exports = '!';",
    'main.cjs': "require('./dist/cache.cjs').cachePackage(__dirname + '/large'); console.log(require('./large'));",
  });
  await build({
    input: join(ROOT, 'libs/base/os/src/installation/package-cache.ts'),
    platform: 'node',
    tsconfig: join(ROOT, 'tsconfig.json'),
    treeshake: { moduleSideEffects: false },
    transform: { define: { 'process.env.OGUARD_BUILD': '"test"' } },
    output: { file: join(repo.dir, 'dist/cache.cjs'), format: 'cjs' },
  });
  const printed = () => execFileSync(process.execPath, ['main.cjs'], { cwd: repo.dir, encoding: 'utf8' }).trim();

  expect([printed(), printed()]).toEqual(['old!', 'old!']);
  const caches = readdirSync(join(repo.dir, 'node_modules/.cache/oguard'));
  expect(caches).toEqual([expect.stringContaining('large')]);

  // V8 itself compares only the length.
  repo.edit('large/value.js', 'old', 'new');
  expect(printed()).toBe('new!');

  repo.write({ [`node_modules/.cache/oguard/${caches[0]}`]: 'half' });
  expect(printed()).toBe('new!');
});
