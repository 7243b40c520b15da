// Works out the costly facts, and of each only the part that a finding can need.
import { unique } from '@oguard/util';
import { answersTo } from '../answers.ts';
import type { Lookups } from '../lookups.ts';
import type { CostlyFacts, Facts, GatheredFacts } from './facts.ts';
import { unseenCodeIn } from './unseen-code.ts';

export const NO_COSTLY_FACTS: CostlyFacts = {
  owners: new Map(),
  consumers: new Map(),
  approvedBreaks: [],
  unseenCode: [],
  newlyRequired: [],
};

export function costlyFacts(facts: GatheredFacts, lookups: Lookups): CostlyFacts {
  const { sensitive, outside } = facts.scope;
  const incompatible = facts.boundaries.changes.filter(({ effect }) => effect !== 'compatible');
  const deletesTests = facts.observations.some(({ uses }) => uses !== undefined);
  return {
    owners: new Map([...sensitive, ...outside].map((path) => [path, lookups.ownersOf(path)])),
    consumers: new Map(incompatible.map((change) => [change, lookups.consumersOf(change)])),
    approvedBreaks: deletesTests ? approvedBreaks(facts, lookups) : [],
    unseenCode: unseenCodeIn(facts, lookups),
    newlyRequired: unique(facts.checkOutcomes.flatMap(({ obstacle }) => obstacle?.missing ?? [])).filter((name) =>
      lookups.isNewlyRequired(name),
    ),
  };
}

function approvedBreaks({ boundaries, requests }: Facts<'boundaries' | 'requests'>, { approvals }: Lookups): string[] {
  return boundaries.changes
    .filter(({ effect, kind, identity, file }) => {
      const finding = { rule: `${kind}.breaking`, identity, file, needsPerson: true };
      return effect === 'breaking' && answersTo(finding, requests, approvals).approvedBy !== undefined;
    })
    .map(({ name }) => name.split('.').at(-1)!);
}
