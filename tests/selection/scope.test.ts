import { expect, test } from 'vitest';
import { RUNS_NOTHING } from '../support/cases.ts';
import { InProcessRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { TAX, WORKSPACE } from '../support/sources.ts';

const WEB = 'packages/web/src/index.js';
const QUIET = { ...WORKSPACE, '.oguard/policy.yaml': RUNS_NOTHING };

test('an unstaged edit outside the scope is an expansion, with its path and its owners', async () => {
  const repo = InProcessRepo.of({ ...QUIET, '.github/CODEOWNERS': '* @all\npackages/core/ @billing\npackages/* @nobody\n' });
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy', '--scope', 'packages/web/**');
  repo.append(WEB, '// Mine.\n').git('add', '.');
  const verdict = await repo.append(TAX, '// Not mine.\n').fast();
  expect(verdict.violations).toMatchObject([
    { rule_id: 'scope.expanded', severity: 'warn', file: TAX, evidence: expect.stringContaining('@billing') },
  ]);
  expect(verdict.drift).toEqual({
    scope_expansion: 1,
    public_boundary_changes: 0,
    unrelated_files: 1,
    new_dependencies: 0,
    criteria_without_evidence: 0,
    cumulative_risk: expect.stringMatching(/low|medium/),
  });
  expect(rules(await repo.final())).toEqual(['block scope.expanded']);
});

test("a scope suggested by the goal's words only warns, and only of what is unrelated", async () => {
  const repo = InProcessRepo.of(QUIET);
  expect(await repo.run('start', '--kind', 'refactor', '--goal', 'Simplify the tax calculation')).toMatchObject({
    scope: { expected: ['packages/core/**'] },
    inferred: ['scope'],
  });
  const verdict = await repo
    .append(TAX, '// Mine.\n')
    .append('packages/api/src/index.js', '// Uses it.\n')
    .append(WEB, '// Other.\n')
    .final();
  expect(verdict.violations).toMatchObject([{ rule_id: 'scope.unrelated', severity: 'warn', basis: 'inference', file: WEB }]);
  expect(verdict.drift).toMatchObject({ scope_expansion: 0, unrelated_files: 1 });
});

test('a goal that names nothing gets no scope, and a wide change with no kind is warned about', async () => {
  const repo = InProcessRepo.of(QUIET);
  expect(await repo.run('start', '--goal', 'See what can be done')).toMatchObject({
    kind: 'discovery',
    scope: { expected: [] },
    inferred: [],
  });
  expect(rules(await repo.edit(TAX, 'net * 0.25', '0.25 * net').fast())).toEqual([]);
  repo.write(
    Object.fromEntries(
      Array.from({ length: 30 }, (_, index) => [`packages/core/src/m${index}.js`, `export const m = ${index};\n`]),
    ),
  );
  expect(rules(await repo.fast())).toEqual(['warn discovery.high-impact']);
});
