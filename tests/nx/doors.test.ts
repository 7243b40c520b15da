import { expect, test } from 'vitest';
import { linkPackage, ROOT } from '../../tools/scratch.mjs';
import { inLongRun } from '../support/long.ts';
import { Repo } from '../support/repo.ts';
import { OUTER } from '../support/rings.ts';
import { TAX, TESTS, WORKSPACE } from '../support/sources.ts';

const essence = ({ status, mode, baseline, violations, impact }) => ({
  status,
  mode,
  baseline,
  violations: violations.toSorted((a, b) => a.id.localeCompare(b.id)),
  impact,
});
const left = (repo) => JSON.parse(repo.read('.oguard/state/verdict.json'));

function nxRepo(nx) {
  const repo = Repo.of({ ...WORKSPACE, [TESTS.tax]: null, 'nx.json': '{\n\t// Ours.\n\t"defaultBase": "main"\n}\n' }, [nx]);
  linkPackage(repo.dir, ROOT);
  Object.assign(repo.env, {
    PATH: `${repo.dir}/node_modules/.bin:${repo.env.PATH}`,
    NX_WORKSPACE_DATA_DIRECTORY: '.nx/data',
    NX_CACHE_DIRECTORY: '.nx/cache',
  });
  return repo;
}

test.each([...inLongRun([21, 'older:nx'], [22, 'middle:nx'], [23, 'newer:nx']), [24, 'nx']])(
  'on Nx %i every door gives the same verdict',
  OUTER,
  async (_major, nx) => {
    const repo = nxRepo(nx);
    expect((await repo.sh('nx generate oguard:init')).exit).toBe(0);
    repo.commit().git('checkout', '-b', 'topic');
    repo.append('packages/web/src/index.js', 'export const year = 1;\n').commit().git('branch', 'release');
    repo.edit(TAX, '0.25', '0.2');

    const direct = await repo.final();
    expect(direct).toMatchObject({ status: 'block', impact: { modules: ['core', 'api'], confidence: 'high' } });
    expect(repo.launches().filter((line) => line.includes('nx-tasks'))).toEqual([
      expect.stringContaining(nx.includes(':') ? nx.split(':')[0] : `${ROOT}/node_modules/nx`),
    ]);

    expect((await repo.sh('nx run oguard:check --mode=final --outputFile=../out.json')).exit).toBe(1);
    expect(essence(JSON.parse(repo.read('../out.json')))).toEqual(essence(direct));
    expect((await repo.commit().sh('nx affected -t oguard --base=release', { env: { CI: 'true' } })).exit).toBe(1);
    expect(essence(left(repo))).toEqual(essence(direct));

    expect((await repo.edit(TAX, 'net * 0.2', 'net / 4').sh('nx affected -t oguard')).exit).toBe(0);
    expect(left(repo)).toMatchObject({ status: 'pass', baseline: repo.git('rev-parse', 'main') });
  },
);

test('after init, the executor passes a clean tree, and fails on an incomplete verdict and on an error', async () => {
  const repo = nxRepo('nx');
  expect((await repo.run('init')).written).toEqual(['.oguard/policy.yaml', 'nx.json']);
  expect((await repo.commit().sh('nx run oguard:check')).exit).toBe(0);
  expect((await repo.write({ 'packages/web/src/new.js': 'const = ;' }).sh('nx run oguard:check')).exit).toBe(1);
  expect(left(repo)).toMatchObject({ status: 'warn', complete: false });
  expect((await repo.sh('nx run oguard:check --contract=absent.yaml')).exit).toBe(1);
  expect(left(repo).error.code).toBe('invalid-contract');
});
