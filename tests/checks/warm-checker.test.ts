import { expect, test } from 'vitest';
import { inLongRun } from '../support/long.ts';
import { Repo, rules } from '../support/repo.ts';
import { manifest, SMALL_TSCONFIG } from '../support/sources.ts';

const RATE = 'packages/core/src/index.ts';
const OTHER_COMPILER = 'node ../../node_modules/typescript-5.5/lib/tsc.js';

test.for(['typescript', ...inLongRun('older:typescript')])(
  'one warm %s checks each edit, and a consumer only when an inferred type has really changed',
  async (tool) => {
    const member = (name, more) => ({
      [`packages/${name}/package.json`]: manifest(name, {
        private: true,
        exports: './src/index.ts',
        scripts: { typecheck: 'tsc', 'typecheck:old': OTHER_COMPILER },
        ...more,
      }),
      [`packages/${name}/tsconfig.json`]: SMALL_TSCONFIG,
    });
    const repo = Repo.of(
      {
        'package.json': { name: 'mono', private: true, workspaces: ['packages/*'] },
        ...member('core'),
        ...member('app', { dependencies: { core: '1.0.0' } }),
        [RATE]: 'export function rate() {\n  return 1;\n}\n',
        'packages/app/src/index.ts': "import { rate } from 'core';\nexport const doubled: number = 2 * rate();\n",
      },
      [tool],
    ).write({ 'node_modules/typescript-5.5/lib/tsc.js': '' });
    const checked = ({ checks }) => checks.filter(({ kind }) => kind === 'typecheck').map(({ id, status }) => `${id} ${status}`);

    expect(checked(await repo.edit(RATE, 'return 1', 'return 0 + 1').fast())).toEqual(['typecheck:core passed']);
    expect(rules(await repo.edit(RATE, 'return 0 + 1', 'missing();\n  return 1').fast())).toContain('block typecheck.failed');
    // It showed by itself that the baseline has no such error.
    expect(repo.launches().filter((line) => /tsc/.test(line))).toEqual([expect.stringContaining('tsc-warm.mjs')]);

    const verdict = await repo.write({ [RATE]: "export function rate() {\n  return 'one';\n}\n" }).fast();
    expect(verdict.violations).toContainEqual(
      expect.objectContaining({ rule_id: 'typecheck.failed', severity: 'block', file: 'packages/app/src/index.ts' }),
    );
    expect((await repo.run('plan')).skipped).toContainEqual(
      expect.objectContaining({ id: 'typecheck:core#2', reason: 'it runs only in final mode' }),
    );
    expect(await repo.planned('final', 'typecheck')).toHaveLength(4);

    const { processes } = (await repo.run('cancel')).cancelled;
    expect(processes).toContainEqual(
      expect.objectContaining({ kind: 'warm-runner', name: 'typecheck:core', memory_mb: expect.any(Number) }),
    );
    expect([repo.workers(), repo.git('status', '--short', '--ignored', 'packages')]).toEqual([[], `M ${RATE}`]);
  },
);
