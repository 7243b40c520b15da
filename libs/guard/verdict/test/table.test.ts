import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../src/table.ts';

const ids = RULES.map(({ id }) => id);

test('each file in rules/ is in the table, under the id that its name gives', () => {
  const files = readdirSync(join(import.meta.dirname, '../src/rules'));
  expect(new Set(files)).toEqual(new Set(ids.map((id) => `${id.replace('.', '-')}.ts`)));
  expect(ids).toHaveLength(files.length);
});

test('each rule has a test that shows one of its findings in full', () => {
  const folder = join(import.meta.dirname, 'rules');
  const tests = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  const shown = Array.from(tests.join('').matchAll(/(?:block|warn) (\S+) \S+:\d+ \(/g), ([, id]) => id);
  expect(ids.filter((id) => !shown.includes(id))).toEqual([]);
});
