// What must hold in every kind of repository.
import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect } from 'vitest';
import { commitAll, git } from '../../tools/scratch.mjs';
import { Agent } from './agent.ts';
import { rules } from './repo.ts';
import { nodeTest } from './sources.ts';

const OURS = /^(\.oguard|\.nx|node_modules|tmp|launches)$/;

/** Every file around a repository with its content: the tree, the index, the stash and the rest of `.git`. */
export function filesAround(repo, folder = repo.outside) {
  return readdirSync(folder)
    .filter((name) => !OURS.test(name))
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory()) return [path, ...filesAround(repo, path)];
      if (!stats?.isFile() || stats.size > 1 << 20)
        return `${path} ${stats?.isSymbolicLink() ? readlinkSync(path) : stats?.mtimeMs}`;
      return `${path} ${stats.mode} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`;
    });
}

/** Runs the guard, which must change nothing. */
export async function untouched(repo, act) {
  const before = filesAround(repo);
  const result = await act();
  expect(filesAround(repo)).toEqual(before);
  return result;
}

/** Makes another folder the one that the repository's helpers work in. */
export function moveTo(repo, path) {
  repo.dir = join(repo.outside, path);
  return repo;
}

/** Commits files to a repository beside this one, and returns its path. */
export function upstream(repo, name, files) {
  const own = repo.dir;
  const { dir } = moveTo(repo, name).write(files);
  repo.dir = own;
  git(dir, 'init', '--quiet', '--initial-branch=main');
  commitAll(dir);
  return dir;
}

export const submodule = (repo, ...args) => repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', ...args);

export const places = (verdict) => verdict.violations?.map(({ rule_id, file, line }) => `${rule_id} ${file}:${line}`) ?? verdict;

/**
 * The guard blocks a fault where it shows, passes a harmless edit, works from a hook and proves a bugfix. `source` has
 * `add` as `a + b`, and `test` fails at `line` without it.
 */
export async function expectGuarded(
  repo,
  { source = 'src/add.js', test = 'src/add.test.js', line = 5, cwd = '.', ...given } = {},
) {
  const { edit = (before, after) => repo.edit(source, before, after), regression = nodeRegression(source, test) } = given;
  const final = () => untouched(repo, () => repo.final({ cwd }));
  const agent = new Agent(repo, 'claude', 'one', { cwd: join(repo.dir, cwd) });
  await untouched(repo, async () => [await agent.start(), await agent.prompt()]);

  edit('a + b', 'b + a');
  const harmless = await final();
  expect([places(harmless), harmless.status, harmless.checks_run > 0]).toEqual([[], 'pass', true]);

  edit('b + a', 'a - b');
  expect((await untouched(repo, () => agent.used('Edit'))).model).toContain('test.failed');
  const faulty = await final();
  expect(places(faulty)).toEqual([`test.failed ${test}:${line}`]);
  expect(faulty.violations[0].evidence).not.toMatch(/baseline could not/i);
  const reproduce = () => repo.sh(faulty.violations[0].reproduce);
  expect((await reproduce()).exit).toBe(1);
  edit('a - b', 'a + b');
  expect(await reproduce()).toMatchObject({ exit: 0, stdout: expect.stringMatching(/pass 1|^$|1 passed/) });

  await untouched(repo, () => repo.run('start', '--kind', 'bugfix', '--goal', 'Mend it', '--baseline', 'worktree', { cwd }));
  edit('a + b', 'Number(a) + Number(b)');
  repo.write(regression);
  const fixed = await final();
  expect([rules(fixed), fixed.reproduction.evidence]).toEqual([
    [],
    expect.stringContaining('fails on the baseline and passes now'),
  ]);
}

function nodeRegression(source, test) {
  const specifier = `./${relative(dirname(test), source).split('/').map(encodeURIComponent).join('/')}`;
  return {
    [join(dirname(test), 'bug.test.js')]: nodeTest(`import { add } from ${JSON.stringify(specifier)};`, {
      'adds text': "assert.equal(add('1', '2'), 3)",
    }),
  };
}
