// Amendments and exceptions that wait for a person.
import type { Amendment, Contract, Decision, Exception, Request } from '@oguard/model';
import { byText, counted, findingId, unique } from '@oguard/util';
import { withoutEmpties } from './contracts.ts';
import { MIGRATION_STEPS } from './objectives.ts';

/** An id comes from the request's content, so an approval cannot be moved to a request that was edited since. */
export function identityOf(session: string | null, content: Amendment | Exception): string {
  const sorted = JSON.stringify(withoutEmpties(content), (_key, value: unknown) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => byText(a, b)))
      : value,
  );
  return `${session} request ${sorted}`;
}

export function describeAmendment(amendment: Amendment): string[] {
  const { goal, kind, metric } = amendment;
  const each = (items: string[] | undefined, text: string): string[] =>
    items?.length ? [text.replace('_', () => items.join(', '))] : [];
  return [
    ...(goal === undefined ? [] : [`change the goal to "${goal}"`]),
    ...(kind === undefined ? [] : [`change the kind to ${kind}`]),
    ...each(amendment.drop, 'drop _'),
    ...each(amendment.scope, 'add _ to the scope'),
    ...each(amendment.drop_scope, 'take _ out of the scope'),
    ...each(amendment.sensitive, 'add _ to the sensitive areas'),
    ...each(amendment.drop_sensitive, 'stop treating _ as sensitive'),
    ...each(amendment.drop_constraints, 'drop the constraint "_"'),
    ...(metric ? [`measure ${metric.check}, ${metric.direction} by ${metric.min_change ?? 0}%`] : []),
    ...MIGRATION_STEPS.flatMap((step) => (amendment[step] === undefined ? [] : [`use ${amendment[step]} as the ${step} check`])),
  ];
}

export function requestsOf(contract: Contract, session: string | null, decisions: ReadonlyMap<string, Decision>): Request[] {
  const about = (content: Amendment | Exception, summary: string): Omit<Request, 'amendment' | 'exception'> => {
    const identity = identityOf(session, content);
    const id = findingId('policy.loosened', identity);
    return {
      id,
      identity,
      summary: content.reason ? `${summary}, because: ${content.reason}` : summary,
      decision: decisions.get(id),
    };
  };
  return [
    ...(contract.amendments ?? []).map((amendment) => ({
      amendment,
      ...about(amendment, describeAmendment(amendment).join('; ')),
    })),
    ...(contract.exceptions ?? []).map((exception) => ({
      exception,
      ...about(exception, `excuse ${exception.rule} in ${exception.scope.join(', ')}`),
    })),
  ];
}

export function applyAmendment(contract: Contract, amendment: Amendment): Contract {
  const { goal = contract.goal, kind, scope = [], sensitive = [] } = amendment;
  const without = (items: string[], dropped: string[] = []): string[] => items.filter((item) => !dropped.includes(item));
  // A scope that someone states takes the place of a suggested one.
  const stated = scope.some((glob) => !glob.startsWith('!')) && contract.inferred?.includes('scope');
  return {
    ...contract,
    goal,
    kind: kind ?? contract.kind,
    acceptance: contract.acceptance.filter(({ id }) => !amendment.drop?.includes(id)),
    constraints: without(contract.constraints, amendment.drop_constraints),
    scope: {
      expected: unique([...without(stated ? [] : contract.scope.expected, amendment.drop_scope), ...scope]),
      sensitive: unique([...without(contract.scope.sensitive, amendment.drop_sensitive), ...sensitive]),
    },
    inferred: contract.inferred?.filter((field) => (field === 'kind' ? kind === undefined : !stated)),
    metric: amendment.metric ?? contract.metric,
    ...Object.fromEntries(MIGRATION_STEPS.map((step) => [step, amendment[step] ?? contract[step]])),
  };
}

/** The contract with the amendments that a person approved. */
export const inForce = (contract: Contract, requests: Request[]): Contract =>
  requests.reduce(
    (result, request) =>
      'amendment' in request && request.decision === 'approved' ? applyAmendment(result, request.amendment) : result,
    contract,
  );

/** A request's summary, with how far an exception reaches. */
export function questionOf(request: Request): string {
  if (!('exception' in request)) return request.summary;
  const { findings = [] } = request.exception;
  const reach =
    findings.length > 0 ? `for ${counted(findings.length, 'finding')}` : 'asked in advance, for code yet to be checked';
  return `${request.summary} (${reach})`;
}
