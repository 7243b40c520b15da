import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { worktreeAround } from '../../libs/base/git/src/repository/layout.ts';
import { git } from '../../tools/scratch.mjs';

test('an empty .git folder makes no repository, as in git', () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'og-test-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  git(root, 'init', '--quiet');
  mkdirSync(join(root, 'inner/.git'), { recursive: true });
  expect(git(join(root, 'inner'), 'rev-parse', '--show-toplevel').trim()).toBe(root);
  expect(worktreeAround(join(root, 'inner'))).toBe(root);
});
