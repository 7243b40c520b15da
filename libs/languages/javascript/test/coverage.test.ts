import { expect, test } from 'vitest';
import { proposeCoverage } from '../src/checks/coverage/propose.ts';
import { providerOf } from '../src/checks/providers.ts';
import { packageWith } from './builders.ts';

/** The runs with coverage that a change to a package with this test script asks for. */
function proposed(script, { mode = 'final', files = {}, configured = {} } = {}) {
  const { model, tree } = packageWith({ test: script }, files);
  const suite = { command: model.projects[0].commands[0], configFiles: [], setup: [], coverage: configured };
  const radius = { affected: new Set(['one']), footprintOfProject: () => ({ files: [] }) };
  const read = (paths) => paths.map((path) => JSON.stringify(files[path] ?? {}));
  return proposeCoverage({ mode, model, tree, radius }, [suite], read);
}

test.each([
  ['c8 --check-coverage node --test', {}],
  ['npx c8 --100 node --test', {}],
  ['npx -y c8 --100 node --test', {}],
  ['pnpm exec c8 --100 node --test', {}],
  ['c8 node --test && npm exec -- c8 check-coverage', {}],
  ['c8 node --test', { '.c8rc.json': { 'check-coverage': true } }],
  ['nyc mocha && nyc check-coverage', {}],
  ['nyc mocha && yarn nyc check-coverage', {}],
  ['node --test --experimental-test-coverage --test-coverage-lines=90', {}],
  ['vitest --coverage --coverage.thresholds.lines=90', {}],
])('`%s` is run whole in final mode', (script, files) => {
  expect(proposed(script, { files, mode: 'fast' })).toEqual([]);
  expect(proposed(script, { files })).toMatchObject([{ id: 'coverage:one' }]);
});

test.each([
  ['jest', { enabled: false, hasThresholds: true }],
  ['jest --coverage=false', { enabled: true, hasThresholds: true }],
  ['vitest --coverage', { enabled: false, hasThresholds: false }],
  ['node --test --test-coverage-lines=90', {}],
  ['c8 node --test', {}],
  ['mocha --coverage', {}],
])('`%s` with the config %j applies no threshold', (script, configured) => {
  expect(proposed(script, { configured })).toEqual([]);
});

test.each([
  ['jest --coverage --coverageDirectory out', 'jest --coverage --watchman=false --coverageDirectory={scratch}/coverage'],
  [
    'vitest watch --coverage --reporter json',
    'vitest --coverage.enabled --run --reporter=dot --coverage.reportsDirectory={scratch}/coverage --coverage.thresholds.autoUpdate=false',
  ],
  [
    'c8 --100 -o out jest',
    'c8 --reports-dir={scratch}/coverage --temp-directory={scratch}/raw-coverage --100 jest --watchman=false',
  ],
])('`%s` writes no report and no threshold into the repository', (script, line) => {
  const [{ command }] = proposed(script, { configured: { hasThresholds: true, autoUpdate: true } });
  expect(providerOf(command).line(command, [])).toBe(line);
});
