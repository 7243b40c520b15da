import { join } from 'node:path';
import { loadPolicy } from '@oguard/contract';
import { POLICY_PATH, type Contract, type RepositoryModel } from '@oguard/model';
import { checksNamedBy } from '@oguard/planner';
import { readText } from '@oguard/system';
import { JavaScriptAdapter } from '@oguard/workspace';
import type { Repository } from './repository.ts';

/** The working tree's projects and commands. */
export async function discover({ root, trees, store }: Repository): Promise<RepositoryModel> {
  const tree = trees.list(trees.worktree());
  const { policy } = await loadPolicy(trees, readText(join(root, POLICY_PATH)), tree.id, () => true);
  return new JavaScriptAdapter({ dir: root, tree, trees, store, policy }).discover();
}

/** The checks that a contract names and nothing defines. They stay unknown. */
export async function undefinedChecks(repository: Repository, contract: Contract): Promise<string[]> {
  const names = [...checksNamedBy(contract).keys()].filter((name) => name !== 'api-diff');
  if (names.length === 0) return [];
  const { named, projects } = await discover(repository);
  const known = [
    ...Object.keys(named),
    ...projects.flatMap(({ commands }) => commands.filter(({ kind }) => kind !== 'build').flatMap(({ id, kind }) => [id, kind])),
  ];
  return names.filter((name) => !known.includes(name));
}
