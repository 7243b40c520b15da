import type { Criterion, Session } from '@oguard/model';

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
  };
}

export function sessionLines(
  { id, contract, baseline }: Session,
  stateOf: (criterion: Criterion) => string = () => '',
): string[] {
  const list = (label: string, items: string[]): string[] => (items.length > 0 ? [`${label}: ${items.join(', ')}`] : []);
  return [
    `Session ${id} (${contract.kind}, from ${baseline.commit.slice(0, 10)})`,
    `Goal: ${contract.goal}`,
    ...contract.acceptance.map(
      (criterion) =>
        `  ${criterion.id}${stateOf(criterion)}: ${criterion.statement}${bindingsOf(criterion)
          .map((binding) => `\n    ${binding}`)
          .join('')}`,
    ),
    ...list('Scope', contract.scope.expected),
    ...list('Sensitive', contract.scope.sensitive),
    ...contract.constraints.map((text) => `Constraint (unverified): ${text}`),
  ];
}

export const undefinedLines = (names: string[]): string[] =>
  names.map((name) => `The check ${name} is not defined, and stays unknown until .oguard/policy.yaml defines it.`);
