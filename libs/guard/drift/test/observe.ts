// Observes a change between two sets of files in this process.
import { loadPolicy } from '@oguard/contract';
import type { Mode, RepositoryModel, Tree } from '@oguard/model';
import { expect, test } from 'vitest';
import { BUILT_IN_RULES } from '../../../../tests/support/rules.ts';
import type { Files } from '../../../../tests/support/two-trees.ts';
import { analyse, discover, suitesOf } from '../../impact/test/analyse.ts';
import { Diff } from '../src/diff.ts';
import { observe } from '../src/observe.ts';

export async function driftOf(files: Files, edits: Files, mode: Mode = 'fast', task = '') {
  const sides = await analyse(files, edits);
  const { analysis, baseline, subject, dir, trees } = sides;
  const allSuites = (folder: string, tree: Tree, model: RepositoryModel) => {
    const commands = model.projects.flatMap((project) => project.commands.filter(({ kind }) => kind === 'test'));
    return suitesOf(sides, folder, tree, model, commands);
  };
  const { provisions } = await loadPolicy({ ...sides, rules: BUILT_IN_RULES, named: [], isApproved: () => false });
  const suites = await allSuites(dir, subject, analysis.model);
  return observe(new Diff(analysis, baseline, dir, trees), {
    mode,
    task,
    provisions,
    suites,
    testSide: new Set(analysis.testSideChanges(suites)),
    inUse: [],
    async discoverBaseline() {
      const copy = sides.copyBaseline();
      const model = discover(sides, copy, baseline);
      return { model, suites: await allSuites(copy, baseline, model) };
    },
  });
}

/**
 * One test for each `[name, before, after, seen]`. `before` is written over `files` to make the baseline, and `after` over that.
 * `seen` is all that the change shows: each observation by its kind or its policy's rule, then `unapplied` and `new dependency`.
 */
export function eachChange(files: Files, cases: [name: string, before: Files, after: Files, seen: string[]][]) {
  test.for(cases)('%s', async ([, before, after, seen]) => {
    const { observations, unapplied, newDependencies } = await driftOf({ ...files, ...before }, after);
    expect([
      ...observations.map(({ kind, provision }) =>
        provision?.type === 'forbid' ? `${provision.severity} ${provision.id}` : kind,
      ),
      ...unapplied.map(() => 'unapplied'),
      ...newDependencies.map(() => 'new dependency'),
    ]).toEqual(seen);
  });
}
