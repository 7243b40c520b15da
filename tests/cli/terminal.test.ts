// @module-tag outer
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { isRunning, Repo, until } from '../support/repo.ts';
import { FAULT, HARMLESS, nodeTest, SINGLE } from '../support/sources.ts';
import { CTRL_C, inTerminal } from '../support/terminal.ts';

const WIPE = '\r\u001B[K';

test('a finding has its code, in colour unless NO_COLOR is set, and fits a narrow window', async () => {
  const repo = Repo.of(SINGLE).edit(...FAULT);
  const shown = async (options) =>
    (await inTerminal(repo, ['check', '--budget', '200'], options).ended).screen.split(WIPE).at(-1);
  const wide = await shown({});
  expect(wide).toContain('\u001B[31m');
  expect(stripVTControlCharacters(wide)).toContain('    4 | test("adds", async () => {\n  > 5 |   assert.equal(add(2, 3), 5);\n');

  const narrow = await shown({ columns: 30, env: { NO_COLOR: '1' } });
  expect(narrow).not.toContain('\u001B');
  expect(narrow.split('\n').filter((line) => line.length > 30)).toEqual(['  reproduce: CI=true node --test src/add.test.js']);
  expect(narrow).toContain('  > 5 |   assert.equal(add(2,…\n');
  expect(narrow).toContain('  next: Mend the code so\n    that this test passes.\n');
});

test('long work shows its counts, and Ctrl-C wipes them, says so once and stops the commands', async () => {
  const waits =
    "(await import('node:fs')).writeFileSync('../pid', `${process.pid}`); await new Promise(() => setInterval(() => {}, 1000))";
  const repo = Repo.of({ ...SINGLE, 'src/add.test.js': nodeTest("import './add.js';", { waits }) }).edit(...HARMLESS);
  const terminal = inTerminal(repo, ['check', '--mode', 'final'], { env: { NO_COLOR: '1' } });
  await terminal.next(/Checking: 0 of 1 done, \d+ s/);
  await until(() => repo.has('../pid') && repo.read('../pid') !== '');
  terminal.type(CTRL_C);
  const { exit, screen } = await terminal.ended;
  expect([exit, screen.split(WIPE).at(-1)]).toEqual([
    1,
    'error: The check was interrupted, and its commands were stopped.\nnext: Run it again.\n',
  ]);
  await until(() => !isRunning(Number(repo.read('../pid'))));
});

test.each([
  [['explian', 'x'], 'Did you mean explain?'],
  [['check', '--stagd'], 'Did you mean --staged?'],
  [['check', '--mode', 'fnal'], 'Did you mean final?'],
  [['check', '--format', 'serif'], 'Did you mean sarif?'],
])('%j is answered with what was meant', async (args, next_action) => {
  expect(await new Repo().run(...args)).toMatchObject({ exit: 1, error: { code: 'usage', next_action } });
});

test('a piped check loads no colours, no CI format, no page and no explanation', async () => {
  const repo = Repo.of(SINGLE).write({
    '../loaded.cjs': `const fs = require('fs'), read = fs.readFileSync;
      if (process.argv[2] === 'check') fs.readFileSync = (path, ...rest) => (console.error(String(path)), read(path, ...rest));`,
  });
  const { stderr } = await repo.run('check', { env: { NODE_OPTIONS: `--require ${join(repo.outside, 'loaded.cjs')}` } });
  const code = stderr
    .trim()
    .split('\n')
    .filter((path) => /\/dist\/.*\.cjs$/.test(path))
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
  const marks = [
    'function runCheck',
    'function forTerminal',
    'function sarif',
    'function startServer',
    'function chainsTo',
    'function findingHistoriesIn',
  ];
  expect(marks.filter((mark) => code.includes(mark))).toEqual(['function runCheck']);
});
