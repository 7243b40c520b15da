import type { Contract } from '@oguard/model';
import { describe, expect, test } from 'vitest';
import { manifest, nodeTest, TAX, WORKSPACE } from '../../../../tests/support/sources.ts';
import { scopeFacts } from '../src/scope.ts';
import { suggestScope } from '../src/suggestion.ts';
import { analyse } from './analyse.ts';

const WEB = 'packages/web/src/index.js';

async function sorted(expected: string[], edits, inferred: string[] = []) {
  const { analysis } = await analyse({ ...WORKSPACE, 'package-lock.json': { lockfileVersion: 3, packages: {} } }, edits);
  return scopeFacts(analysis, { scope: { expected, sensitive: [] }, inferred } as Contract, () => false);
}

describe('the companions of a change', () => {
  const CORE = 'packages/core/**';
  const edits = {
    [TAX]: WORKSPACE[TAX].replace('net * 0.25', '0.25 * net'),
    '.changeset/tidy.md': 'Tidy\n',
    '.oguard/task.yaml': 'version: 1\n',
    'README.md': 'Read me\n',
    'package-lock.json': { lockfileVersion: 3, version: '2', packages: {} },
    'packages/api/src/tax.test.js': nodeTest("import { tax } from 'core';", { taxes: 'assert.equal(tax(4), 1)' }),
  };

  test('are in its scope', async () => {
    const bumped = { 'packages/core/package.json': manifest('core', { version: '1.0.1' }) };
    expect((await sorted([CORE], { ...edits, ...bumped })).outside).toEqual([]);
  });

  test('do not take in a test of something else', async () => {
    const other = { 'packages/web/src/more.test.js': nodeTest("import './index.js';", { loads: 'assert.ok(1)' }) };
    expect((await sorted([CORE], { ...edits, ...other })).outside).toEqual(Object.keys(other));
  });

  test('do not take in the lockfile, if no manifest is in scope', async () => {
    expect((await sorted([CORE, '!packages/core/package.json'], edits)).outside).toEqual(['package-lock.json']);
  });
});

test('a file that the suggested scope imports is related, though nothing in that scope changed', async () => {
  const { analysis, subject } = await analyse(WORKSPACE, {});
  const suggested = suggestScope('Simplify the api', analysis.model.projects, subject, { exportsLike: () => [] } as never);
  expect(suggested).toEqual(['packages/api/**']);
  const edits = { [TAX]: `${WORKSPACE[TAX]}// Imported by it.\n`, [WEB]: `${WORKSPACE[WEB]}// Other.\n` };
  expect(await sorted(suggested, edits, ['scope'])).toMatchObject({ outside: [], unrelated: [WEB] });
});

test('nothing is unrelated to a suggested declaration file, which no code imports', async () => {
  const types = 'packages/core/core.d.ts';
  const edits = { [types]: 'export type Rate = number;\n', [TAX]: WORKSPACE[TAX].replace('net * 0.25', '0.25 * net') };
  expect(await sorted([types], edits, ['scope'])).toMatchObject({ outside: [], unrelated: [] });
});
