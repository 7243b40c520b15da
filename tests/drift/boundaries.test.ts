import { describe, expect, test } from 'vitest';
import { RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';

const POLICY = { '.oguard/policy.yaml': RUNS_NOTHING };
const APP = { name: 'app', private: true, type: 'module' };
const FILES = {
  'package.json': APP,
  'src/ui/page.ts': "import { load } from '../db/load';\nexport const page = (): number => load();\n",
  'src/db/load.ts': 'export const load = (): number => 1;\n',
  'src/ui/text.ts': "export const text = 'a';\n",
  'node_modules/left/package.json': { name: 'left', version: '1.0.0' },
  'node_modules/left/index.js': '',
  ...POLICY,
};
const loading = (line, path = 'src/db/load.ts') => ({ [path]: `${line}\n${FILES[path]}` });
const breaches = ({ violations }) => violations.filter(({ rule_id }) => rule_id === 'boundary.violated');

test('an import cycle blocks if it is new, but not if it is old, of types alone, or closed by a lazy import', async () => {
  /** `a` uses `b`, which begins with the line. */
  const pair = (folder, line) => ({
    [`src/${folder}/a.ts`]: "import { b } from './b';\nexport const a = (): number => b();\n",
    [`src/${folder}/b.ts`]: `${line}\nexport const b = (): number => 1;\n`,
  });
  const closing = "import { a } from './a';\na();";
  const repo = SteadyRepo.of({ ...FILES, ...pair('new', ''), ...pair('harmless', ''), ...pair('old', closing) }).write({
    ...pair('new', closing),
    ...pair('harmless', "import type { a } from './a';\nexport const later = () => import('./a');"),
    ...pair('old', `import '../ui/text';\n${closing}`),
  });
  const verdict = await repo.fast();
  expect([rules(verdict).filter((rule) => !rule.endsWith('test.missing')), breaches(verdict)[0].file]).toEqual([
    ['block boundary.violated'],
    'src/new/b.ts',
  ]);
});

describe("the repository's own dependency-cruiser rules", () => {
  const knowsNoUi = (folder, severity) => ({
    name: `${folder}-knows-no-ui`,
    severity,
    from: { path: `^src/${folder}` },
    to: { path: '^src/ui' },
  });
  const config = (...forbidden) => ({ '.dependency-cruiser.json': { forbidden } });

  test('have their own severity and direction, blame no old breach, and give the line and a command', async () => {
    const breach = "import '../ui/text';\n";
    const repo = SteadyRepo.of({
      ...FILES,
      ...config(knowsNoUi('db', 'error'), knowsNoUi('jobs', 'warn')),
      'src/db/old.ts': breach,
      'src/db/plain.ts': '',
      'src/jobs/run.ts': '',
    }).write({
      ...loading(`\n${breach}`),
      ...loading("import '../db/plain';", 'src/ui/text.ts'),
      'src/db/old.ts': `import 'node:fs';\n${breach}`,
      'src/jobs/run.ts': breach,
    });
    const found = breaches(await repo.final());
    expect(found).toMatchObject([
      { severity: 'block', file: 'src/db/load.ts', line: 2, message: expect.stringContaining('db-knows-no-ui') },
      { severity: 'warn', file: 'src/jobs/run.ts' },
    ]);
    expect(await repo.sh(found[0].reproduce)).toMatchObject({ exit: 1, stdout: expect.stringContaining('db-knows-no-ui') });
  });

  test('cannot be lowered quietly', async () => {
    const repo = SteadyRepo.of({ ...FILES, ...config(knowsNoUi('db', 'error')) }).write(config(knowsNoUi('db', 'ignore')));
    expect((await repo.fast()).violations).toMatchObject([
      { rule_id: 'policy.loosened', severity: 'block', needs_approval: true },
    ]);
  });
});

test('a breach is told once, whether the index or dependency-cruiser finds the edge', async () => {
  const amd = (...names) => `define(${JSON.stringify(names)}, function () {});\n`;
  const repo = SteadyRepo.of({
    ...FILES,
    'package.json': { ...APP, imports: { '#left': 'left', '#right': 'right' }, dependencies: { right: '1.0.0' } },
    'node_modules/right/index.js': '',
    'src/amd/a.js': amd('./b'),
    'src/amd/b.js': amd(),
    'src/amd/lazy.js': amd(),
  }).write({
    ...loading("import '#right';\nimport '#left';"),
    'src/both.js': "import 'left';\nimport '../node_modules/left/index.js';\n",
    'src/amd/b.js': amd('./a'),
    'src/amd/lazy.js': `${amd('mapped-elsewhere')}require(['./user']);\n`,
    'src/amd/user.js': amd('./lazy'),
  });
  const found = breaches(await repo.final());
  expect(found.map(({ severity, file, line, message }) => `${severity} ${file}:${line} ${message}`).toSorted()).toEqual([
    'block src/both.js:1 src/both.js imports left, which no manifest declares for it.',
    'warn src/amd/b.js:1 Import cycle: src/amd/b.js -> src/amd/a.js -> src/amd/b.js',
    "warn src/db/load.ts:2 '#left' leads to the package left, which no manifest declares for src/db/load.ts.",
  ]);
  expect(found.find(({ file }) => file === 'src/db/load.ts').next_action).toContain('declare the dependency');
});
