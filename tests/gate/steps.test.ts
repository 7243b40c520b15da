import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { judgeStep } from '../../libs/agents/gate/src/judge.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'og-steps-')));
afterAll(() => rmSync(root, { recursive: true }));
const FILES = {
  '.gitignore': '*.db\ncoverage\n',
  'dev.db': 'rows',
  'dist/index.js': 'built, and not ignored',
  'coverage/lcov.info': 'report',
  'packages/api/package.json': JSON.stringify({ name: 'api', scripts: { pretest: 'rm ../../dev.db', test: 'node --test' } }),
  'run.sh': '#!/bin/sh\ncase "$1" in\n  reset|wipe) rm dev.db ;;\n  test) rm -rf "$WORK"; node --test ;;\nesac\n',
  Makefile: 'DB := dev.db\n.PHONY: unit\nunit:\n\tnode --test\nall: reset unit\nreset:\n\t@-rm -f $(DB)\nagain:\n\t$(MAKE) all\n',
  justfile: 'db := "dev.db"\nunit:\n  node --test\nall: reset unit\n@reset:\n  rm -f {{ db }}\n',
};
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
execFileSync('git', ['init', '--quiet'], { cwd: root });

const judge = (text) =>
  judgeStep(text, { cwd: root, home: '/home/nobody', root, protectedBranches: () => [], step: { answers: new Map() } });

test.each([
  'rm -f dev.db',
  'npm test --workspaces',
  'pnpm --filter api test',
  'sh run.sh reset',
  './run.sh wipe',
  'bash -e run.sh "$JOB"',
  'make all',
  'make again',
  'just all',
])('a step that would delete a database is asked about: %s', (text) => {
  expect(judge(text).danger?.reason).toBe('Deletes work that git cannot restore: dev.db (ignored).');
});

test.each(['rm -rf dist && tsc', 'rimraf coverage', './run.sh test', 'make', 'make reset DB=gone.db', 'just unit'])(
  'an ordinary step is not: %s',
  (text) => expect(judge(text).danger).toBeUndefined(),
);

test('only a judgement that looked at no file holds for as long as its text', () => {
  expect(judge('vitest run --coverage && node --test').byTextAlone).toBe(true);
  expect(judge('rm -f gone.db').byTextAlone).toBe(false);
  expect(judge('make unit')).toEqual({
    danger: undefined,
    byTextAlone: false,
    scripts: [{ file: join(root, 'Makefile'), script: 'node --test' }],
  });
});
