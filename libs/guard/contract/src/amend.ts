import type { Amendment, Contract, Metric, Session } from '@oguard/model';
import { choose, matcher, unique, wordsOf } from '@oguard/util';
import { withConstraintsBound } from './constraints/bind.ts';
import { areasOnlyFor } from './constraints/states.ts';
import { withoutEmpties } from './contracts.ts';
import { kindOf, metricOf, refuseEmpty, refuseStrays, usage, type ContractFlags } from './flags.ts';
import { MIGRATION_STEPS } from './objectives.ts';
import { applyAmendment, describeAmendment } from './requests.ts';

export interface AmendFlags extends ContractFlags {
  drop?: string[];
  dropScope?: string[];
  dropSensitive?: string[];
  dropConstraint?: string[];
  reason?: string;
}

const isExclusion = (glob: string): boolean => glob.startsWith('!');
const declaredScope = ({ scope, inferred }: Contract): string[] => (inferred?.includes('scope') ? [] : scope.expected);

/**
 * Applies what tightens, and all the rest too if no work was done yet. What is left is `asked` of a person.
 * `current` is the session's contract with the amendments that were approved so far.
 */
export function amend(
  session: Session,
  current: Contract,
  flags: AmendFlags,
  workHasBegun: boolean,
  listFiles: () => Iterable<string>,
): { contract: Contract; applied: string[]; asked?: Amendment } {
  refuseEmpty(flags);
  const whole = amendmentOf(flags, current);
  const { acceptance = [], constraint = [] } = flags;
  if (describeAmendment(whole).length + acceptance.length + constraint.length === 0)
    throw usage('There is nothing to amend.', 'Say what changes, for example: oguard amend --scope GLOB --reason TEXT');
  const loose = workHasBegun ? looseningIn(whole, current) : {};
  const free = withoutPart(whole, loose);
  // What an approved amendment added is not in the stored list, so it is taken away by exclusion.
  const added = (free.drop_scope ?? []).filter((glob) => !session.contract.scope.expected.includes(glob));
  const amended = applyAmendment(session.contract, {
    ...free,
    scope: [...(free.scope ?? []), ...added.map((glob) => `!${glob}`)],
  });

  const numbers = [...session.original.acceptance, ...session.contract.acceptance].map(({ id }) =>
    Number(/^ac-(\d+)$/.exec(id)?.[1] ?? 0),
  );
  const criteria = acceptance.map((statement, index) => ({
    id: `ac-${Math.max(0, ...numbers) + index + 1}`,
    statement,
    require: [],
  }));
  const asked =
    describeAmendment(loose).length > 0 ? (withoutEmpties({ ...loose, reason: flags.reason }) as Amendment) : undefined;
  const isNew = asked && !amended.amendments?.some((earlier) => JSON.stringify(earlier) === JSON.stringify(asked));
  return {
    contract: {
      ...withConstraintsBound(amended, listFiles, constraint),
      acceptance: [...amended.acceptance, ...criteria],
      constraints: [...amended.constraints, ...constraint],
      amendments: [...(amended.amendments ?? []), ...(isNew ? [asked] : [])],
    },
    applied: [
      ...describeAmendment(free),
      ...criteria.map(({ id }) => `add ${id}`),
      ...constraint.map((text) => `add the constraint "${text}"`),
    ],
    asked,
  };
}

/** The rest of an amendment. A list loses the part's items, and any other field that the part has is left out. */
function withoutPart(whole: Amendment, part: Amendment): Amendment {
  const rest = Object.entries(whole).map(([key, value]) => {
    const held = part[key as keyof Amendment];
    if (held === undefined) return [key, value];
    return [key, Array.isArray(held) ? (value as string[] | undefined)?.filter((item) => !held.includes(item)) : undefined];
  });
  return Object.fromEntries(rest) as Amendment;
}

function amendmentOf(flags: AmendFlags, current: Contract): Amendment {
  const among = (flag: string, given: string[] | undefined, valid: string[]): string[] | undefined => {
    const stray = given?.find((item) => !valid.includes(item));
    if (stray === undefined) return given;
    throw usage(
      `--${flag}: the contract has no ${stray}.`,
      valid.length > 0 ? choose(stray, valid) : '`oguard status` shows what it has.',
    );
  };
  const { goal, scope, sensitive, forward, compatibility, recovery } = flags;
  const dropped = unique([...(flags.dropSensitive ?? []), ...areasOnlyFor(current, flags.dropConstraint ?? [])]);
  const amendment: Amendment = {
    goal,
    kind: kindOf(flags.kind),
    drop: among(
      'drop',
      flags.drop,
      current.acceptance.map(({ id }) => id),
    ),
    scope,
    drop_scope: among('drop-scope', flags.dropScope, current.scope.expected),
    sensitive,
    drop_sensitive: among('drop-sensitive', dropped.length > 0 ? dropped : undefined, current.scope.sensitive),
    drop_constraints: among('drop-constraint', flags.dropConstraint, current.constraints),
    metric: metricOf(flags, current.metric),
    forward,
    compatibility,
    recovery,
  };
  refuseStrays(amendment.kind ?? current.kind, amendment);
  return amendment;
}

const asksAsMuch = (is: Metric | undefined, was: Metric): boolean =>
  is?.check === was.check &&
  is.direction === was.direction &&
  (is.min_change ?? 0) >= (was.min_change ?? 0) &&
  (was.hold ?? []).every((old) => is.hold?.some((other) => JSON.stringify(other) === JSON.stringify(old)));

/** The part of an amendment that would let through what the contract does not. */
function looseningIn(amendment: Amendment, contract: Contract): Amendment {
  const { goal, kind, metric } = amendment;
  const scope = declaredScope(contract);
  const inScope = matcher(scope);
  const wider = (amendment.scope ?? []).filter(
    (glob) => scope.length > 0 && !isExclusion(glob) && !scope.includes(glob) && !inScope(glob),
  );
  // With no glob left, everything would be in scope.
  const left = [
    ...scope.filter((glob) => !amendment.drop_scope?.includes(glob)),
    ...(amendment.scope ?? []).filter((glob) => !wider.includes(glob)),
  ];
  const emptied = scope.length > 0 && left.every(isExclusion);
  return {
    goal: goal === contract.goal ? undefined : goal,
    kind: contract.kind === 'discovery' || kind === contract.kind ? undefined : kind,
    drop: amendment.drop,
    scope: wider,
    drop_scope: amendment.drop_scope?.filter((glob) => emptied || isExclusion(glob)),
    sensitive: amendment.sensitive?.filter(isExclusion),
    drop_sensitive: amendment.drop_sensitive?.filter((glob) => !isExclusion(glob)),
    drop_constraints: amendment.drop_constraints,
    metric: contract.metric && !asksAsMuch(metric, contract.metric) ? metric : undefined,
    ...Object.fromEntries(
      MIGRATION_STEPS.map((step) => [step, contract[step] && amendment[step] !== contract[step] ? amendment[step] : undefined]),
    ),
  };
}

export const sameWords = (one: string, other: string): boolean => wordsOf(one).join(' ') === wordsOf(other).join(' ');

/** How a contract for the same goal asks less than an earlier one. */
export function looseningsBetween(was: Contract, is: Contract): string[] {
  const scope = declaredScope(is);
  const loose = looseningIn(
    {
      kind: is.kind,
      drop: was.acceptance
        .filter(
          (old) =>
            !old.notApplicable && !is.acceptance.some((each) => !each.notApplicable && sameWords(each.statement, old.statement)),
        )
        .map(({ statement }) => `"${statement}"`),
      scope,
      drop_scope: declaredScope(was).filter((glob) => !scope.includes(glob)),
      drop_sensitive: was.scope.sensitive.filter((glob) => !is.scope.sensitive.includes(glob)),
      metric: is.metric,
      recovery: is.recovery,
    },
    was,
  );
  return [
    ...describeAmendment(loose),
    ...(was.metric && !is.metric ? ['drop the metric'] : []),
    ...(is.kind === was.kind && is.inferred?.includes('kind') && !was.inferred?.includes('kind')
      ? ['leave the kind to a suggestion']
      : []),
    ...was.invariants
      .filter(({ check }) => !is.invariants.some((each) => each.check === check))
      .map(({ id }) => `drop the invariant ${id}`),
  ];
}
