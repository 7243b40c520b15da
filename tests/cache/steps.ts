// What a person or an agent may do to a repository between two checks.
import { chmodSync, mkdirSync, renameSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';

export function stepsIn({ files, movable, script }) {
  const versions = Object.entries<unknown[]>(files).flatMap(([path, texts]) =>
    texts.length > 1 ? texts.map((_, version) => ({ path, version })) : [],
  );
  const edits = (type) => fc.constantFrom(...versions.map((each) => ({ type, ...each })));
  const plain = (...types) => fc.constantFrom(...types.map((type) => ({ type })));
  return fc.oneof(
    { weight: 8, arbitrary: edits('edit') },
    { weight: 2, arbitrary: edits('edit within a tick') },
    { weight: 2, arbitrary: fc.constantFrom(...movable.map((paths) => ({ type: 'rename', paths }))) },
    { weight: 1, arbitrary: fc.constantFrom(...movable.map(([path]) => ({ type: 'delete', path }))) },
    {
      weight: 6,
      arbitrary: plain('revert', 'commit', 'undo the commit', 'switch branch', 'stage', ...(script ? ['chmod'] : [])),
    },
  );
}

const STEPS = {
  edit: (repo, { path, version }, world) => repo.write({ [path]: world.files[path][version] }),
  'edit within a tick'(repo, step, world) {
    const full = join(repo.dir, step.path);
    const before = statSync(full, { throwIfNoEntry: false });
    STEPS.edit(repo, step, world);
    if (before && repo.has(step.path)) utimesSync(full, before.atimeMs / 1000, before.mtimeMs / 1000);
  },
  rename(repo, { paths }) {
    const [from, to] = (repo.has(paths[0]) ? paths : paths.toReversed()).map((path) => join(repo.dir, path));
    mkdirSync(dirname(to), { recursive: true });
    if (paths.some((path) => repo.has(path))) renameSync(from, to);
  },
  delete: (repo, { path }) => repo.write({ [path]: null }),
  chmod(repo, _, { script }) {
    chmodSync(join(repo.dir, script), statSync(join(repo.dir, script)).mode ^ 0o111);
  },
  stage: (repo) => repo.git('add', '-A'),
  commit: (repo) => repo.commit(),
  'undo the commit': (repo) => repo.git('rev-list', '--count', 'HEAD') === '1' || repo.git('reset', '--quiet', 'HEAD~'),
  revert(repo) {
    repo.git('reset', '--quiet', '--hard');
    repo.git('clean', '-fdq');
  },
  /** What was under way stays behind, and the other branch's last commit becomes the change again. */
  'switch branch'(repo) {
    repo.commit().git('switch', '--quiet', repo.git('branch', '--show-current') === 'main' ? 'other' : 'main');
    STEPS['undo the commit'](repo);
  },
};

export const take = (repo, step, world) => STEPS[step.type](repo, step, world);

/** Back to the first commit. What the guard has stored stays, as the more it holds, the more it can wrongly reuse. */
export function rewind(repo, world) {
  repo.git('switch', '--quiet', '--force', '-C', 'main', 'first');
  repo.git('branch', '--force', 'other', 'first');
  STEPS.revert(repo);
  for (const [path, [text]] of Object.entries<[string]>(world.files))
    if ((repo.has(path) ? repo.read(path) : null) !== text) repo.write({ [path]: text });
}
