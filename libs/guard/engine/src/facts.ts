import { resolve } from 'node:path';
import { isNamedAsDocument } from '@oguard/compat';
import { onlyRegisters, ownersOf, readOwners } from '@oguard/drift';
import { scopeFacts } from '@oguard/impact';
import { reproduceLine } from '@oguard/javascript';
import { isEnvFileName, maskerOf, type Masker } from '@oguard/masking';
import type { FactSet, Observation, Review } from '@oguard/model';
import { assetsDir, guardProgram, pathWithin } from '@oguard/os';
import { notChecked } from '@oguard/planner';
import { matcher, shellJoin, shellQuote } from '@oguard/util';
import { approvalsOf } from './approvals.ts';
import { consumersOf, relocated, withBoundaries } from './boundaries/facts.ts';
import { outOfSight } from './out-of-sight.ts';
import type { Inspection } from './pipeline/inspect.ts';
import type { InspectedPlan } from './pipeline/plan.ts';
import type { Question } from './pipeline/question.ts';
import { testReach } from './test-reach.ts';

/** Gives all the facts for a review. Those that no command has to run for are worked out once. */
export function factsFor(
  inspection: Inspection,
  plan: InspectedPlan,
  question: Question,
): (reviewed: Review, moved?: string[], notes?: Observation[]) => FactSet {
  const settled = settledFacts(inspection, plan, question);
  return (reviewed, moved = [], notes = []) => ({
    ...settled,
    ...reviewed,
    observations: [...settled.observations, ...inspection.signed.refused, ...notes],
    moved,
    boundaries: relocated(plan.diff, reviewed.boundaries),
    impact: withBoundaries(plan.impact, plan.boundaries, reviewed.boundaries),
  });
}

function settledFacts(
  inspection: Inspection,
  plan: InspectedPlan,
  question: Question,
): Omit<FactSet, keyof Review | 'moved' | 'impact'> {
  const { mode, contract, analysis } = inspection;
  const { root, trees } = inspection.repository;
  const { baseline, subject, worktree, commit } = inspection.change;
  const { sessionId, requests } = inspection.task;
  const { provisions, loosened } = inspection.policy;
  const { diff, drift } = plan;
  const contractPath = question.contract === undefined ? undefined : resolve(question.cwd, question.contract);
  const base = question.base ?? (commit ? undefined : process.env.NX_BASE);
  const flags = [
    '--mode',
    mode,
    ...(base ? ['--base', base] : []),
    ...(contractPath ? ['--contract', pathWithin(root, contractPath) ?? contractPath] : []),
    ...(question.staged ? ['--staged'] : []),
    ...(commit ? ['--commit', commit.slice(0, 12)] : []),
  ];
  let owners: ReturnType<typeof readOwners> | undefined;
  let masker: Masker | undefined;
  const envFiles = analysis.changes.map(({ path }) => path).filter(isEnvFileName);
  return {
    mode,
    session: sessionId,
    contract,
    baseline,
    commit,
    inPlace: subject.id === worktree,
    scope: scopeFacts(analysis, contract, (path, inScope) => onlyRegisters(diff, path, inScope)),
    newDependencies: drift.newDependencies,
    observations: [...loosened, ...drift.observations],
    unapplied: drift.unapplied,
    baselineTests: drift.baselineTests,
    provisions,
    requests,
    postponed: plan.postponed,
    notChecked: notChecked(analysis, plan),
    sideSuites: plan.sideSuites,
    undiscovered: analysis.affected.size > 0 ? analysis.model.obstacle : undefined,
    outOfSight: outOfSight(inspection),
    isInGitDiff: (path) => [...trees.seen.trees.keys()].every((folder) => !path.startsWith(`${folder}/`)),
    approvals: approvalsOf(inspection),
    exists: (path) => subject.files.has(path),
    ...testReach(inspection),
    isTestSide: (path) => plan.testSide.has(path),
    isSchema: isNamedAsDocument,
    matches: (globs, path) => matcher(globs)(path),
    isPrivate: (folder) => plan.boundaries.packages.some((each) => each.folder === folder && each.private),
    consumersOf: (change) => consumersOf(diff, change),
    ownersOf: (path) => ownersOf((owners ??= readOwners(diff)), path),
    mask: (text) => (masker ??= maskerOf(root, { secrets: drift.secrets, envFiles })).text(text),
    guard: {
      program: guardProgram(root),
      flags: shellJoin(flags),
      assets: shellQuote(pathWithin(root, assetsDir()) ?? assetsDir()),
    },
    reproduce: (check, build) => reproduceLine(root, check, build),
  };
}
