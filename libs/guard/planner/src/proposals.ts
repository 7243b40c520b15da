// Collects what each kind of check wishes to run.
import { objectivesOf } from '@oguard/contract';
import {
  proposeBuilds,
  proposeCoverage,
  proposeCruises,
  proposeIgnoredTests,
  proposeLint,
  proposeMetrics,
  proposeNamed,
  proposeProvided,
  proposeTests,
  proposeTypechecks,
} from '@oguard/javascript';
import type { CheckContext, CruiseRequest, Proposals } from '@oguard/model';
import type { PlanInput } from './input.ts';
import { mayStayWarm } from './jobs/warm.ts';
import type { TestChoice } from './tests/choose.ts';
import { checksNamedBy, metricsOf } from './tests/references.ts';

export function proposeChecks(context: CheckContext, input: PlanInput, tests: TestChoice, cruises: CruiseRequest[]): Proposals {
  const { repository, mode, contract, analysis } = input;
  const checkers = [proposeLint(context), proposeTypechecks(context), proposeProvided(context)];
  const needsBuilds = mode === 'final' || objectivesOf(contract).some(({ kind }) => kind === 'maintenance');
  return {
    proposed: [
      ...proposeTests(tests.selection.selected),
      ...proposeIgnoredTests(context, tests.suites, repository.root),
      ...checkers.flatMap(({ proposed }) => proposed),
      ...proposeCoverage(context, tests.suites, (paths) => analysis.read(paths)),
      ...proposeCruises(context, cruises),
      ...proposeNamed(context, checksNamedBy(contract)),
      ...proposeMetrics(context, objectivesOf(contract).flatMap(metricsOf)),
      ...(needsBuilds ? proposeBuilds(context, (id) => tests.causeOf(id, undefined)) : []),
    ],
    skipped: checkers.flatMap(({ skipped }) => skipped),
  };
}

export function checkContextOf(input: PlanInput, { generators }: TestChoice, awaited: string[] = []): CheckContext {
  const { repository, mode, change, analysis } = input;
  return {
    mode,
    model: analysis.model,
    tree: change.subject,
    radius: analysis,
    regenerated: (project) => generators.causeFor(project)?.reason,
    warm: mayStayWarm(input) ? { root: repository.root, baseline: change.baseline.tree, awaited } : undefined,
  };
}
