import { delimiter } from 'node:path';
import { blankCommand } from '@oguard/common';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withUntestedToolsWhole } from '../src/discovery/tested-majors.ts';
import { folderWith } from './builders.ts';

const installed = (name, version, folder = '.') => ({
  [`${folder}/node_modules/${name}/package.json`]: JSON.stringify({ version }),
});

function adapted(files, tool, line, more = {}) {
  const [program, ...args] = line.split(' ');
  const kind = /vitest|jest|mocha|node/.test(tool) ? 'test' : 'lint';
  const command = {
    ...blankCommand('a', kind, { name: 'a', root: 'packages/a' }, line, ''),
    tool,
    launcher: [program],
    args,
    ...more,
  };
  return withUntestedToolsWhole(folderWith(files), { projects: [{ commands: [command] }] }).projects[0].commands[0];
}

test.for([
  ['vitest', 'vitest', '6.0.0-beta.1', 'vitest watch --coverage', 'vitest run --coverage', 'Vitest 6'],
  ['vitest', 'vitest', '0.34.6', 'vitest --last-failed src', 'vitest run src', 'Vitest 0'],
  ['jest', 'jest', '28.1.0', 'jest -o --runInBand', 'jest --runInBand', 'Jest 28'],
  ['mocha', 'mocha', '7.2.0', 'mocha -f sums test', 'mocha -f sums test', 'Mocha 7'],
  ['eslint', 'eslint', '11.0.0', 'eslint -f unix .', 'eslint -f unix .', 'ESLint 11'],
  ['oxlint', 'oxlint', '2.0.0', 'oxlint', 'oxlint', 'oxlint 2'],
  ['biome', '@biomejs/biome', '1.9.4', 'biome check .', 'biome check .', 'Biome 1'],
  ['tsc', 'typescript', '8.0.0', 'tsc --noEmit', 'tsc --noEmit', 'TypeScript 8'],
])('%s from %s %s runs whole', ([tool, name, version, line, expected, untested]) => {
  expect(adapted(installed(name, version), tool, line)).toMatchObject({ tool: 'other', line: expected, untested });
});

test('the nearest installed version counts, and one that cannot be told changes nothing', () => {
  const toolWith = (files) => adapted(files, 'vitest', 'vitest').tool;
  expect(toolWith({ ...installed('vitest', '6.0.0'), ...installed('vitest', '5.1.0', 'packages/a') })).toBe('vitest');
  expect(toolWith({ ...installed('vitest', '5.1.0'), ...installed('vitest', '6.0.0', 'packages/a') })).toBe('other');
  expect(toolWith({})).toBe('vitest');
});

test("node:test goes by the Node on the PATH, and keeps the script's patterns", () => {
  vi.stubEnv('PATH', folderWith({ node: '#!/bin/sh\necho v27.1.0\n' }) + delimiter + process.env.PATH);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(adapted({}, 'node-test', 'node --test test/*.js', { patterns: ['test/*.js'] })).toMatchObject({
    tool: 'other',
    line: 'node --test test/*.js',
    untested: 'Node 27',
  });
});

test('an executor of another Nx is run by that Nx, without fixing', () => {
  const nx = { workspace: '.', project: 'a', name: 'lint', executor: { package: '@nx/eslint', unsafeOptions: ['fix'] } };
  const under = (version) => adapted(installed('@nx/eslint', version), 'eslint', 'eslint packages/a', { nx });
  expect(under('24.1.0').tool).toBe('eslint');
  expect(under('25.0.0')).toMatchObject({
    tool: 'other',
    cwd: '.',
    line: 'nx run a:lint --skip-nx-cache --exclude-task-dependencies --fix=false',
    untested: '@nx/eslint 25',
  });
});
