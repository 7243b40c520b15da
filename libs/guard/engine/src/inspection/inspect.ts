// The first three steps of every check: the contract, the change, and its impact.
import { provisionsOf, withCommandLimits } from '@oguard/contract';
import { Analysis, openWorkspace, type AskCruiser } from '@oguard/impact';
import { cruiseImports } from '@oguard/javascript';
import type { Mode } from '@oguard/model';
import { workDirOf } from '@oguard/os';
import type { PlanInput } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import { findChange, type InspectedChange } from './change.ts';
import { readDeclared } from './declared.ts';
import { withPolicy } from './invariants.ts';
import type { Question } from './question.ts';
import { loadTerms, type Policy, type Terms } from './terms.ts';

export interface Inspection extends PlanInput, Terms {
  policy: Policy;
  change: InspectedChange;
}

export async function inspect(repository: Repository, question: Question): Promise<Inspection> {
  const declared = await readDeclared(repository, question);
  // The contract names the baseline. The policy comes after the change, since the change may edit it.
  const change = findChange(repository, question, declared);
  const terms = await loadTerms(repository, question, declared, change);
  const { workspace, analysis } = await analyseImpact(repository, change, terms.policy, question.mode);
  const contract = withPolicy(terms.contract, terms.policy.provisions, analysis);
  return { repository, mode: question.mode, ...terms, contract, change, workspace, analysis };
}

async function analyseImpact(
  { trees, store }: Repository,
  { dir, subject, baseline, files }: InspectedChange,
  { provisions, plugins }: Policy,
  mode: Mode,
): Promise<Pick<Inspection, 'workspace' | 'analysis'>> {
  const discovered = openWorkspace({
    dir,
    tree: subject,
    trees,
    workDir: workDirOf(trees.root),
    memos: store.memos,
    checks: provisionsOf(provisions, 'check'),
    plugins: plugins.loaded,
  });
  const workspace = withCommandLimits(discovered, provisions);
  const sides = { tree: subject, baseline: trees.list(baseline.tree), changes: files };
  // A fast answer does not wait for dependency-cruiser, and uses what it told final mode.
  const askCruiser: AskCruiser | undefined = mode === 'final' ? (asked) => cruiseImports(trees.root, dir, asked) : undefined;
  return { workspace, analysis: await Analysis.of({ ...sides, dir, trees, store, adapter: workspace, askCruiser }) };
}
