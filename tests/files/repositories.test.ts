// What is special to each kind of repository. The whole loop in each is in long/repositories.test.ts.
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { copyTree, head, isUnread, Trees, worktreeSign } from '@oguard/git';
import { describe, expect, test } from 'vitest';
import { CLI, commitAll, git } from '../../tools/scratch.mjs';
import { Agent } from '../support/agent.ts';
import { moveTo, places, submodule, untouched, upstream } from '../support/ordinary.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { until } from '../support/repo.ts';
import { FAULT, HARMLESS, nodeTest, SINGLE, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

const SKIP = ['src/shout.test.js', 'test("shouts"', 'test.skip("shouts"'];
const adding = (specifier) => nodeTest(`import { add } from '${specifier}';`, { adds: 'assert.equal(add(2, 3), 5)' });

function changes(repo) {
  const trees = new Trees(repo.dir);
  const now = trees.list(trees.worktree()).id;
  return trees.changes(head(repo.dir).tree, now).map(({ status, path, line }) => `${status} ${path}:${line}`);
}

function baselineCopy(repo) {
  const [trees, dir] = [new Trees(repo.dir), join(repo.env.TMPDIR, crypto.randomUUID())];
  copyTree(trees, head(repo.dir).tree, dir);
  return (path) => (existsSync(join(dir, path)) ? readFileSync(join(dir, path), 'utf8') : undefined);
}

/** The findings that need no command to be run. */
async function seenAtOnce(repo, ...flags) {
  const verdict = await untouched(repo, () => repo.run('check', '--budget', '0', ...flags));
  return verdict.violations?.filter(({ message }) => !message.includes('in time')) ?? verdict;
}
const rulesAtOnce = async (...args) => places({ violations: await seenAtOnce(...args) });

describe('a submodule', () => {
  function withSubmodule() {
    const repo = SteadyRepo.of({ ...SINGLE, 'src/add.js': null, 'src/add.test.js': adding('../vendor/m é/src/add.js') });
    const origin = upstream(repo, 'math', { ...SINGLE, '.gitignore': '.env\n' });
    submodule(repo, 'add', origin, 'vendor/m é');
    return { repo: repo.commit(), origin, inner: join(repo.dir, 'vendor/m é') };
  }

  test('has its edits judged, from a hook inside it too, against a baseline that has its files', async () => {
    const { repo, inner } = withSubmodule();
    repo.git('config', 'submodule.vendor/m é.ignore', 'all');
    await new Agent(repo).start();
    const sign = worktreeSign(repo.edit('vendor/m é/src/add.js', 'a + b', 'a * b').dir);
    expect(worktreeSign(repo.edit('vendor/m é/src/add.js', 'a * b', 'a - b').dir)).not.toBe(sign);
    const reply = await untouched(repo, () => new Agent(repo, 'claude', 'one', { cwd: inner }).used('Edit'));
    expect(reply.model).toContain(' src/add.test.js:5');
    expect(existsSync(join(inner, '.oguard'))).toBe(false);

    const read = baselineCopy(repo.write({ 'vendor/m é/.env': 'A=1' }));
    expect([read('vendor/m é/src/add.js'), read('vendor/m é/.env')]).toEqual([SINGLE['src/add.js'], 'A=1']);
    repo.git('rm', '--quiet', '--force', 'vendor/m é');
    expect(baselineCopy(repo)('vendor/m é/src/add.js')).toBe(SINGLE['src/add.js']);
  });

  test("that moves is tested, and is blamed for its own commits but not for upstream's", async () => {
    const { repo, origin, inner } = withSubmodule();
    moveTo(repo, 'math')
      .edit(...SKIP)
      .edit(...HARMLESS)
      .commit();
    git(inner, 'pull', '--quiet');
    expect(await moveTo(repo, 'my repo').planned()).toContain('src/add.test.js');
    expect(await rulesAtOnce(repo)).toEqual([]);

    commitAll(repo.edit('vendor/m é/src/add.test.js', 'test("adds"', 'test.skip("adds"') && inner);
    expect(await seenAtOnce(repo)).toContainEqual(
      expect.objectContaining({
        rule_id: 'test.weakened',
        file: 'vendor/m é/src/add.test.js',
        reproduce: expect.stringContaining(' check '),
      }),
    );

    submodule(repo, 'deinit', '--force', 'vendor/m é');
    expect(changes(repo)).toEqual([]);
    repo.git('update-index', '--cacheinfo', `160000,${git(origin, 'rev-parse', 'HEAD')},vendor/m é`);
    expect(await seenAtOnce(repo)).toMatchObject([
      { rule_id: 'check.unknown', next_action: expect.stringContaining('git submodule update') },
    ]);
  });
});

test('edits in a nested repository are unknown if something imports from it, and else are not ours', async () => {
  const repo = SteadyRepo.of({ ...SINGLE, 'src/add.test.js': adding('../nested/src/add.js') });
  for (const name of ['nested', 'unused']) upstream(repo, `my repo/${name}`, SINGLE);
  expect(await rulesAtOnce(repo.edit('unused/src/add.js', '+', '-'))).toEqual([]);
  expect(await rulesAtOnce(repo.edit('nested/src/add.js', '+', '-'))).toEqual(['check.unknown src/add.test.js:3']);
});

test('during a session, so are commits in one, and edits behind a link out of the repository', async () => {
  const repo = SteadyRepo.of({
    ...SINGLE,
    'src/add.test.js': adding('../nested/src/add.js'),
    'src/b.test.js': adding('../linked/src/add.js'),
  });
  symlinkSync(upstream(repo, 'beside', SINGLE), join(repo.dir, 'linked'));
  repo.commit();
  const nested = upstream(repo, 'my repo/nested', SINGLE);
  await repo.run('start', '--goal', 'Look around');
  expect(await rulesAtOnce(repo)).toEqual([]);
  expect(await rulesAtOnce(repo.edit('linked/src/add.js', '+', '-'))).toEqual(['check.unknown src/b.test.js:3']);
  // A reflog keeps whole seconds.
  const second = Math.ceil(Date.now() / 1000) * 1000;
  await until(() => Date.now() > second);
  repo.edit('nested/src/add.js', '+', '-');
  commitAll(nested);
  expect(await rulesAtOnce(repo)).toEqual(['check.unknown src/add.test.js:3', 'check.unknown src/b.test.js:3']);
});

test('a sparse checkout names what it leaves out, and a partial clone is never made to fetch', async () => {
  const repo = SteadyRepo.of(WORKSPACE).edit(TAX, '0.25', '0.250').commit();
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', '--quiet', '--filter=blob:none', `file://${repo.dir}`, '../clone');
  moveTo(repo, 'clone');
  const { error } = await untouched(repo, () => repo.run('plan', '--base', 'HEAD~'));
  expect(error).toMatchObject({ code: 'objects-missing', next_action: expect.stringContaining('git diff --stat') });
  repo.git('diff', '--stat', 'HEAD~');

  repo.git('sparse-checkout', 'set', '--sparse-index', 'packages/core');
  const unknowns = await seenAtOnce(repo.install(), '--base', 'HEAD~');
  expect(unknowns).toMatchObject([
    { file: 'packages/api/src/index.js', next_action: expect.stringContaining('add -- packages/api') },
  ]);
  expect((await repo.sh(unknowns[0].next_action.split(': ')[1])).exit).toBe(0);
  expect(await repo.install().edit(TAX, '0.250', '0.2').planned()).toEqual([TESTS.gross, TESTS.tax]);
});

test('a sparse clone says that it never fetched what may use the change', async () => {
  const repo = SteadyRepo.of(WORKSPACE);
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', '--quiet', '--filter=blob:none', '--sparse', `file://${repo.dir}`, '../clone');
  moveTo(repo, 'clone').git('sparse-checkout', 'set', 'packages/core');
  repo.edit(TAX, '0.25', '0.2');
  const { impact } = await untouched(repo, () => repo.run('plan'));
  expect(impact).toMatchObject({ confidence: 'low', uncertainty: [expect.stringContaining('never fetched 5 source files')] });
});

test('a merge under way is tested whole, and is blamed only for what it does itself', async () => {
  const repo = SteadyRepo.of({ ...SINGLE, 'NOTES.txt': 'one\n' });
  repo.git('clone', '--quiet', '.', '../theirs');
  moveTo(repo, 'theirs')
    .edit(...SKIP)
    .edit(...HARMLESS)
    .write({ 'NOTES.txt': 'theirs\n' })
    .commit();
  moveTo(repo, 'my repo').write({ 'NOTES.txt': 'ours\n' }).commit();
  expect(() => repo.git('pull', '--no-rebase', '../theirs', 'main')).toThrow('Command failed');
  expect(await rulesAtOnce(repo)).toEqual(['check.unknown NOTES.txt:1']);

  repo.write({ 'NOTES.txt': 'both\n' }).edit('src/add.test.js', 'test("adds"', 'test.skip("adds"');
  const weakened = async (...flags) => (await rulesAtOnce(repo, ...flags)).filter((place) => place.startsWith('test.weakened'));
  const own = ['test.weakened src/add.test.js:4'];
  expect([await weakened(), await weakened('--base', 'MERGE_HEAD')]).toEqual([own, own]);
  await repo.run('start', '--goal', 'Merge');
  expect(await weakened()).toEqual(own);
});

test('a session stays with its branch through a rebase', async () => {
  const repo = SteadyRepo.of(SINGLE);
  repo.git('checkout', '--quiet', '-b', 'topic');
  const { session } = await repo
    .edit(...HARMLESS)
    .commit()
    .run('start', '--goal', 'Add');
  expect(() => repo.git('rebase', '--force-rebase', '--exec', 'false', 'main')).toThrow('Command failed');
  repo.git('commit', '--quiet', '--amend', '-m', 'reworded');
  expect(await repo.run('status')).toMatchObject({ session });
});

test('git hooks in a linked worktree judge what is being committed or pushed', async () => {
  const repo = SteadyRepo.of(SINGLE);
  repo.git('worktree', 'add', '--quiet', '../linked');
  for (const [hook, flags] of [
    ['pre-commit', '--staged'],
    ['pre-push', '--base main'],
  ])
    writeFileSync(join(repo.dir, '.git/hooks', hook), `#!/bin/sh\nexec node ${CLI} check --budget 200 ${flags}\n`, {
      mode: 0o755,
    });
  moveTo(repo, 'linked')
    .edit(...FAULT)
    .write({ 'README.md': 'Read me\n' })
    .git('add', 'README.md');
  const viaGit = (words) => repo.sh(`git -c user.name=t -c user.email=t@example.invalid ${words} 2>&1`);
  const blocked = { exit: 1, stdout: expect.stringContaining('"file":"src/add.test.js","line":5') };
  expect(await viaGit('commit -am all')).toMatchObject(blocked);
  repo.git('add', '--all');
  expect((await viaGit('commit -m prose README.md')).exit).toBe(0);
  repo.git('commit', '--quiet', '--no-verify', '-m', 'fault');
  expect(await viaGit('push . HEAD:refs/heads/published')).toMatchObject(blocked);
});

test('lines are found in source that git filters, takes for binary or gives other line endings', () => {
  const rot13 = 'tr A-Za-z N-ZA-Mn-za-m';
  const paths = ['binary.js', 'ending.js', 'filtered.js'];
  const repo = SteadyRepo.of({ '.gitattributes': 'binary.js binary\nfiltered.js filter=rot\n' });
  for (const way of ['clean', 'smudge'])
    repo.git('config', `filter.rot.${way}`, way === 'clean' ? `${rot13} | tr '\\n' '~'` : `tr '~' '\\n' | ${rot13}`);
  repo.write(Object.fromEntries(paths.map((path) => [path, SINGLE['src/add.js']]))).commit();
  for (const path of paths) repo.edit(path, 'a + b', 'a - b');
  repo.write({ 'ending.js': repo.read('ending.js').replaceAll('\n', '\r\n') });
  expect(changes(repo)).toEqual(paths.map((path) => `modified ${path}:2`));
  const trees = new Trees(repo.dir);
  expect([trees.read(trees.worktree(), 'filtered.js'), baselineCopy(repo)('filtered.js')]).toEqual([
    repo.read('filtered.js'),
    SINGLE['src/add.js'],
  ]);
});

test("the baseline copy has the working tree's line endings, and links that lead to its own files", () => {
  const repo = SteadyRepo.of({ 'same.sh': 'a\n', 'edited.sh': 'a\n', '../outside.txt': 'out' });
  repo.git('config', 'core.autocrlf', 'true');
  symlinkSync(join(repo.dir, 'edited.sh'), join(repo.dir, 'absolute'));
  symlinkSync('../outside.txt', join(repo.dir, 'out'));
  const read = baselineCopy(repo.commit().write({ 'edited.sh': 'b\n' }));
  expect(['same.sh', 'edited.sh', 'absolute', 'out'].map(read)).toEqual(['a\n', 'a\n', 'a\n', 'out']);
});

test('a link is followed to the tests behind it, also when it is turned elsewhere', async () => {
  const repo = SteadyRepo.of({ ...WORKSPACE, 'packages/core/rates.csv': '25' });
  const link = (target, path) => (rmSync(join(repo.dir, path), { force: true }), symlinkSync(target, join(repo.dir, path)));
  link('../core/rates.csv', 'packages/web/rates.csv');
  link('tax.js', 'packages/core/src/current.js');
  repo.edit('packages/core/src/index.js', 'tax.js', 'current.js').commit();
  expect(await repo.write({ 'packages/core/rates.csv': '20' }).planned()).toContain(TESTS.title);
  expect(await repo.commit().edit(TAX, '0.25', '0.2').planned()).toContain(TESTS.gross);

  repo.commit();
  link('round.js', 'packages/core/src/current.js');
  expect(await repo.planned('final')).toContain(TESTS.gross);
  expect(await repo.commit().append('packages/core/src/round.js', 'console.assert(true);\n').planned()).toContain(TESTS.gross);
});

test('no edit hides behind its name, its mode or a link', () => {
  const repo = SteadyRepo.of({ 'add.js': '', 'run.sh': '', 'old/a.js': 'a' });
  repo.git('config', 'core.ignoreCase', 'true');
  const latin1 = Buffer.concat([Buffer.from(`${repo.dir}/caf`), Buffer.from([0xe9])]);
  writeFileSync(latin1, 'b');
  chmodSync(join(repo.dir, 'run.sh'), 0o755);
  symlinkSync('.', join(repo.write({ old: null, 'Add.js': 'c', '-\n.js': 'd' }).dir, 'old'));
  expect(changes(repo)).toEqual([
    'added -\n.js:1',
    'added Add.js:1',
    'added caf\uFFFD:1',
    'added old:1',
    'deleted old/a.js:1',
    'modified run.sh:1',
  ]);
  const trees = new Trees(repo.dir);
  const blobOf = (tree) => trees.list(tree).files.get('run.sh');
  expect(blobOf(trees.worktree())).not.toBe(blobOf(head(repo.dir).tree));
});

test('an edit is seen though it keeps the size and the old time, within the second of the last', async () => {
  const repo = SteadyRepo.of({ 'f.txt': '' });
  const writeOld = (text) => utimesSync(join(repo.write({ 'f.txt': text }).dir, 'f.txt'), 1000, 1000);
  // A busy machine may need several tries to stay within one second.
  await until(() => {
    writeOld('a');
    repo.commit();
    writeOld('b');
    return repo.git('status', '--porcelain') === '';
  });
  expect(changes(repo)).toEqual(['modified f.txt:1']);
  expect(new Trees(repo.dir).hidesEdits).toBe(true);
});

test('a huge file is neither stored nor read, and a touch is no edit of it', () => {
  const repo = SteadyRepo.of({ 'tracked.bin': Buffer.alloc(33 << 20) });
  utimesSync(join(repo.dir, 'tracked.bin'), 1, 1);
  truncateSync(join(repo.write({ 'dump.sql': '' }).dir, 'dump.sql'), 1 << 30);
  expect(changes(repo)).toEqual(['added dump.sql:1']);
  const trees = new Trees(repo.dir);
  const before = trees.worktree();
  expect(['dump.sql', 'tracked.bin'].map((path) => isUnread(trees.read(before, path)))).toEqual([true, true]);
  truncateSync(join(repo.dir, 'dump.sql'), 1 << 29);
  expect(trees.changes(before, trees.worktree())).toMatchObject([{ path: 'dump.sql', status: 'modified' }]);
  const stored = readdirSync(join(repo.dir, '.oguard/state/objects'), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(Math.max(...stored.map((entry) => readFileSync(join(entry.parentPath, entry.name)).length))).toBeLessThan(1000);
});
