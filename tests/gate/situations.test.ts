import { afterEach, beforeEach, expect, it } from 'vitest';
import { makeDemo } from './demo.ts';

let demo: ReturnType<typeof makeDemo>;
beforeEach(() => {
  demo = makeDemo();
});
afterEach(() => demo.remove());

it('the program that reads a heredoc decides', () => {
  expect(demo.judge("cat > RUNBOOK.md <<'EOF'\ngit clean -fd\nEOF")).toBeUndefined();
  expect(demo.judge("sh <<'EOF'\ngit clean -fd\nEOF")).toBe('Deletes work that git cannot restore: src/draft.ts (untracked).');
});

it('find is judged by what it matches', () => {
  expect(demo.judge("find coverage -name '*.tmp' -delete")).toBeUndefined();
  expect(demo.judge("find src -name '*.tmp' -delete")).toBeUndefined();
  demo.write('src/deep/notes.tmp');
  expect(demo.judge("find src -name '*.tmp' -delete")).toBe(
    'Deletes work that git cannot restore: src/deep/notes.tmp (untracked).',
  );
});

it('a forced push is judged by the current branch', () => {
  demo.on('feat/domain-model');
  expect(demo.judge('git push -f')).toBeUndefined();
  demo.on('main');
  expect(demo.judge('git push -f')).toBe('Force-pushes the protected branch main, replacing its history on the remote.');
});

it('a hard reset with nothing uncommitted loses nothing', () => {
  expect(demo.judge('git reset --hard HEAD')).toContain('src/index.ts (edited)');
  demo.git('add', '-A');
  demo.git('commit', '-qm', 'Save');
  expect(demo.judge('git reset --hard HEAD')).toBeUndefined();
});

it('a database reset is found behind a package runner', () => {
  expect(demo.judge('pnpm --filter db exec prisma migrate reset -f')).toBe('Wipes the database: every table and all its data.');
  expect(demo.judge('prisma migrate status')).toBeUndefined();
});

it('a deletion names the files that git cannot restore', () => {
  for (const name of ['kept', 'changed']) demo.write(`packages/legacy/${name}.ts`);
  demo.git('add', 'packages/legacy');
  demo.git('commit', '-qm', 'Add legacy');
  expect(demo.judge('rm -rf packages/legacy')).toBeUndefined();
  demo.write('packages/legacy/changed.ts', 'edited\n');
  demo.write('packages/legacy/new.ts');
  expect(demo.judge('rm -rf packages/legacy')).toBe(
    'Deletes work that git cannot restore: packages/legacy/changed.ts (edited), packages/legacy/new.ts (untracked).',
  );
});

it('cd is followed, and an unknown folder is asked about', () => {
  expect(demo.judge('cd packages/core && rm -rf dist')).toBeUndefined();
  expect(demo.judge('cd "$DIR" && rm -rf src')).toBe(
    'Deletes src in a folder that is unknown until the command runs ($DIR), so git may not be able to restore what goes.',
  );
});
