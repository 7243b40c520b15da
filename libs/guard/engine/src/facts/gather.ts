// Gathers the facts that the rules judge: plain data about the task, the change and the results of its checks.
import { resolve } from 'node:path';
import { isNamedAsDocument } from '@oguard/compat';
import { onlyRegisters } from '@oguard/drift';
import { scopeFacts } from '@oguard/impact';
import type { Observation, Review } from '@oguard/model';
import { assetsDir, guardProgram, pathWithin } from '@oguard/os';
import { notChecked, type ChangeSet } from '@oguard/planner';
import { shellJoin, shellQuote } from '@oguard/util';
import type { GatheredFacts } from '@oguard/verdict';
import type { Repository } from '@oguard/store';
import type { Terms } from '../inspection/terms.ts';
import type { Question } from '../inspection/question.ts';
import type { InspectedPlan } from '../pipeline/plan.ts';
import { relocated, withBoundaries } from './boundaries.ts';
import { outOfSight } from './out-of-sight.ts';

/** The facts that no command has to run for. They are worked out once for each check. */
export type FactsBeforeRuns = Omit<GatheredFacts, keyof Review | 'moved' | 'impact'>;

/** What else is known when the runs are over. */
export interface Afterwards {
  /** Files that changed while the verdict was being reached. */
  moved?: string[];
  /** Findings about the guard's own inputs. */
  notes?: Observation[];
}

export function factsBeforeRuns(
  repository: Repository,
  change: ChangeSet,
  { contract, task, policy, signed }: Terms,
  plan: InspectedPlan,
  question: Question,
): FactsBeforeRuns {
  const { diff, drift } = plan;
  const { analysis } = diff;
  const inPlace = change.subject.id === change.worktree;
  return {
    mode: question.mode,
    session: task.sessionId,
    contract,
    provisions: policy.provisions,
    requests: task.requests,

    scope: scopeFacts(analysis, contract, (path, inScope) => onlyRegisters(diff, path, inScope)),
    newDependencies: drift.newDependencies,
    observations: [...policy.loosened, ...drift.observations, ...signed.refused],
    baselineTests: drift.baselineTests,
    files: change.subject.files,
    testSide: plan.testSide,
    schemas: new Set(plan.impact.changes.map(({ path }) => path).filter(isNamedAsDocument)),
    privatePackages: plan.boundaries.packages.filter((each) => each.private).map(({ folder }) => folder),

    postponed: plan.postponed,
    untestable: drift.untestable,
    notChecked: notChecked(analysis, plan),
    sideSuites: plan.sideSuites,
    undiscovered: analysis.affected.size > 0 ? analysis.model.obstacle : undefined,
    outOfSight: outOfSight(repository, analysis, task, inPlace),
    unapplied: drift.unapplied,

    baseline: change.baseline,
    commit: change.commit,
    inPlace,
    isMidway: question.mode === 'fast' && task.session !== undefined && !question.staged && change.commit === undefined,
    guard: howToRepeat(repository.root, change.commit, question),
  };
}

/** Adds what the runs have shown so far. */
export function factsAfterRuns(
  before: FactsBeforeRuns,
  plan: InspectedPlan,
  review: Review,
  { moved = [], notes = [] }: Afterwards,
): GatheredFacts {
  return {
    ...before,
    ...review,
    observations: [...before.observations, ...notes],
    moved,
    boundaries: relocated(plan.diff, review.boundaries),
    impact: withBoundaries(plan.impact, plan.boundaries, review.boundaries),
  };
}

function howToRepeat(root: string, commit: string | undefined, question: Question): GatheredFacts['guard'] {
  const fromRoot = (path: string): string => pathWithin(root, path) ?? path;
  const base = question.base ?? (commit ? undefined : process.env.NX_BASE);
  const flags = [
    '--mode',
    question.mode,
    ...(base ? ['--base', base] : []),
    ...(question.contract === undefined ? [] : ['--contract', fromRoot(resolve(question.cwd, question.contract))]),
    ...(question.staged ? ['--staged'] : []),
    ...(commit ? ['--commit', commit.slice(0, 12)] : []),
  ];
  return { program: guardProgram(root), flags: shellJoin(flags), assets: shellQuote(fromRoot(assetsDir())) };
}
