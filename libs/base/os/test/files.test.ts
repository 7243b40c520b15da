import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SAVED, scratch } from '../../../../tests/support/random-input.ts';
import { decodeText } from '../src/files/text.ts';
import { writeAtomically } from '../src/files/write.ts';

const dir = scratch();

test.for(Object.entries(SAVED))('text is read back when saved as %s', ([, save]) => {
  expect(decodeText(save('é 日 😀'))).toBe('é 日 😀');
});

test('without a byte-order mark, bytes are UTF-8', () => {
  expect(decodeText(Buffer.from('ab', 'utf16le'))).toBe('a\0b\0');
});

test('a write makes its folder, and can give the file an exact mode', () => {
  const path = join(dir, 'new/file');
  writeAtomically(path, 'first');
  writeAtomically(path, Buffer.from('second'), { mode: 0o777, ignoresUmask: true });
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['second', 0o777]);
});

test('a write that fails leaves no draft', () => {
  mkdirSync(join(dir, 'taken/folder/inner'), { recursive: true });
  expect(() => writeAtomically(join(dir, 'taken/folder'), 'text')).toThrow('rename');
  expect(readdirSync(join(dir, 'taken'))).toEqual(['folder']);
});
