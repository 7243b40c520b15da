import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { installToolchain } from '../../tools/toolchains.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { inLongRun, LONG } from '../support/long.ts';
import { rules } from '../support/repo.ts';
import { OUTER } from '../support/rings.ts';
import { manifest } from '../support/sources.ts';

const spec = (body) => `import { describe, expect, mock, test } from 'bun:test';\n${body}\n`;

const FILES = {
  'package.json': manifest('one', { type: 'module', scripts: { test: 'bun run unit', unit: 'bun test --watch --bail' } }),
  'bunfig.toml': '[test]\nroot = "src"\npreload = ["./setup.ts"]\n\n[test.reporter]\njunit = "own.xml"\n',
  'setup.ts': "process.env.READY = 'yes';\n",
  'src/add.ts': 'export const add = (a: number, b: number) => a + Math.abs(b);\n',
  'src/add.test.ts': spec(`import { add } from './add';
describe('add', () => {
  test('keeps zero', () => { expect([add(1, 0), process.env.READY]).toEqual([1, 'yes']); });
  test('adds two', () => {
    expect(add(2, 3)).toBe(5);
  });
  test.failing('rounds', () => { expect(add(0.1, 0.2)).toBe(0.3); });
});`),
  // Its path holds that of the other test, as a filter without `./` would match.
  'src/old/src/add.test.ts': spec("test('is apart', () => { expect(1).toBe(1); });"),
  'outside.test.ts': "throw new Error('ran');\n",
};

describe.each(['bun', ...inLongRun('bun-oldest')])('%s', OUTER, (toolchain) => {
  /** Without its install script, the program lies in the package for this platform. */
  function repoOf(files) {
    const platforms = join(installToolchain(toolchain), '@oven');
    const folders = readdirSync(platforms).map((name) => join(platforms, name, 'bin'));
    const repo = SteadyRepo.of(files);
    repo.env.PATH = `${folders.find((folder) => existsSync(join(folder, 'bun')))}:${repo.env.PATH}`;
    return repo;
  }

  test('a fault is caught by the one file that reaches it, and a bugfix is proven', async () => {
    const repo = repoOf(FILES);
    await repo.run(
      'start',
      '--goal',
      'Sums',
      '--acceptance',
      'Keeps zero',
      '--acceptance',
      'add adds two',
      '--acceptance',
      'Rounds',
    );
    const fault = await repo.edit('src/add.ts', 'a + Math', 'a - Math').final();
    expect(fault.checks.map(({ id }) => id)).toEqual(['test:src/add.test.ts']);
    expect(fault.acceptance.map(({ state }) => state)).toEqual(['proven', 'violated', 'unknown']);
    expect(fault.violations[0]).toMatchObject({
      rule_id: 'test.failed',
      file: 'src/add.test.ts',
      line: 6,
      evidence: expect.stringContaining('Received: -1'),
    });
    expect(repo.has('own.xml')).toBe(false);
    expect((await repo.sh(fault.violations[0].reproduce)).stderr).toContain('(fail) add > adds two');

    const fix = repoOf(FILES);
    await fix.run('start', '--kind', 'bugfix', '--goal', 'Fix negatives', '--acceptance', 'Adds a negative');
    fix.edit('src/add.ts', 'Math.abs(b)', 'b');
    fix.append('src/add.test.ts', "test('adds a negative', () => { expect(add(2, -3)).toBe(-1); });\n");
    expect(await fix.final()).toMatchObject({
      status: 'pass',
      reproduction: { state: 'proven' },
      acceptance: [{ state: 'proven' }],
    });
  });

  test('state that one file leaves for another is caught, as they run together', async () => {
    const uses = (name) => spec(`import { cart } from './cart';\ntest('${name}', () => { expect(cart).toEqual([]); });`);
    const repo = repoOf({
      'package.json': manifest('one', { scripts: { test: 'bun test ./a.test.ts ./b.test.ts' } }),
      'cart.ts': 'export const cart: string[] = [];\n',
      'a.test.ts': uses('a'),
      'b.test.ts': uses('b'),
    });
    repo.append('a.test.ts', "test('fills', () => { expect(cart.push('tea')).toBe(1); });\n");
    const verdict = await repo.final();
    expect(verdict.checks.map(({ id, status }) => `${id} ${status}`).toSorted()).toEqual([
      'test:a.test.ts passed',
      'test:b.test.ts failed',
    ]);
    expect(verdict.violations[0]).toMatchObject({ severity: 'block', message: 'Test failed: b' });
  });

  test('a coverage threshold holds for the whole suite, and not for a chosen file', async () => {
    const repo = repoOf({
      ...FILES,
      'bunfig.toml': '[test]\nroot = "src"\npreload = "./setup.ts"\ncoverage = true\ncoverageThreshold = 1.0\n',
    });
    repo.append('src/add.ts', 'export function twice(a: number) {\n  return 2 * a;\n}\n');
    expect((await repo.fast()).checks).toMatchObject([{ id: 'test:src/add.test.ts', status: 'passed' }]);
    expect((await repo.final()).violations[0]).toMatchObject({
      rule_id: 'test.failed',
      severity: 'block',
      message: 'Coverage is below the coverageThreshold of bunfig.toml',
    });
    const lowered = await repo.edit('bunfig.toml', '1.0', '0.1').fast();
    expect(lowered.violations).toContainEqual(
      expect.objectContaining({ rule_id: 'policy.loosened', evidence: 'lines: 1 to 0.1, functions: 1 to 0.1' }),
    );
  });

  test.runIf(LONG)('a file that does not load fails, and tests that a config drops are missed', async () => {
    const repo = repoOf(FILES);
    const broken = await repo.append('src/add.ts', "throw new Error('on load');\n").fast();
    expect(broken.violations[0].message).toMatch(/^src\/add.test.ts fails outside its tests: (Error: )?on load$/);
    repo.git('checkout', '.');
    expect(rules(await repo.edit('bunfig.toml', '"src"', '"src/old"').final())).toContain('block test.weakened');
  });
});
