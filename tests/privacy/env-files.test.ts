import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { maskerOf, maskerOfRun } from '../../libs/base/masking/src/maskers.ts';
import { ensureStateDir } from '../../libs/base/os/src/state/folder.ts';

function folderWith(files) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'og-masking-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content as string);
  }
  execFileSync('git', ['init', '--quiet'], { cwd: root });
  return root;
}

const maskerIn = (root, run = {}, options = {}) =>
  maskerOfRun({ dir: root, home: root, cwd: '.', envFiles: [], line: '', env: {}, ...run }, options);

test('env files are found in nested packages, by what names them and by what read them, and are remembered', () => {
  const outside = folderWith({ vars: 'A=value-0f-outside' });
  const files = {
    'apps/web/.env.development.local': 'A=value-0f-vite',
    'docker/db.env': 'A=value-0f-docker',
    'config/flag': 'A=value-0f-flag',
    'config/script vars': 'A=value-0f-script',
    'config/nx': 'a=value-0f-nx',
    'config/read.conf': '# Local\nA=value-0f-dotenv',
  };
  const root = folderWith({
    ...files,
    '.gitignore': 'config\n*.local',
    'package.json': JSON.stringify({ scripts: { test: 'dotenv -e "config/script vars" -- jest' } }),
    'config/notes.txt': 'Some notes\nA=value-0f-notes',
    '.env/bin/python': '',
  });
  // Opening a pipe would wait for a writer.
  execFileSync('mkfifo', [join(root, '.env.local')]);
  ensureStateDir(root);
  const stamps = { 'read config/read.conf': '', 'read config/notes.txt': '', [`read ${outside}/vars`]: '' };
  const run = { line: 'node --env-file=config/flag --test', envFiles: ['config/nx'], observed: { stamps } };
  const text = ['vite', 'docker', 'flag', 'script', 'nx', 'dotenv', 'outside', 'notes'].map((name) => `value-0f-${name}`).join();
  for (const masker of [maskerIn(root, run), maskerOf(root)]) expect(masker.text(text)).toBe(`${'***,'.repeat(7)}value-0f-notes`);
});
