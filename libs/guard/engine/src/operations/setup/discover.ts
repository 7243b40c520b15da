import { activeSession, loadOwnPolicy, loadPolicy, objectivesOf, provisionsOf, ruleIdsOf } from '@oguard/contract';
import { head, tryGit } from '@oguard/git';
import { openWorkspace, suggestScope } from '@oguard/impact';
import { API_DIFF, type Contract, type Provision, type RepositoryModel, type TreeId } from '@oguard/model';
import { workDirOf } from '@oguard/os';
import { checksNamedBy, metricsOf } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import { findingId } from '@oguard/util';
import { BUILT_IN_RULES } from '@oguard/verdict';
import { loadPlugins, type Plugins } from '../../inspection/plugins.ts';

/** The working tree's policy, as if it were the baseline's. */
export async function readPolicy({ root, trees, store }: Repository, { ownOnly = false } = {}): Promise<Provision[]> {
  const tree = trees.list(trees.worktree());
  const setting = {
    rules: BUILT_IN_RULES,
    trees,
    store,
    dir: root,
    subject: tree,
    baseline: tree,
    changes: [],
    named: [],
    isApproved: () => true,
  };
  return (await (ownOnly ? loadOwnPolicy : loadPolicy)(setting)).provisions;
}

/** Outside a check, a plugin is held against the session's baseline, or else the last commit. */
async function pluginsAtRest(repository: Repository, provisions: Provision[]): Promise<Plugins> {
  const { root, trees, store } = repository;
  if (provisionsOf(provisions, 'plugin').length === 0) return { loaded: [], failed: [], edits: [] };
  const started = activeSession(root, store)?.baseline.tree;
  const decisions = store.findings.decisions();
  return loadPlugins(repository, provisions, {
    dir: root,
    subject: trees.list(trees.worktree()),
    baseline: trees.list(started && trees.exists(started) ? started : lastCommitTree(repository)),
    isApproved: (identity) => decisions.get(findingId('policy.loosened', identity)) === 'approved',
    isTakenIn: () => false,
  });
}

function lastCommitTree({ root, trees }: Repository): TreeId {
  return tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']).ok ? head(root).tree : trees.empty();
}

/** The working tree's projects and commands. */
export async function discover(repository: Repository): Promise<RepositoryModel> {
  const { root, trees, store } = repository;
  const provisions = await readPolicy(repository);
  return openWorkspace({
    dir: root,
    tree: trees.list(trees.worktree()),
    trees,
    workDir: workDirOf(trees.root),
    memos: store.memos,
    checks: provisionsOf(provisions, 'check'),
    plugins: (await pluginsAtRest(repository, provisions)).loaded,
  }).discover();
}

/** The checks that a contract names and nothing defines. They stay unknown. */
export async function undefinedChecks(repository: Repository, contract: Contract): Promise<string[]> {
  const names = [...checksNamedBy(contract).keys(), ...objectivesOf(contract).flatMap(metricsOf)].filter(
    (name) => name !== API_DIFF,
  );
  if (names.length === 0) return [];
  const { named, projects } = await discover(repository);
  const known = [
    ...Object.keys(named),
    ...projects.flatMap(({ commands }) => commands.filter(({ kind }) => kind !== 'build').flatMap(({ id, kind }) => [id, kind])),
  ];
  return names.filter((name) => !known.includes(name));
}

/** A contract with no scope gets the one that its goal suggests, if any. */
export async function withSuggestedScope(repository: Repository, contract: Contract): Promise<Contract> {
  if (contract.scope.expected.length > 0) return contract;
  const { trees } = repository;
  const expected = suggestScope(contract.goal, (await discover(repository)).projects, trees.list(trees.worktree()), trees);
  return expected.length === 0
    ? contract
    : { ...contract, scope: { ...contract.scope, expected }, inferred: [...(contract.inferred ?? []), 'scope'] };
}

/** The ids that findings can have here, plugins' rules included. */
export async function knownRules(repository: Repository): Promise<string[]> {
  const provisions = await readPolicy(repository);
  const { loaded } = await pluginsAtRest(repository, provisions);
  return [...ruleIdsOf(provisions, BUILT_IN_RULES), ...loaded.flatMap(({ rules }) => rules)];
}
