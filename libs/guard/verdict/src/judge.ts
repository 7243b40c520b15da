import { shownLine } from '@oguard/common';
import type { BuiltInRule, CheckOutcome, CheckRecord, FactSet, Verdict, Violation } from '@oguard/model';
import { clip, unique } from '@oguard/util';
import { decide, RULE_VERSION, type Outcome } from './decide.ts';
import { expectations, losses } from './rules/baseline-tests.ts';
import { boundaries } from './rules/boundaries.ts';
import { inheritedBuilds } from './rules/builds.ts';
import { dependencies, kinds, loosening, scope } from './rules/contract.ts';
import { driftOf, driftPolicies } from './rules/drift.ts';
import { failures, headlineOf, ruleOf } from './rules/failures.ts';
import { inheritedFailures } from './rules/inherited.ts';
import { observations } from './rules/observations.ts';
import { placeOf } from './rules/places.ts';
import { acceptance, bugfix, proofs } from './rules/proof.ts';
import { sandbox } from './rules/sandbox.ts';
import { pendingChecks, unknownChecks } from './rules/unknowns.ts';
import { unreadChanges } from './rules/unread.ts';
import { untestedChanges } from './rules/untested.ts';

/** In the order in which an agent should deal with their findings. */
const RULES: BuiltInRule[] = [
  failures,
  observations,
  losses,
  boundaries,
  expectations,
  inheritedBuilds,
  unknownChecks,
  inheritedFailures,
  sandbox,
  acceptance,
  bugfix,
  proofs,
  loosening,
  scope,
  kinds,
  driftPolicies,
  untestedChanges,
  dependencies,
];

/** What the run knows about itself. */
export interface Tally {
  tree: string;
  /** The checks with a run that has not finished. */
  pending: string[];
  skipped: number;
  /** Findings of unfinished sessions that still hold. */
  carried: Violation[];
  /** Results older than this came from the cache. */
  since: number;
  durationMs: number;
  /** For a shard: the checks that are its own. */
  owns?: ((checkId: string) => boolean) | undefined;
}

/** All else that a verdict says takes every result, or is the same in every shard. */
const SHARD_RULES: BuiltInRule[] = [failures, unknownChecks];

export function judge(all: FactSet, tally: Tally): Verdict {
  const { owns } = tally;
  const facts = owns ? { ...all, checkOutcomes: all.checkOutcomes.filter(({ check }) => owns(check.id)) } : all;
  const outcomesOf = (some: ReturnType<BuiltInRule>): Outcome[] =>
    some.flatMap((finding) => decide(finding, facts, tally.tree) ?? []);
  const decided = (some: ReturnType<BuiltInRule>): Violation[] =>
    outcomesOf(some).flatMap((outcome) => ('violation' in outcome ? [outcome.violation] : []));
  const found = (owns ? SHARD_RULES : RULES).flatMap((rule) => rule(facts));
  const approvals = outcomesOf(found).filter((outcome) => 'approved' in outcome);
  // Taking something away can be all that a feature is, if a person agreed to that.
  const removes = approvals.some(({ removal }) => removal);
  const findings = found.filter(({ rule }) => !(removes && rule === 'feature.nothing-new'));
  const settled = [...decided(findings.filter(({ provisional }) => !provisional)), ...tally.carried];
  // After a block the rest is cancelled, and how far it had come would only make the verdict vary.
  const cancelled =
    facts.mode === 'fast' && settled.some((violation) => violation.severity === 'block' && !violation.needs_approval);
  const unsettled = cancelled
    ? []
    : decided([...findings.filter(({ provisional }) => provisional), ...pendingChecks(facts, tally.pending)]);
  const said = [...settled, ...unsettled];
  const violations = worstFirst(said.length > 0 || owns ? said : decided(unreadChanges(facts)));
  const blocks = violations.filter((violation) => violation.severity === 'block');
  const checks = facts.checkOutcomes.map((checkOutcome) => recordOf(facts, checkOutcome, tally));
  const finished = checks.filter((_, index) => facts.checkOutcomes[index]!.result);
  const built = unique(
    facts.checkOutcomes.flatMap(({ result }) => (result && result.finishedAt >= tally.since ? result.built : [])),
  ).filter((id) => !checks.some((check) => check.id === id));
  const { impact, reproduction } = facts;

  return {
    schema_version: 1,
    status: blocks.length > 0 ? 'block' : violations.length > 0 ? 'warn' : 'pass',
    mode: facts.mode,
    session: facts.session,
    kind: facts.contract.kind,
    baseline: facts.baseline.commit,
    tree: tally.tree,
    next: blocks.length === 0 ? 'continue' : blocks.every((violation) => violation.needs_approval) ? 'ask_human' : 'correct',
    complete: tally.pending.length === 0 && !violations.some((violation) => violation.rule_id === 'check.unknown'),
    impact: {
      risk: facts.scope.sensitive.length > 0 ? 'high' : impact.risk,
      modules: impact.modules,
      public_boundaries: impact.publicBoundaries,
      confidence: impact.confidence,
      uncertainty: impact.uncertainty,
      files: impact.changes.map((change) => change.path),
      symbols: unique(impact.changes.flatMap((change) => (change.role === 'source' ? change.symbols : []))),
    },
    violations,
    acceptance: facts.criteria.map(({ criterion, state, evidence }) => ({
      id: criterion.id,
      state,
      evidence: clip(facts.mask(evidence), 300),
    })),
    ...(reproduction
      ? {
          reproduction: {
            state: reproduction.state === 'proven' ? 'proven' : 'unknown',
            evidence: clip(facts.mask(reproduction.evidence), 300),
          },
        }
      : {}),
    proofs: facts.proofs.map(({ what, state, evidence }) => ({
      id: what,
      state: state === 'proven' || (removes && what === 'new-behaviour') ? 'proven' : 'unknown',
      evidence:
        state !== 'proven' && removes && what === 'new-behaviour'
          ? 'A person approved what it removes.'
          : clip(facts.mask(evidence), 300),
    })),
    approved: approvals.map(({ approved }) => approved),
    unverified_constraints: facts.contract.constraints,
    drift: driftOf(facts),
    inherited: inheritedIn(facts),
    pending: tally.pending,
    deferred_to_ci: facts.postponed.filter(({ when }) => when === 'ci').map(({ id }) => id),
    not_checked: facts.notChecked.map(({ id, reason }) => ({ id, reason: clip(facts.mask(reason), 300) })),
    checks,
    checks_run: finished.filter((check) => !check.cached).length + built.length,
    checks_cached: finished.filter((check) => check.cached).length,
    checks_skipped: tally.skipped,
    duration_ms: tally.durationMs,
  };
}

/** A failure of a whole run is listed once, however many files it kept from running. */
function inheritedIn(facts: FactSet): Verdict['inherited'] {
  const runs = new Set<string>();
  return facts.checkOutcomes.flatMap((checkOutcome) => {
    const rule = (checkOutcome.inherited.length > 0 && ruleOf(facts, checkOutcome)) || checkOutcome.check.id;
    return checkOutcome.inherited.flatMap((failure) => {
      const message = clip(facts.mask(headlineOf(checkOutcome, failure)), 200);
      if (runs.has(message)) return [];
      if (failure.level === 'run') runs.add(message);
      return { rule_id: rule, ...placeOf(facts, { check: checkOutcome.check, ...failure }), message };
    });
  });
}

function worstFirst(violations: Violation[]): Violation[] {
  const sorted = violations.toSorted((a, b) => Number(b.severity === 'block') - Number(a.severity === 'block'));
  const seen = new Set<string>();
  return sorted.filter(({ id }) => !seen.has(id) && seen.add(id));
}

function statusOf({ check, result, pending, obstacle, introduced, flaky, inherited }: CheckOutcome): CheckRecord['status'] {
  if (obstacle || (result?.failedBuild && result.failedBuild !== check.id)) return 'unknown';
  const reports = Object.values(result?.apis ?? {});
  if (introduced.length > 0 || reports.some(({ changes }) => changes.some(({ effect }) => effect === 'breaking')))
    return 'failed';
  if (reports.some(({ unknowns }) => unknowns.length > 0)) return 'unknown';
  return pending ? 'pending' : flaky.length > 0 ? 'flaky' : inherited.length > 0 ? 'inherited' : 'passed';
}

function recordOf(facts: FactSet, checkOutcome: CheckOutcome, { since }: Tally): CheckRecord {
  const { check, result } = checkOutcome;
  return {
    id: check.id,
    kind: check.command.kind,
    project: check.command.project,
    status: statusOf(checkOutcome),
    cached: result !== undefined && (result.finishedAt < since || result.nx?.hit === true),
    rule_version: RULE_VERSION,
    baseline: facts.baseline.commit,
    command: shownLine((check.builds.find(({ command }) => command.id === check.id) ?? check).command),
    input_hash: check.key,
    nx_hash: result?.nx?.hash,
    nx_cache_hit: result?.nx?.hit,
    remote: result?.from,
    duration_ms: result?.durationMs,
    log: result?.log,
  };
}
