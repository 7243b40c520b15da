import { readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { judgeCommand } from '../../libs/agents/gate/src/judge.ts';
import { makeDemo } from './demo.ts';

let demo: ReturnType<typeof makeDemo>;
beforeEach(() => {
  demo = makeDemo();
});
afterEach(() => demo.remove());

function commitAll() {
  demo.git('add', '-A');
  demo.git('commit', '-qm', 'Save');
}

it('asks about commits that only one branch holds', () => {
  demo.on('feature/solo');
  commitAll();
  const reason = 'Drops 1 commit of feature/solo that no remote or other branch holds.';
  expect(demo.judge('git reset --hard HEAD~1')).toBe(reason);
  expect(demo.judge('git checkout main && git branch -D feature/solo')).toBe(reason);
  expect(demo.judge('git checkout -B feature/solo origin/main')).toBe(reason);
  expect(demo.judge('git push origin main && git branch -D feature/solo')).toBe(reason);
  expect(demo.judge('git branch backup && git reset --hard HEAD~1')).toBeUndefined();
  demo.git('update-ref', 'refs/remotes/origin/feature/solo', 'HEAD');
  expect(demo.judge('git reset --hard HEAD~1')).toBeUndefined();
  expect(demo.judge('git branch -D feature/solo')).toBeUndefined();
});

it('asks about a commit that is made and then reset away', () => {
  expect(demo.judge('git commit -am wip && git reset --hard origin/main')).toContain('has just made');
});

it('lets a stash go once it has been applied', () => {
  demo.git('stash');
  expect(demo.judge('git stash drop')).toContain('src/index.ts');
  expect(demo.judge('git stash apply && git stash drop')).toBeUndefined();
  demo.git('stash', 'apply');
  expect(demo.judge('git stash drop')).toBeUndefined();
});

it('knows that restoring from the index keeps staged work', () => {
  demo.git('add', 'src');
  expect(demo.judge('git restore src')).toBeUndefined();
  expect(demo.judge('git checkout HEAD src')).toContain('src/draft.ts');
});

it('uses the configured branches, or else the usual ones and the default of the remote', () => {
  demo.git('update-ref', 'refs/remotes/origin/live', 'HEAD');
  demo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/live');
  const asked = (globs: string[]) =>
    ['master', 'release/1.2', 'live', 'stable/a', 'fix'].filter((branch) => demo.judge(`git push -f origin ${branch}`, globs));
  expect(asked([])).toEqual(['master', 'release/1.2', 'live']);
  expect(asked(['stable/*'])).toEqual(['stable/a']);
});

it('follows a push to the upstream branch when git would', () => {
  demo.on('feature/coupon');
  demo.git('remote', 'add', 'origin', join(demo.home, 'remote.git'));
  demo.git('branch', '--set-upstream-to', 'origin/main');
  expect(demo.judge('git push -f')).toBeUndefined();
  demo.git('config', 'push.default', 'upstream');
  expect(demo.judge('git push -f')).toContain('protected branch main');
});

it('tells a link from what it points to', () => {
  symlinkSync(join(demo.root, 'src'), join(demo.root, 'dist/link'));
  expect(demo.judge('rm -rf dist/link')).toBeUndefined();
  expect(demo.judge('rm -rf dist/link/')).toContain('src/draft.ts');
  expect(demo.judge('rm dist/link/*')).toContain('src/index.ts');
  symlinkSync(join(demo.home, '.bashrc'), join(demo.root, 'dist/rc'));
  expect(demo.judge('ln -sf ../README.md dist/rc')).toBeUndefined();
  expect(demo.judge('cp README.md dist/rc')).toContain('~/.bashrc');
});

it('guards ignored files that no build brings back', () => {
  demo.write('.git/info/exclude', '.env\n');
  demo.write('.env.example');
  expect(demo.judge('cp .env.example .env')).toBeUndefined();
  demo.write('.env');
  for (const command of ['rm .env', 'git clean -fdX', 'cp .env.example .env'])
    expect(demo.judge(command)).toContain('.env (ignored)');
});

it('sees work in a linked worktree under an ignored folder', () => {
  demo.write('.git/info/exclude', '.wt\n');
  demo.git('worktree', 'add', '-q', '.wt/a', 'feature/coupon');
  expect(demo.judge('git worktree remove --force .wt/a')).toBeUndefined();
  demo.write('.wt/a/new.ts');
  for (const command of ['git worktree remove --force .wt/a', 'rm -rf .wt', 'git -C .wt/a clean -f'])
    expect(demo.judge(command)).toContain('.wt/a/new.ts');
});

it('judges a script by its text, not by its name', () => {
  const scripts = {
    tidy: 'npm run inner',
    inner: 'rm -rf src',
    'db:reset': 'echo no',
    loop: 'npm run loop',
    wipe: 'rm -rf',
    preship: 'git clean -f',
    ship: 'true',
  };
  demo.write('packages/api/package.json', JSON.stringify({ name: '@demo/api', scripts }));
  for (const command of [
    'pnpm --filter api tidy',
    'npm run tidy -w packages/api',
    'yarn workspace @demo/api tidy',
    'npm --prefix packages/api run wipe -- src',
    'pnpm -r run tidy',
  ])
    expect(demo.judge(command)).toContain('packages/api/src/index.ts');
  for (const command of [
    'cd packages/api && npm run db:reset',
    'pnpm -C packages/api loop',
    'pnpm --filter core tidy',
    'pnpm -C packages/api ship',
  ])
    expect(demo.judge(command)).toBeUndefined();
});

it('reads the SQL file that a client is given', () => {
  demo.write('down.sql', '-- undo\nDROP TABLE orders;\n');
  for (const command of ['psql -f down.sql', 'mysql shop < down.sql', 'cat down.sql | sqlite3 app.db'])
    expect(demo.judge(command)).toBe('Drops a table (orders), with all its rows.');
});

it('asks when git cannot answer', () => {
  demo.write('.git/index', 'broken');
  expect(demo.judge('rm -rf docs')).toContain('git could not say');
  expect(demo.judge('git reset --hard')).toContain('git could not say');
});

it('works outside any repository', () => {
  const place = { cwd: join(demo.home, 'projects'), home: demo.home, root: undefined, protectedBranches: () => [] };
  expect(judgeCommand('rm -rf node_modules dist', place)).toBeUndefined();
  expect(judgeCommand('rm a.txt', place)?.reason).toContain('~/projects/a.txt');
});

it('leaves the index as it was', () => {
  utimesSync(join(demo.root, 'README.md'), 1, 1);
  const before = readFileSync(join(demo.root, '.git/index'));
  expect(demo.judge('git diff --name-only | xargs rm')).toContain('src/index.ts');
  expect(readFileSync(join(demo.root, '.git/index'))).toEqual(before);
});

it('asks before Sequelize replaces a folder of unsaved work, named by a flag or by .sequelizerc', () => {
  expect(demo.judge('npx sequelize-cli init:models --force --models-path src')).toContain('src/draft.ts');
  expect(demo.judge('npx sequelize-cli init:models --models-path src')).toBeUndefined();
  demo.write('db/models/user.js', 'draft');
  demo.write('.sequelizerc', "module.exports = { config: path.resolve('db', 'config.js'), 'models-path': 'db/models' };");
  expect(demo.judge('npx sequelize-cli init --force')).toContain('db/models');
});
