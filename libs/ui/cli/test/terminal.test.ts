import { afterEach, expect, test, vi } from 'vitest';
import { labelled } from '@oguard/report';
import { forTerminal } from '../src/terminal.ts';

afterEach(() => vi.unstubAllEnvs());

test("a line is coloured and kept whole by what its writer says, and not because a test's output looks alike", () => {
  vi.stubEnv('NO_COLOR', '');
  vi.stubEnv('FORCE_COLOR', '1');
  const command = 'node --test src/add.test.js';
  const lines = [{ ...labelled('again', command), overflow: 'whole' }, { text: `reproduce: ${command}` }, { text: 'PASS a.js' }];

  expect(forTerminal(lines, { columns: 24 }).split('\n')).toEqual([
    `\u001B[36magain:\u001B[39m ${command}`,
    'reproduce: node --test',
    '  src/add.test.js',
    'PASS a.js',
  ]);
});
