// A session and its requests, as text.
import { constraintStates, MIGRATION_STEPS, questionOf } from '@oguard/contract';
import type { Criterion, Request, Session } from '@oguard/model';

export const bindingsOf = ({ require }: Criterion): string[] =>
  require.map((requirement) => ('test' in requirement ? `test ${requirement.test}` : `check ${requirement.check}`));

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
    ...constraintStates(contract).map(({ text, state, sensitive }) => {
      const rest = state === 'enforced' ? '' : ', and otherwise unverified';
      return `Constraint (${sensitive ? `enforced as the sensitive area ${sensitive.join(', ')}${rest}` : state}): ${text}`;
    }),
  ];
}

export function requestLine(request: Request): string {
  const { id, decision } = request;
  const lead = decision ? `${id} was ${decision}` : `Waits for a person, who answers with \`oguard approve ${id}\``;
  return `${lead}: ${questionOf(request)}`;
}
