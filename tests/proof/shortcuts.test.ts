import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { manifest, nodeTest, QUICK_TSC } from '../support/sources.ts';

const said = ({ violations }, rule) =>
  violations
    .filter(({ rule_id }) => rule_id === rule)
    .map(({ file, line, basis, evidence }) => `${file}:${line} ${basis} ${evidence}`);

test('a final check keeps only the cast that the compiler needs', async () => {
  const repo = Repo.of(
    {
      'package.json': manifest('app', { scripts: { typecheck: 'tsc --noEmit' }, exports: undefined }),
      'tsconfig.json': { compilerOptions: { module: 'preserve', types: [], lib: ['es5'] } },
      'src/a.ts': 'export const a = 1;\n',
      'src/b.ts': 'export const b = 1;\n',
    },
    [QUICK_TSC],
  );
  repo.write({ 'src/a.ts': "export const a: number = 'é' as any;\n", 'src/b.ts': 'export const b: number = 2 as any;\n' });
  expect(said(await repo.final(), 'shortcut.added')).toEqual([
    expect.stringMatching(/^src\/a.ts:1 fact 'é' as any\nWithout it, the type check fails: .*not assignable/),
  ]);
});

test('a special case is seen to serve one test, a backup is named, and a constraint binds', async () => {
  const tests = (more) => nodeTest("import { slug } from './slug.js';", { plain: "assert.equal(slug('A'), 'a')", ...more });
  const code = 'export function slug(text) {\n  return text.toLowerCase();\n}\n';
  const repo = Repo.of({ 'package.json': manifest('app'), 'src/slug.js': code, 'src/slug.test.js': tests({}) });
  delete repo.env.OGUARD_PROOF_BUDGET;
  const text = 'Do not touch slug.js';
  expect(await repo.run('start', '--kind', 'bugfix', '--goal', 'Drop accents', '--constraint', text)).toMatchObject({
    scope: { sensitive: ['**/slug.js'] },
    constraints: [{ text, state: 'enforced' }],
  });
  repo.write({
    'src/slug.js': code.replace('  return', "  if (text === 'Café Noir') return 'cafe-noir';\n  return"),
    'src/slug.js.bak': code,
    'src/slug.test.js': tests({ accents: "assert.equal(slug('Café Noir'), 'cafe-noir')" }),
  });
  const verdict = await repo.final();
  expect(said(verdict, 'shortcut.added')).toEqual([
    expect.stringMatching(/^src\/slug.js:2 fact .*\n.*src\/slug.test.js::accents$/),
  ]);
  expect(said(verdict, 'change.unused')).toEqual(['src/slug.js.bak:1 fact It is new, and no other file names it.']);
  expect(said(verdict, 'scope.sensitive')).toEqual([`src/slug.js:2 fact A constraint says: ${text}`]);
  expect(verdict.unverified_constraints).toEqual([]);
});
