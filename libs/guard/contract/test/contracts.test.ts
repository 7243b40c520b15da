import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readContract } from '../src/contracts.ts';

const EXAMPLE = readFileSync(new URL('../../../../fixtures/coupon-contract.yaml', import.meta.url), 'utf8');
const dir = mkdtempSync(join(tmpdir(), 'contracts-'));
afterAll(() => rmSync(dir, { recursive: true }));

function read(content) {
  writeFileSync(join(dir, 'c.yaml'), content);
  return readContract(join(dir, 'c.yaml'), 'c.yaml');
}

test.each([
  ['a byte-order mark', `\uFEFF${EXAMPLE}`],
  ['CRLF', EXAMPLE.replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from(`\uFEFF${EXAMPLE}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${EXAMPLE}`, 'utf16le').swap16()],
  ['another letter case', EXAMPLE.replace('bugfix', 'BugFix')],
  ['one string for a list', EXAMPLE.replace('expected:\n    -', 'expected:')],
  ['one mapping for a list', EXAMPLE.replace('- test: checkout.valid', 'test: checkout.valid')],
  ['a quoted version', EXAMPLE.replace('version: 1', "version: '1'")],
  ['an empty key', `${EXAMPLE}constraints:\n`],
])('a contract with %s reads as the clean one', async (_what, content) => {
  expect(await read(content)).toEqual(await read(EXAMPLE));
});

test.each(['0123456', '1234e56'])('the commit %s is not read as a number', async (commit) => {
  expect((await read(EXAMPLE.replace('git:HEAD', commit))).baseline).toBe(commit);
});

test.each([
  ['acceptance:', 'acceptence:', 'c.yaml:7: the file has an unknown key, acceptence', 'Did you mean acceptance?'],
  ['bugfix', 'bugfx', 'c.yaml:3: session.kind cannot be "bugfx"', 'Did you mean bugfix?'],
  ['version: 1', 'version: 2', 'c.yaml:1: version cannot be 2', '1'],
  ['  goal: Stop the crash on old coupons\n', '', 'c.yaml:3: session lacks the key goal', 'Add goal'],
  ['packages/tax/**', '**/tax', 'c.yaml:24: **/tax is read as a YAML alias', 'quotes'],
  [
    'id: valid-coupon',
    'id: expired-coupon',
    'c.yaml:13: acceptance.1 has the criterion id expired-coupon, which is taken',
    'id of its own',
  ],
])('%j written as %j is located and explained', async (before, after, message, next) => {
  await expect(read(EXAMPLE.replace(before, after))).rejects.toMatchObject({
    code: 'invalid-contract',
    message,
    nextAction: expect.stringContaining(next),
  });
});
