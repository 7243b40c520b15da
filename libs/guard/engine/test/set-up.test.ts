import { expect, test } from 'vitest';
import { setUp } from '../src/operations/setup/set-up.ts';

const setUpIn = (files) => setUp({ read: (path) => files[path], write: (path, content) => (files[path] = content) });

test('it keeps what nx.json holds, and is safe to repeat', () => {
  const files = { 'nx.json': '{\n\t// Ours.\n\t"defaultBase": "main"\n}\n' };
  expect(setUpIn(files)).toEqual(['.oguard/policy.yaml', 'nx.json']);
  expect(files['nx.json']).toBe('{\n\t// Ours.\n\t"defaultBase": "main",\n\t"plugins": [\n\t\t"oguard/plugin"\n\t]\n}\n');
  expect(setUpIn(files)).toEqual([]);
});

test('a broken nx.json stops it before anything is written', () => {
  const files = { 'nx.json': '{ "plugins": [' };
  expect(() => setUpIn(files)).toThrow('nx.json is not valid JSON.');
  expect(Object.keys(files)).toEqual(['nx.json']);
});
