import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { siteAt } from '@oguard/common';
import { scriptEnvironment } from '@oguard/os';
import { expect, test, vi } from 'vitest';
import { annotationsProvider } from '../../libs/languages/javascript/src/checks/lint/annotations.ts';
import { oxlint } from '../../libs/languages/javascript/src/tools/oxlint/descriptor.ts';
import { tscProvider } from '../../libs/languages/javascript/src/tools/tsc/provider.ts';
import { fromCommand } from '../../libs/languages/plugins/src/sdk/index.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';

function siteIn(repo) {
  const scratch = join(repo.outside, 'scratch');
  mkdirSync(scratch);
  return siteAt({ dir: repo.dir, home: repo.dir, scratch });
}

test('our own JavaScript providers run through the SDK as they are', async () => {
  const repo = SteadyRepo.of(
    { 'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [] } }, 'a.ts': 'debugger;\nexport const a: string = 1;\n' },
    ['typescript', 'oxlint'],
  );
  vi.stubEnv('PATH', scriptEnvironment(repo.dir).PATH);
  const site = siteIn(repo);
  const run = (provider, kind, program, ...args) =>
    fromCommand(provider).run({ kind, line: program, cwd: '.', launcher: [program], args }, [], site);
  const linter = annotationsProvider(oxlint.flags, ['--format=github'], /--deny-warnings/);
  const reports = [
    await run(tscProvider, 'typecheck', 'tsc', '--noEmit'),
    await run(linter, 'lint', 'oxlint', '-D', 'no-debugger'),
  ];
  vi.unstubAllEnvs();
  expect(reports).toMatchObject([
    { diagnostics: [{ file: 'a.ts', line: 2, message: expect.stringMatching(/^TS2322/) }], incomplete: false },
    { diagnostics: [{ file: 'a.ts', line: 1, message: expect.stringContaining('no-debugger') }] },
  ]);
});

const PASSED = { files: [{ file: 'a', errors: [], tests: [{ path: ['t'], status: 'passed', errors: [] }] }] };

test.for([
  ['a report that agrees', 'test', 'true', PASSED, PASSED],
  ['a failing exit beside passing tests', 'test', 'echo no >&2; exit 1', PASSED, { ...PASSED, errors: [{ message: 'no' }] }],
  ['a failing exit with nothing to read', 'lint', 'echo {root}/a; exit 2', undefined, { errors: [{ message: '{root}/a' }] }],
  ['a failing exit that the provider clears', 'lint', 'exit 1', {}, {}],
  ['a missing program', 'lint', 'no-such-program', {}, { problem: expect.anything() }],
])('fromCommand, given %s', async ([, kind, line, read, report]) => {
  const provider = fromCommand({ line: () => line, read: () => read });
  expect(await provider.run({ kind, line, cwd: '.' }, [], siteIn(new SteadyRepo()))).toEqual(report);
});

const ADAPTER = `export default { name: 'probe', capabilities: ['read', 'spawn'], adapter: { discover: ({ read }) => ({
  problem: read('tools/lost') ? { reason: 'A unit is lost', nextAction: 'Find it.' } : undefined,
  units: [
    { name: 'data', root: 'data', dependencies: [], checks: [] },
    { name: 'app', root: 'app', dependencies: [], checks: ['test', 'lint'].map((kind) => ({ kind, line: 'grep good ../data/a.csv', reads: ['data/a.csv'] })) },
  ],
}) } };
`;

test("a check runs again for what it `reads`, and an adapter's problem is unknown", async () => {
  const repo = SteadyRepo.of({
    '.oguard/policy.yaml': 'version: 1\nplugins: ./tools/probe.mjs\n',
    'tools/probe.mjs': ADAPTER,
    'app/main.txt': '',
    'data/a.csv': 'good\n',
    'data/b.csv': '',
  });
  expect((await repo.append('data/b.csv', '1\n').run('plan')).checks).toEqual([]);
  expect(await repo.append('data/a.csv', '1\n').fast()).toMatchObject({ status: 'pass', checks_run: 2 });
  const broken = await repo.write({ 'data/a.csv': 'bad\n' }).final();
  expect(rules(broken).toSorted()).toEqual(['block lint.failed', 'block test.failed']);

  repo.write({ 'tools/lost': 'yes', 'data/a.csv': 'good\n' }).commit().append('data/b.csv', '2\n');
  expect((await repo.final()).violations).toMatchObject([
    { rule_id: 'check.unknown', message: expect.stringContaining('A unit is lost') },
  ]);
});
