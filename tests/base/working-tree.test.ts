// A look at a small working tree is remembered, so each kind of change must be seen to end that.
import { chmodSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { committedText, currentBranch, head, Trees } from '@oguard/git';
import { expect, test, vi } from 'vitest';
import { remember } from '../../libs/base/git/src/answers.ts';
import { Repo } from '../support/repo.ts';

/** Longer than a file counts as too new to be remembered. */
const settle = () => sleep(30);

function filesOf(repo) {
  const trees = new Trees(repo.dir);
  return trees.list(trees.worktree()).files;
}

function withoutGit(work) {
  vi.stubEnv('PATH', '/nowhere');
  try {
    return work();
  } finally {
    vi.unstubAllEnvs();
  }
}

test('an unchanged tree is known without git, and every kind of change is seen', async () => {
  const repo = Repo.of({ 'a.js': 'one', 'src/b.js': 'one', 'dist/old.js': '', 'dist/other.js': '' });
  repo.write({ '../ignored': 'notes.txt\n', 'notes.txt': 'x', 'draft.txt': 'x', '.git/info/exclude': 'draft.txt\n' });
  repo.git('config', 'core.excludesFile', join(repo.outside, 'ignored'));
  const keepingSizeAndTime = () => {
    const { atime, mtime } = statSync(join(repo.dir, 'src/b.js'));
    repo.write({ 'src/b.js': 'two' });
    utimesSync(join(repo.dir, 'src/b.js'), atime, mtime);
  };
  const steps = [
    ['a.js', () => repo.write({ 'a.js': 'two' })],
    ['a.js', () => chmodSync(join(repo.dir, 'a.js'), 0o755)],
    ['src/new/c.js', () => repo.write({ 'src/new/c.js': 'one' })],
    ['src/new/c.js', () => repo.write({ 'src/new/c.js': null })],
    ['link', () => symlinkSync('a.js', join(repo.dir, 'link'))],
    ['notes.txt', () => repo.write({ '../ignored': '' })],
    ['draft.txt', () => repo.write({ '.git/info/exclude': '' })],
    ['dist/old.js', () => repo.git('add', '--force', 'dist/old.js')],
    ['src/b.js', keepingSizeAndTime],
  ];
  filesOf(repo);
  for (const [path, change] of steps) {
    await settle();
    const before = filesOf(repo);
    expect(withoutGit(() => filesOf(repo))).toEqual(before);
    change();
    await settle();
    expect([path, filesOf(repo).get(path)]).not.toEqual([path, before.get(path)]);
  }
});

test("answers of one kind never push out another kind's", async () => {
  const repo = Repo.of({ 'a.js': 'one' });
  filesOf(repo);
  await settle();
  const before = filesOf(repo);
  for (let asked = 0; asked < 200; asked++) remember(repo.dir, ['text', String(asked)], '');
  expect(withoutGit(() => filesOf(repo))).toEqual(before);
});

test('a file is seen once it is no longer ignored, however the settings name the list', async () => {
  const repo = Repo.of({ 'a.js': 'one' }).write({ 'b.js': 'one', '../on-main': '[core]\nexcludesFile = ../list\n' });
  const expectSeenAfter = async (list, change = () => repo.write({ [list]: '' })) => {
    repo.write({ [list]: 'b.js\n' });
    filesOf(repo);
    await settle();
    const before = filesOf(repo).has('b.js');
    change();
    await settle();
    expect([before, filesOf(repo).has('b.js')]).toEqual([false, true]);
  };
  repo.git('config', 'includeIf.onbranch:main.path', join(repo.outside, 'on-main'));
  await expectSeenAfter('../list', () => repo.git('symbolic-ref', 'HEAD', 'refs/heads/other'));
  repo.git('config', 'core.excludesFile', '../list #2');
  await expectSeenAfter('../list #2');
  repo.git('config', '--unset', 'core.excludesFile');
  vi.stubEnv('GIT_CONFIG_PARAMETERS', "'core.excludesFile=../given'");
  await expectSeenAfter('../given');
  vi.unstubAllEnvs();
});

test('an edit is seen in a tracked file among the packages, and in a submodule', async () => {
  const packaged = Repo.of({ 'node_modules/kept/index.js': 'one', '.gitignore': '' });
  const outer = Repo.of({ 'a.js': 'one' });
  outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', Repo.of({ 'b.js': 'one' }).dir, 'inner');
  for (const [repo, path] of [
    [packaged, 'node_modules/kept/index.js'],
    [outer, 'inner/b.js'],
  ]) {
    filesOf(repo);
    await settle();
    const before = filesOf(repo).get(path);
    repo.write({ [path]: 'edited' });
    await settle();
    expect([path, filesOf(repo).get(path)]).not.toEqual([path, before]);
  }
});

test('a large tree that is derived from another holds what its own listing does', () => {
  const repo = Repo.of({ 'a.js': 'one', 'z.js': 'one' });
  const trees = new Trees(repo.dir);
  const blob = repo.git('rev-parse', 'HEAD:a.js');
  const treeWith = (last) => {
    const lines = Array.from({ length: 2100 }, (_, index) => `100644 blob ${blob}\t${index}.js\n`);
    return trees.objects.run(['mktree'], { input: `${lines.join('')}${last}\tz.js\n` }).trim();
  };
  const [first, second] = [treeWith(`100644 blob ${blob}`), treeWith(`100755 blob ${trees.objects.write('two')}`)];
  trees.list(first);
  const [derived, listed] = [trees, new Trees(repo.dir)].map((each) => each.list(second).files);
  const seen = [];
  derived.forEach((content, path) => seen.push([path, content]));
  expect([[...derived], seen, [...derived.values()], derived.get('z.js')]).toEqual([
    [...listed],
    [...listed],
    [...listed.values()],
    listed.get('z.js'),
  ]);
  expect(derived.get('z.js')).not.toBe(trees.list(first).files.get('z.js'));
});

test('HEAD is known without git, and follows commits, packed refs and replacements', async () => {
  const repo = Repo.of({ 'a.js': 'one' });
  filesOf(repo);
  const read = () => [head(repo.dir).commit, head(repo.dir).tree, currentBranch(repo.dir), committedText(repo.dir, 'b.js')];
  const expectHead = (branch, text) =>
    expect(read()).toEqual([...repo.git('rev-parse', 'HEAD', 'HEAD^{tree}').split('\n'), branch, text]);
  expectHead('main', undefined);
  expect(withoutGit(() => [head(repo.dir).commit, currentBranch(repo.dir)])).toEqual([repo.git('rev-parse', 'HEAD'), 'main']);
  repo.write({ 'b.js': 'two' }).commit();
  expectHead('main', 'two');
  repo.git('pack-refs', '--all');
  expectHead('main', 'two');
  repo.git('checkout', '--quiet', '--detach');
  await settle();
  expectHead(null, 'two');
  repo.git('replace', 'HEAD', 'HEAD~');
  await settle();
  expectHead(null, undefined);
  repo.git('config', 'core.useReplaceRefs', 'false');
  expectHead(null, 'two');
});
