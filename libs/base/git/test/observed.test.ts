import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readObserved } from '../src/inputs/observed.ts';

const [FILE, FIRST, SECOND] = ['/absent/tmp/data.json', '/absent/first.test.js', '/absent/second.test.js'];

test.for([
  ['another test file wrote', [['write', FILE, FIRST]], true],
  ['another test file added to', [['alter', FILE, FIRST]], true],
  [
    'it then wrote itself',
    [
      ['write', FILE, FIRST],
      ['write', FILE, SECOND],
    ],
    false,
  ],
  ['the runner wrote', [['write', FILE]], false],
  ['another test file only read', [['read', FILE, FIRST]], false],
])('whether a test has unseen inputs if it reads a file that %s', ([, earlier, isUnseen]) => {
  const { tests } = readObserved([earlier, [['read', FILE, SECOND]]].flat(), '/absent', 0);
  expect(tests['second.test.js'].unseen !== undefined).toBe(isUnseen);
});

test('source that is read through a workspace link counts as text, though a test loads it too', () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'og-unit-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ['core', 'node_modules']) mkdirSync(join(root, folder));
  symlinkSync('../core', join(root, 'node_modules/core'));
  const entries = [
    ['load', join(root, 'core/index.js'), join(root, 'a.test.js')],
    ['package', join(root, 'node_modules/core/index.js')],
  ];
  expect(readObserved(entries, root, 0).runner.inputs).toEqual(['read core/index.js']);
});
