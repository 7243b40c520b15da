import { reproduceLine } from '@oguard/javascript';
import type { PlanDocument } from '@oguard/model';
import { boundariesOf } from '@oguard/proof';
import type { Repository } from '@oguard/store';
import { groupBy, listed } from '@oguard/util';
import { withBoundaries } from '../../facts/boundaries.ts';
import { inspect } from '../../inspection/inspect.ts';
import type { Question } from '../../inspection/question.ts';
import { makePlan } from '../../pipeline/plan.ts';
import { shareOf } from '../../results/shards.ts';

/** What a check would run and skip, and why. */
export async function describePlan(repository: Repository, question: Question): Promise<PlanDocument> {
  const inspection = await inspect(repository, question);
  const plan = await makePlan(inspection);
  const { skipped, boundaries } = plan;
  const compared = boundaries.check && repository.store.results.get(boundaries.check.key);
  const impact = withBoundaries(
    plan.impact,
    boundaries,
    boundariesOf(boundaries.settled, boundaries.check !== undefined, compared),
  );
  const owns = question.shard ? shareOf(inspection, plan, question.shard) : (): boolean => true;
  const checks = [...plan.checks, ...plan.metrics].filter(({ id }) => owns(id));
  const needs = groupBy(
    checks.flatMap((check) => (check.buildsRead ?? check.builds).map((build) => ({ check, ...build }))),
    ({ command }) => command.id,
  );
  const builds = [...needs.values()].map((users) => {
    const { command, check, key } = users[0];
    const reason =
      users.find((user) => user.check.id === command.id)?.check.reason ??
      `${listed(users.map((user) => user.check.id))} must run on its fresh output`;
    return {
      id: command.id,
      kind: command.kind,
      project: command.project,
      files: [],
      reason,
      command: reproduceLine(repository.root, check, command.id),
      input_hash: key,
    };
  });
  return {
    schema_version: 1,
    mode: question.mode,
    session: inspection.task.sessionId,
    baseline: inspection.change.baseline.commit,
    impact: {
      risk: impact.risk,
      modules: impact.modules,
      public_boundaries: impact.publicBoundaries,
      confidence: impact.confidence,
      uncertainty: impact.uncertainty,
    },
    changes: impact.changes.map(({ path, status, from, project, symbols }) => ({ path, status, from, project, symbols })),
    checks: [
      ...builds,
      ...checks
        .filter(({ command }) => command.kind !== 'build')
        .map((check) => ({
          id: check.id,
          kind: check.command.kind,
          project:
            check.command.kind === 'test' && check.files[0] ? inspection.analysis.ownerOf(check.files[0]) : check.command.project,
          files: check.files,
          reason: check.reason,
          command: reproduceLine(repository.root, check),
          input_hash: check.key,
          cannot_run: check.obstacle?.reason,
        })),
    ],
    skipped,
  };
}
