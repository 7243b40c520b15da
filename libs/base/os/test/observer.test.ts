import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { scratch } from '../../../../tests/support/random-input.ts';
import { findCaller } from '../src/observer/callers.ts';
import { ORDERS } from '../src/observer/log.ts';
import { Observer } from '../src/observer/observer.ts';

vi.mock('../src/observer/callers.ts', async (original) => ({
  ...(await original<object>()),
  findCaller: vi.fn<typeof findCaller>(),
}));
afterEach(() => void vi.unstubAllEnvs());

const dir = scratch();
const OWN_CODE = '';

/** The kinds of access that are logged when `act` runs inside a test. `within` are the packages on the stack, from the top. */
function logged(runner, within: string[], act: (observer: Observer, path: string) => void): string[] {
  const root = mkdtempSync(join(dir, 'repo-'));
  const [log, path] = [join(root, 'log'), join(root, 'lib.ts')];
  writeFileSync(path, '');
  for (const name of [ORDERS, 'NODE_OPTIONS']) vi.stubEnv(name, '');
  vi.mocked(findCaller).mockReturnValue({ by: within[0], name: '', within });
  act(new Observer({ root, log, runner, test: join(root, 'a.test.ts') }, 'observer.cjs'), path);
  const entries = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  // The others say which test has begun.
  return entries.filter(([, subject]) => !subject.endsWith('.test.ts')).map(([access]) => access);
}

test.for([
  ['jest', ['typescript', 'ts-jest', '@jest/transform', 'jest-runtime', OWN_CODE], []],
  ['jest', ['typescript', 'own-transformer', '@jest/transform'], []],
  ['jest', ['typescript', 'typescript', 'schemas', OWN_CODE, 'jest-runtime'], ['read']],
  ['jest', ['@babel/core', OWN_CODE], ['read']],
  ['jest', ['jest-runtime', OWN_CODE], ['load']],
  ['vitest', ['typescript', OWN_CODE, 'vitest'], ['read']],
  ['vitest', ['rollup'], ['read']],
  ['node-test', ['typescript', 'schemas'], ['read']],
  ['node-test', ['typescript', 'ts-node', 'node'], []],
] as const)('under %s, a source file that is read by %j is logged as %j', ([runner, within, kinds]) => {
  expect(logged(runner, [...within], (observer, path) => observer.onFile('read', path))).toEqual(kinds);
});

test("a file counts as read when the repository's own code can see its size", () => {
  const stat = (observer, path) => observer.onFile('probe', path, true);
  expect(logged('vitest', [OWN_CODE], stat)).toEqual(['read']);
  expect(logged('vitest', ['a-resolver'], stat)).toEqual(['probe']);
  expect(logged('vitest', [OWN_CODE], (observer, path) => stat(observer, `${path}x`))).toEqual(['probe']);
});

test('a bundler reads unseen when a test calls it, and not when the runner does', () => {
  const start = (observer) => observer.onProgram('esbuild');
  expect(logged('vitest', ['esbuild', 'tsup', OWN_CODE], start)).toEqual(['unseen']);
  expect(logged('node-test', ['esbuild', 'tsx'], start)).toEqual([]);
  const load = (observer) => observer.onAddon('/app/node_modules/@swc/core-linux/swc.node');
  expect(logged('jest', ['jest-runtime', '@swc/core', OWN_CODE], load)).toEqual(['unseen']);
  expect(logged('jest', ['node', '@swc/core', 'node', '@swc/jest', 'jest-runtime'], load)).toEqual([]);
});
