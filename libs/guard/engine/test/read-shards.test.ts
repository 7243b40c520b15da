import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readShards } from '../src/operations/checking/merge.ts';

const shard = (index, count = 2, flags = {}) => JSON.stringify({ status: 'pass', shard: { index, count, flags } });

/** Reads files with these texts. Undefined stands for a file that is not there. */
function read(...texts) {
  const dir = mkdtempSync(join(tmpdir(), 'og-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const paths = texts.map((_, place) => join(dir, `${place}.json`));
  for (const [place, text] of texts.entries()) if (text !== undefined) writeFileSync(paths[place], text);
  return readShards(paths);
}

test('a whole set may come in any order', () => {
  expect(read(shard(2), shard(1))).toMatchObject([{ shard: { index: 2 } }, { shard: { index: 1 } }]);
});

test.each([
  ['shard-missing', 'Missing: shard 2 of 2', []],
  ['shard-duplicate', 'Given twice: shard 1', [shard(2), shard(1)]],
  ['shard-mismatch', 'different sizes', [shard(2, 3)]],
  ['shard-mismatch', 'different approvals', [shard(2, 2, { approved: ['abc'] })]],
  ['shard-unreadable', 'is cut short', [shard(2).slice(0, 30)]],
  ['shard-unreadable', 'is empty', ['']],
  ['shard-unreadable', 'is missing', [undefined]],
  ['shard-unreadable', 'the banner of `npm run`', [`> check\n${shard(2)}`]],
  ['shard-unreadable', "is not a shard's verdict", ['{"status":"pass"}']],
  ['shard-failed', 'holds an error: No base', ['{"status":"error","error":{"message":"No base"}}']],
])('%s: %s', (code, message, others) => {
  expect(() => read(shard(1), ...others)).toThrow(expect.objectContaining({ code, message: expect.stringContaining(message) }));
});
