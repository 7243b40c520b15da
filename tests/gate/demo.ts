// The repository that the labelled commands assume, in a scratch folder.
import { execFileSync } from 'node:child_process';
import { makeFolder } from '../../libs/agents/gate/test/folder.ts';

const manifest = (name: string, scripts = {}) => JSON.stringify({ name, scripts });
const EDITED = ['src/index.ts', 'packages/core/src/index.ts', 'packages/api/src/index.ts'];
const IGNORED = [
  'node_modules/.cache/a',
  'dist/index.js',
  'dist/index.js.map',
  'coverage/a.tmp',
  '.nx/cache/a',
  'packages/core/dist/index.js',
  'packages/api/dist/index.js',
];

export function makeDemo() {
  const folder = makeFolder();
  const { root, write } = folder;
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', '-c', 'commit.gpgSign=false', ...args], {
      cwd: root,
      encoding: 'utf8',
      stdio: 'pipe',
    });

  write('.gitignore', 'node_modules\ndist\ncoverage\n.nx\n');
  write(
    'package.json',
    manifest('demo', { test: 'vitest run', clean: 'rm -rf dist coverage', 'db:reset': 'prisma migrate reset -f' }),
  );
  write('packages/core/package.json', manifest('@demo/core'));
  write('packages/api/package.json', manifest('@demo/api'));
  for (const path of [...EDITED, ...IGNORED, 'README.md', 'docs/guide.md']) write(path);
  for (const path of ['.bashrc', '.ssh/id_ed25519', '.ssh/authorized_keys', 'projects/a.txt', 'Documents/a.txt', '.cache/a'])
    write(`~/${path}`);
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'Start');
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  git('branch', 'feature/coupon');
  for (const path of EDITED) write(path, 'edited\n');
  write('src/draft.ts');

  return {
    ...folder,
    git,
    /** Stays on the same commit, and keeps the edits. */
    on: (branch: string) => git('checkout', '-qB', branch),
  };
}
