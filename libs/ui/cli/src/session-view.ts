import type { Unfinished } from '@oguard/contract';
import { MIGRATION_STEPS, type Criterion, type Session } from '@oguard/model';
import { unique } from '@oguard/util';

export const bindingsOf = ({ require }: Criterion): string[] =>
  require.map((requirement) => ('test' in requirement ? `test ${requirement.test}` : `check ${requirement.check}`));

/** The fields that every command about a session prints. */
export function sessionDocument({ id, contract, baseline, branch }: Session): object {
  return {
    session: id,
    kind: contract.kind,
    goal: contract.goal,
    baseline: baseline.commit,
    branch,
    acceptance: contract.acceptance.map(({ id: criterion, statement, require }) => ({ id: criterion, statement, require })),
    scope: contract.scope,
    constraints: contract.constraints.map((text) => ({ text, state: 'unverified' })),
    invariants: contract.invariants,
    inferred: contract.inferred ?? [],
    metric: contract.metric,
    ...Object.fromEntries(MIGRATION_STEPS.map((step) => [step, contract[step]])),
    conclusion: contract.conclusion,
    loosened_by_restart: contract.loosenedByRestart,
  };
}

export function sessionLines(
  { id, contract, baseline }: Session,
  stateOf: (criterion: Criterion) => string = () => '',
): string[] {
  const list = (label: string, items: string[]): string[] => (items.length > 0 ? [`${label}: ${items.join(', ')}`] : []);
  const { metric } = contract;
  const suggested = (field: 'kind' | 'scope'): string => (contract.inferred?.includes(field) ? ' as suggested by the goal' : '');
  return [
    `Session ${id} (${contract.kind}${suggested('kind')}, from ${baseline.commit.slice(0, 10)})`,
    `Goal: ${contract.goal}`,
    ...contract.acceptance.map(
      (criterion) =>
        `  ${criterion.id}${stateOf(criterion)}: ${criterion.statement}${bindingsOf(criterion)
          .map((binding) => `\n    ${binding}`)
          .join('')}`,
    ),
    ...list(`Scope${suggested('scope')}`, contract.scope.expected),
    ...list('Sensitive', contract.scope.sensitive),
    ...list(
      'Metric',
      metric ? [metric, ...(metric.hold ?? [])].map(({ check, direction }) => `${check} (${direction} is better)`) : [],
    ),
    ...list(
      'Checks',
      MIGRATION_STEPS.flatMap((step) => (contract[step] ? [`${step}: ${contract[step]}`] : [])),
    ),
    ...list('Conclusion', contract.conclusion ? [contract.conclusion] : []),
    ...list('Looser than the unfinished session with this goal, so it waits for a person', contract.loosenedByRestart ?? []),
    ...contract.constraints.map((text) => `Constraint (unverified): ${text}`),
  ];
}

export const undefinedLines = (names: string[]): string[] =>
  names.map((name) => `The check ${name} is not defined, and stays unknown until .oguard/policy.yaml defines it.`);

const blockedBy = (left: Unfinished | undefined): string[] => unique(left?.blocks.map(({ rule_id }) => rule_id) ?? []);

/** What a session that was not finished leaves behind, for the user to be told. */
export const leftDocument = (left: Unfinished | undefined): object => ({
  left_blocked: blockedBy(left),
  carried_over: left?.open ?? [],
});

export const leftLines = (left: Unfinished | undefined): string[] => [
  ...(blockedBy(left).length > 0 ? [`Tell the user that it was left with blocks: ${blockedBy(left).join(', ')}.`] : []),
  ...(left?.open.length ? [`These findings carry over while they hold: ${left.open.join(', ')}.`] : []),
];
