// From facts to a verdict: the rules find, `decide` weighs each finding, and `document.ts` writes it all down.
import type { Verdict, Violation } from '@oguard/model';
import { withCarried } from './carried.ts';
import { decide, type DecidedFinding } from './decide.ts';
import { verdictDocument } from './document.ts';
import { costlyFacts, NO_COSTLY_FACTS } from './facts/costly.ts';
import type { AllFacts, GatheredFacts } from './facts/facts.ts';
import { findingsOf } from './find.ts';
import { isUnder } from './is-under.ts';
import type { Lookups } from './lookups.ts';
import { visitsTo, visitsToShard, type Visit } from './steps.ts';
import { builtInRule } from './table.ts';
import type { Tally } from './tally.ts';

const MOST_ASKS_FOR_TESTS = 5;

export function judge(gathered: GatheredFacts, lookups: Lookups, tally: Tally): Verdict {
  const { owns } = tally;
  const facts: AllFacts = owns
    ? { ...gathered, ...NO_COSTLY_FACTS, checkOutcomes: gathered.checkOutcomes.filter(({ check }) => owns(check.id)) }
    : { ...gathered, ...costlyFacts(gathered, lookups) };
  const decideOn = (visits: Visit[]): DecidedFinding[] => decide(findingsOf(visits, facts), facts, lookups, tally.tree);

  const all = decideOn(owns ? visitsToShard(facts) : visitsTo(facts));
  // Taking something away can be all that a feature is, if a person agreed to that.
  const isRemovalApproved = all.some(({ finding, approved }) => approved && finding.removal);
  const holding = all.filter(({ finding }) => !(isRemovalApproved && isUnder(finding, 'feature.nothing-new')));

  let violations = withCarried(
    holding.filter(({ finding }) => !finding.provisional),
    tally.carried,
  );
  // In fast mode a block cancels the other checks. Saying how far they had come would only make the verdict vary.
  const isCancelled =
    facts.mode === 'fast' && violations.some(({ severity, needs_approval }) => severity === 'block' && !needs_approval);
  if (!isCancelled) {
    const provisional = [
      ...holding.filter(({ finding }) => finding.provisional),
      ...decideOn([['pendingChecks', tally.pending]]),
    ];
    violations = [...violations, ...violationsIn(provisional)];
  }
  if (violations.length === 0 && !owns) violations = violationsIn(decideOn([['nothingFound', facts]]));

  const approved = all.flatMap((each) => each.approved ?? []);
  return verdictDocument({ violations: withFewAsks(worstFirst(violations)), approved, isRemovalApproved }, facts, tally, lookups);
}

const violationsIn = (decided: DecidedFinding[]): Violation[] => decided.flatMap(({ violation }) => violation ?? []);

/** An agent that is asked for many tests at once writes none of them well. The rest come once these are written. */
function withFewAsks(violations: Violation[]): Violation[] {
  const tooMany = violations.filter(({ rule_id }) => builtInRule(rule_id)?.asksForTest).slice(MOST_ASKS_FOR_TESTS);
  return violations.filter((violation) => !tooMany.includes(violation));
}

/** Blocks before warnings, and each id once. */
function worstFirst(violations: Violation[]): Violation[] {
  const byId = new Map<string, Violation>();
  for (const violation of violations.toSorted((a, b) => Number(b.severity === 'block') - Number(a.severity === 'block')))
    if (!byId.has(violation.id)) byId.set(violation.id, violation);
  return [...byId.values()];
}
