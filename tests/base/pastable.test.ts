// @module-tag outer
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pastable, shellJoin } from '../../libs/base/util/src/text/shell-quoting.ts';

test('a pastable command is one visible line that passes the same words', () => {
  const unit = fc.constantFrom(
    "'",
    '"',
    '\\',
    '\\c',
    '%',
    '$(a)',
    '`',
    '\n',
    '\r\n',
    '\t',
    '\u001B[1m',
    '\u009B',
    '\u202E',
    '1',
    'é',
    ' ',
  );
  const words = fc.sample(fc.string({ unit }), { numRuns: 300, seed: 1 });
  const command = pastable(shellJoin(['printf', '%s\\0', ...words]));
  expect(command).not.toMatch(/[\p{Cc}\u202E]/u);
  expect(execFileSync('bash', ['-c', command], { encoding: 'utf8' }).split('\0')).toEqual([...words, '']);
});
