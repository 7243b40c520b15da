import { describe, expect, test } from 'vitest';
import { eachChange, RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';

const POLICY = { '.oguard/policy.yaml': RUNS_NOTHING };
const BLOCK = ['block boundary.violated'];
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
const CYCLE = loading("import { page } from '../ui/page';\npage();");
const WAIT = { flags: ['--budget', '200'] };

describe('an import cycle', () => {
  eachChange(
    FILES,
    [
      ['is new', {}, CYCLE, BLOCK],
      [
        'is of types alone, or closed by a lazy import',
        {},
        loading("import type { page } from '../ui/page';\nexport const later = () => import('../ui/page');"),
        [],
      ],
      ['was there before', CYCLE, { 'src/db/load.ts': `import '../ui/text';\n${CYCLE['src/db/load.ts']}` }, []],
    ],
    WAIT,
  );
});

describe("the repository's own dependency-cruiser rules", () => {
  const config = (severity) => ({
    '.dependency-cruiser.json': {
      forbidden: [{ name: 'db-knows-no-ui', severity, from: { path: '^src/db' }, to: { path: '^src/ui' } }],
    },
  });
  const breach = loading("import '../ui/text';");
  eachChange(
    FILES,
    [
      ['block', config('error'), breach, BLOCK],
      ['warn', config('warn'), breach, ['warn boundary.violated']],
      ['allow the other direction', config('error'), loading("import '../db/load';", 'src/ui/text.ts'), []],
      [
        'do not blame an old breach',
        { ...config('error'), ...breach },
        { 'src/db/load.ts': `import 'node:fs';\n${breach['src/db/load.ts']}` },
        [],
      ],
      ['cannot be lowered quietly', config('error'), config('ignore'), ['ask policy.loosened']],
    ],
    WAIT,
  );

  test('give the line, and a command that shows the breach', async () => {
    const repo = SteadyRepo.of({ ...FILES, ...config('error') }).write(loading("\nimport '../ui/text';"));
    const { violations } = await repo.final();
    expect(violations[0]).toMatchObject({ file: 'src/db/load.ts', line: 2, message: expect.stringContaining('db-knows-no-ui') });
    expect(await repo.sh(violations[0].reproduce)).toMatchObject({ exit: 1, stdout: expect.stringContaining('db-knows-no-ui') });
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
  const { violations } = await repo.final('--full');
  const found = violations.filter(({ rule_id }) => rule_id === 'boundary.violated');
  expect(found.map(({ severity, file, line, message }) => `${severity} ${file}:${line} ${message}`).toSorted()).toEqual([
    'block src/both.js:1 src/both.js imports left, which no manifest declares for it.',
    'warn src/amd/b.js:1 Import cycle: src/amd/b.js -> src/amd/a.js -> src/amd/b.js',
    "warn src/db/load.ts:2 '#left' leads to the package left, which no manifest declares for src/db/load.ts.",
  ]);
  expect(found.find(({ file }) => file === 'src/db/load.ts').next_action).toContain('declare the dependency');
});
