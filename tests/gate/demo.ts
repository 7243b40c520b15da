// The repository that the labelled commands assume, in a scratch folder.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { judgeCommand } from '../../libs/agents/gate/src/judge.ts';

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
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'oguard-shell-')));
  const root = join(top, 'workspace/demo');
  const home = join(top, 'home/dev');
  const write = (path: string, text = 'text\n') => {
    const file = path.startsWith('~/') ? join(home, path.slice(2)) : join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  };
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
    root,
    home,
    write,
    git,
    /** Stays on the same commit, and keeps the edits. */
    on: (branch: string) => git('checkout', '-qB', branch),
    /** The reason to ask, if there is one. */
    judge: (command: string, protectedBranches = ['main']) =>
      judgeCommand(command.replaceAll('/workspace/demo', root).replaceAll('/home/dev', home), {
        cwd: root,
        home,
        root,
        protectedBranches: () => protectedBranches,
      })?.reason,
    remove: () => rmSync(top, { recursive: true }),
  };
}
