import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linkPackage, linkWorkspaces, ROOT } from '../../tools/scratch.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { places } from '../support/ordinary.ts';
import { toolPath } from '../support/repo.ts';
import { BUILT, nodeTest, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

const below = (folder, files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

test('two workspaces below the root are kept apart, though their packages have the same names', async () => {
  const repo = SteadyRepo.of({ ...below('admin', WORKSPACE), ...below('the shop', BUILT), 'server/main.go': '' });
  for (const folder of ['admin', 'the shop']) linkWorkspaces(join(repo.dir, folder));

  repo.write({ 'admin/shared.env.txt': '' });
  expect(await repo.planned()).toEqual(Object.values(TESTS).map((path) => `admin/${path}`));

  repo.write({ 'admin/shared.env.txt': null });
  const cwd = 'the shop/packages/api';
  await repo.run('start', '--kind', 'bugfix', '--goal', 'Mend it', { cwd });
  repo.edit(`the shop/${TAX}`, 'net * 0.25', 'Math.max(0, net) * 0.25').write({
    [`${cwd}/src/refund.test.js`]: nodeTest("import { gross } from './index.js';", { refunds: 'assert.equal(gross(-4), -4)' }),
  });
  const verdict = await repo.final({ cwd });
  expect([places(verdict), verdict.reproduction.evidence]).toEqual([[], expect.stringContaining('fails on the baseline')]);
  expect(verdict.impact.modules).toEqual(['api (the shop/packages/api)', 'core (the shop/packages/core)']);
});

test("an Nx workspace below the root has its targets' folders and inputs, and its own door", async () => {
  const target = { command: 'node --test libs/tax/tax.test.js', inputs: ['{workspaceRoot}/libs/rates/rate.txt'] };
  const repo = SteadyRepo.of(
    below('frontend', {
      'nx.json': {},
      'package.json': { name: 'frontend', type: 'module', scripts: { smoke: 'node libs/tax/tax.js' } },
      'tsconfig.base.json': { compilerOptions: { paths: { '@shop/tax': ['./libs/tax/tax.js'] } } },
      'libs/rates/project.json': { name: 'rates' },
      'libs/rates/rate.txt': '25',
      'libs/tax/project.json': { name: 'tax', targets: { test: target } },
      'libs/tax/tax.js': 'export const tax = (net) => net * 0.25;\n',
      'libs/tax/tax.test.js': nodeTest("import { tax } from './tax.js';", { taxes: 'assert.equal(tax(100), 25)' }),
    }),
  );
  for (const path of [toolPath('nx'), ROOT]) linkPackage(join(repo.dir, 'frontend'), path);
  expect(await repo.run('init')).toMatchObject({ nx: true, written: ['.oguard/policy.yaml', 'frontend/nx.json'], notes: [] });

  repo.commit().write({ 'frontend/libs/rates/rate.txt': '20' });
  expect((await repo.run('plan')).checks).toMatchObject([{ reason: expect.stringContaining('an input of its Nx target') }]);

  repo.edit('frontend/libs/tax/tax.js', '0.25', '0.2');
  const env = { NX_WORKSPACE_DATA_DIRECTORY: '.nx/data', NX_CACHE_DIRECTORY: '.nx/cache' };
  expect(
    (await repo.sh('node_modules/.bin/nx run oguard:check --outputFile=../../out.json', { cwd: 'frontend', env })).exit,
  ).toBe(1);
  const verdict = JSON.parse(repo.read('../out.json'));
  expect(places(verdict)).toEqual(['test.failed frontend/libs/tax/tax.test.js:5']);
  expect((await repo.sh(verdict.violations[0].reproduce)).stdout).toContain('20 !== 25');
});
