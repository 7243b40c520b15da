// The whole loop in each kind of repository. What is special to a kind is in ../repositories.test.ts.
import { appendFileSync, chmodSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectGuarded, moveTo, submodule, upstream } from '../support/ordinary.ts';
import { Repo } from '../support/repo.ts';
import { manifest, nodeTest, SINGLE } from '../support/sources.ts';

const ADD = SINGLE['src/add.js'];
const adding = (specifier) => nodeTest(`import { add } from '${specifier}';`, { adds: 'assert.equal(add(2, 3), 5)' });
const NOTES = { 'notes/a.txt': 'a\n', 'other/b.js': 'export const b = 1;\n' };

function cloned(...flags) {
  const repo = Repo.of({ ...SINGLE, ...NOTES })
    .write({ 'notes/a.txt': 'b\n' })
    .commit();
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', '--quiet', ...flags, `file://${repo.dir}`, '../clone');
  return moveTo(repo, 'clone');
}

function configured(settings, files = {}) {
  const repo = new Repo().write({ '.gitignore': 'node_modules\n', ...SINGLE, ...files });
  repo.git('init', '--quiet', '--initial-branch=main');
  for (const [name, value] of Object.entries(settings)) repo.git('config', name, value);
  return repo.commit();
}

/** Leaves an operation under way, with or without a conflict that is resolved and not yet staged. */
function during(conflicts, ...command) {
  const repo = Repo.of({ ...SINGLE, 'NOTES.md': 'one\n' });
  repo.git('checkout', '--quiet', '-b', 'side');
  repo.write({ 'NOTES.md': 'side\n' }).commit().git('checkout', '--quiet', 'main');
  repo.write({ [conflicts ? 'NOTES.md' : 'OTHER.md']: 'main\n' }).commit();
  try {
    repo.git(...command);
  } catch {
    repo.write({ 'NOTES.md': 'both\n' });
  }
  return repo;
}

function withSubmodule() {
  const repo = Repo.of({ ...SINGLE, 'src/add.js': null, 'src/add.test.js': adding('../vendor/math/add.js') });
  submodule(repo, 'add', upstream(repo, 'math', { 'add.js': ADD, 'package.json': { type: 'module' } }), 'vendor/math');
  return repo.commit();
}

const crlf = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, typeof text === 'string' ? text.replaceAll('\n', '\r\n') : text]),
  );

const ROT13 = 'tr A-Za-z N-ZA-Mn-za-m';

const KINDS = {
  'a linked worktree': () => {
    const repo = Repo.of(SINGLE);
    repo.git('worktree', 'add', '--quiet', '../linked');
    return moveTo(repo, 'linked');
  },
  'a worktree of a bare repository': () => {
    const repo = cloned('--bare');
    repo.git('worktree', 'add', '--quiet', '../linked');
    return moveTo(repo, 'linked');
  },
  'a submodule that holds the source': () => [withSubmodule(), { source: 'vendor/math/add.js' }],
  'a submodule that git is told to ignore, seen from a linked worktree': () => {
    const repo = withSubmodule();
    repo.git('config', 'submodule.vendor/math.ignore', 'all');
    repo.git('worktree', 'add', '--quiet', '../linked');
    submodule(moveTo(repo, 'linked'), 'update', '--init');
    return [repo, { source: 'vendor/math/add.js' }];
  },
  'a submodule of a submodule': () => {
    const repo = Repo.of({ ...SINGLE, 'src/add.js': null, 'src/add.test.js': adding('../outer/inner/add.js') });
    const [inner, outer] = [upstream(repo, 'inner', { 'add.js': ADD }), upstream(repo, 'outer', { 'a.md': '' })];
    submodule(moveTo(repo, 'outer'), 'add', inner, 'inner');
    submodule(moveTo(repo.commit(), 'my repo'), 'add', outer, 'outer');
    submodule(repo, 'update', '--init', '--recursive');
    return [repo.commit(), { source: 'outer/inner/add.js' }];
  },
  'a submodule that is a package of the workspace': () => {
    const repo = Repo.of({ 'package.json': { name: 'mono', private: true, workspaces: ['packages/*'] } });
    submodule(repo, 'add', upstream(repo, 'single', SINGLE), 'packages/single');
    return [repo.commit().install(), { source: 'packages/single/src/add.js', test: 'packages/single/src/add.test.js' }];
  },
  'the inside of a submodule': () => {
    const repo = Repo.of({ 'README.md': '' });
    submodule(repo, 'add', upstream(repo, 'single', SINGLE), 'inner');
    return moveTo(repo.commit(), 'my repo/inner');
  },
  'an uninitialised submodule and a nested repository beside the source': () => {
    const repo = Repo.of(SINGLE);
    submodule(repo, 'add', upstream(repo, 'docs', NOTES), 'docs');
    submodule(repo.commit(), 'deinit', 'docs');
    upstream(repo, 'my repo/scratch', NOTES);
    return repo.write({ 'scratch/other/b.js': 'throw 1;\n' });
  },
  'a shallow clone': () => cloned('--depth=1'),
  'a clone without blobs': () => cloned('--filter=blob:none'),
  'a clone without trees': () => cloned('--filter=tree:0'),
  'a sparse checkout with a sparse index': () => {
    const repo = cloned();
    repo.git('sparse-checkout', 'set', '--sparse-index', 'src');
    return repo;
  },
  'a sparse and partial clone': () => {
    const repo = cloned('--filter=blob:none', '--sparse');
    repo.git('sparse-checkout', 'set', 'src');
    return repo;
  },
  'a detached HEAD': () => {
    const repo = Repo.of(SINGLE);
    repo.git('checkout', '--quiet', '--detach');
    return repo;
  },
  'a merge': () => during(false, 'merge', '--no-commit', 'side'),
  'a merge with a conflict': () => during(true, 'merge', 'side'),
  'a rebase': () => during(false, 'rebase', '--exec', 'false', 'side'),
  'a rebase with a conflict': () => during(true, 'rebase', 'side'),
  'a cherry-pick': () => during(false, 'cherry-pick', '--no-commit', 'side'),
  'a cherry-pick with a conflict': () => during(true, 'cherry-pick', 'side'),
  'CRLF in git': () => Repo.of(crlf(SINGLE)),
  'CRLF on disk alone': () =>
    configured(
      { 'core.autocrlf': 'true', 'core.safecrlf': 'true' },
      crlf({ ...SINGLE, '.gitignore': '', 'package.json': `${JSON.stringify(manifest('single'))}\n` }),
    ),
  'an eol attribute, and source marked as binary': () =>
    configured({}, { '.gitattributes': '*.test.js text eol=crlf\nadd.js binary\n' }),
  'a working-tree encoding': () => {
    const repo = configured(
      {},
      { '.gitattributes': 'add.js working-tree-encoding=ISO-8859-1\n', 'src/add.js': Buffer.from(`${ADD}// é\n`, 'latin1') },
    );
    const path = join(repo.dir, 'src/add.js');
    return [
      repo,
      { edit: (before, after) => writeFileSync(path, readFileSync(path, 'latin1').replace(before, after), 'latin1') },
    ];
  },
  'source that a filter scrambles': () =>
    configured(
      { 'filter.rot.clean': ROT13, 'filter.rot.smudge': ROT13, 'filter.rot.required': 'true' },
      { '.gitattributes': 'src/** filter=rot\n' },
    ),
  'no file modes, no links and no letter case': () => {
    const repo = configured(
      { 'core.fileMode': 'false', 'core.symlinks': 'false', 'core.ignoreCase': 'true' },
      {
        'package.json': manifest('single', { scripts: { pretest: './prepare.sh', test: 'node --test' } }),
        'prepare.sh': '#!/bin/sh\n',
      },
    );
    chmodSync(join(repo.dir, 'prepare.sh'), 0o755);
    return repo;
  },
  'settings and variables that change what git prints': () => {
    const repo = configured({
      'color.ui': 'always',
      'diff.noprefix': 'true',
      'diff.context': '9',
      'diff.interHunkContext': '9',
      'diff.external': 'false',
      'diff.renames': 'copies',
      'diff.relative': 'true',
      'diff.submodule': 'diff',
      'status.showUntrackedFiles': 'no',
      'status.short': 'true',
      'status.showStash': 'true',
      'log.showSignature': 'true',
      'log.date': 'relative',
      'log.decorate': 'full',
      'grep.patternType': 'fixed',
      'grep.lineNumber': 'true',
      'i18n.logOutputEncoding': 'UTF-16',
      'core.abbrev': '4',
      'core.pager': 'false',
    });
    repo.write({ 'src/shout.js': '' }).git('stash');
    Object.assign(repo.env, {
      GIT_DIFF_OPTS: '-u9',
      GIT_GLOB_PATHSPECS: '1',
      GIT_EXTERNAL_DIFF: 'false',
      GIT_TRACE: '1',
      GIT_NAMESPACE: 'n',
      LANG: 'de_DE.UTF-8',
    });
    return [repo, { cwd: 'src' }];
  },
  'a split index of version 4, with an untracked cache': () =>
    configured({ 'core.splitIndex': 'true', 'feature.manyFiles': 'true' }),
  'SHA-256 objects': () => {
    const repo = new Repo().write(SINGLE);
    repo.git('init', '--quiet', '--object-format=sha256');
    return repo.commit();
  },
  'a separate git folder, named by GIT_DIR too': () => {
    const repo = Repo.of(SINGLE);
    repo.git('init', '--quiet', '--separate-git-dir', '../git dir');
    Object.assign(repo.env, { GIT_DIR: join(repo.outside, 'git dir'), GIT_WORK_TREE: repo.dir });
    return repo;
  },
  'global excludes and attributes': () => {
    const repo = Repo.of(SINGLE).write({
      '../home/git/ignore': 'scratch.js\n',
      '../home/git/attributes': '*.js -diff\n',
      'scratch.js': 'not code(',
    });
    repo.env.XDG_CONFIG_HOME = join(repo.outside, 'home');
    return repo;
  },
  'links of every kind': () => {
    const repo = Repo.of({ ...SINGLE, 'src/add.test.js': adding('./folder/sum.js'), '../outside/x.js': '' });
    const links = {
      'src/sum.js': 'add.js',
      'src/folder': join(repo.dir, 'src'),
      out: '../outside',
      'gone.js': 'nowhere',
      'loop.js': 'loop.js',
      '.env': '.env',
    };
    repo.write({ 'package.json': manifest('single', { scripts: { test: 'node --test src/*.test.js' } }) });
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(repo.dir, path));
    return repo.commit();
  },
  'a repository reached through a link': () => {
    const repo = Repo.of(SINGLE);
    symlinkSync(repo.dir, join(repo.outside, 'shortcut'));
    return moveTo(repo, 'shortcut');
  },
  'binary files, and a name that is not UTF-8': () => {
    const repo = Repo.of({ ...SINGLE, 'src/data.bin': Buffer.from([0, 255, 1, 254]) });
    appendFileSync(Buffer.concat([Buffer.from(`${repo.dir}/caf`), Buffer.from([0xe9]), Buffer.from('.txt')]), 'a');
    return repo.commit().write({ 'src/data.bin': Buffer.from([255, 0, 0, 1]) });
  },
  ...Object.fromEntries(
    ['é é "a" \'b\'', '$HOME `x` [a]* {b,c} (d)!', '-a:b;c&d%20#e', 'two\nlines'].map((name) => [
      `a root named ${JSON.stringify(name)}`,
      () => {
        const repo = Repo.of(SINGLE);
        renameSync(repo.dir, join(repo.outside, name));
        return moveTo(repo, name);
      },
    ]),
  ),
};

test.for(Object.entries(KINDS))('%s', async ([, make]) => {
  expect.hasAssertions();
  await expectGuarded(...[make()].flat());
});
