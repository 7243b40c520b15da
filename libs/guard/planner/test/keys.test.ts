import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { Keys } from '../src/keys/keys.ts';
import { InputStamps } from '../src/keys/stamps.ts';
import { commandOf, planInput, proposalOf } from './support.ts';

const FILES = { 'add.js': 'a + b', 'add.test.js': 'adds', 'data.json': '1', 'other.js': 'other' };
const NO_GENERATORS = { before: () => [] };

function planned({ command = {}, ...setting } = {}) {
  const input = planInput({ now: FILES, ...setting });
  const proposal = proposalOf(commandOf('test:app', command), {
    files: ['add.test.js'],
    footprint: { files: ['add.test.js', 'add.js'], ignored: ['local.js'], variables: ['REGION', 'HOME'] },
  });
  return new Keys(input, [], NO_GENERATORS, new InputStamps(input.repository, 'worktree')).plan(proposal);
}

const editing = (path) => ({ before: FILES, now: { ...FILES, [path]: 'edited' } });

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ['a file that it imports', editing('add.js')],
  ['the command', { command: { args: ['--bail'] } }],
  ['the installed packages', { installed: 'v2' }],
])('%s is part of the key', (_what, setting) => {
  expect(planned(setting).key).not.toBe(planned().key);
});

test('a file that it does not import is not, unless its target declares it', () => {
  expect(planned(editing('data.json')).key).toBe(planned().key);
  const command = { inputs: { globs: ['*.json'], variables: [], commands: [] } };
  expect(planned({ command, ...editing('data.json') }).key).not.toBe(planned({ command }).key);
});

test.each([
  ['TZ', true],
  ['NODE_ENV', true],
  ['REGION', true],
  ['HOME', false],
  ['NAMED_NOWHERE', false],
])('the variable %s is part of it: %s', (name, matters) => {
  const { key } = planned();
  vi.stubEnv(name, 'another');
  expect(planned().key !== key).toBe(matters);
});

test.each(['.env', 'local.js'])('the ignored file %s is part of it', (name) => {
  const root = mkdtempSync(join(tmpdir(), 'oguard-keys-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const keyWith = (text) => {
    writeFileSync(join(root, name), text);
    return planned({ root }).key;
  };
  expect(keyWith('one')).not.toBe(keyWith('two'));
});

test('the key at the baseline is the one that it had before the change', () => {
  expect(planned(editing('add.js')).keyAtBaseline).toBe(planned().key);
});

test('a file that its last run was seen to read is part of it', () => {
  const { key } = planned();
  const results = { [key]: { inputs: { stamps: { 'read data.json': FILES['data.json'] } } } };
  expect(planned({ results, ...editing('other.js') }).key).toBe(key);
  expect(planned({ results, ...editing('data.json') }).key).not.toBe(key);
});
