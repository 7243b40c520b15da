// The verdict as its JSON has it.
import { unverifiedConstraints } from '@oguard/contract';
import type { CheckOutcome, CheckRecord, Proof, Untestable, Verdict } from '@oguard/model';
import { clip, unique } from '@oguard/util';
import { changedLinesOf } from './changed-lines.ts';
import { comparisonRecords } from './compared-functions.ts';
import { RULE_VERSION } from './decide.ts';
import type { Facts, GatheredFacts } from './facts/facts.ts';
import { isUnder } from './is-under.ts';
import type { Lookups } from './lookups.ts';
import { commandOf } from './reproduce.ts';
import { driftOf, riskOf } from './shared/drift.ts';
import { headlineOf, ruleOf } from './shared/failures.ts';
import { placeOf } from './shared/places.ts';
import { unverifiedBehaviour, WHY_UNVERIFIED, whyNoEvidence, whyNoReproduction, whyUntestable } from './shared/unverified.ts';
import type { Tally } from './tally.ts';
import { uncheckedTests } from './shared/unchecked.ts';

interface Judgement extends Pick<Verdict, 'violations' | 'approved'> {
  /** A person agreed that the change takes something away, which stands in for new behaviour. */
  isRemovalApproved: boolean;
}

export function verdictDocument(judgement: Judgement, facts: GatheredFacts, tally: Tally, lookups: Lookups): Verdict {
  const { violations, approved, isRemovalApproved } = judgement;
  const { impact, reproduction } = facts;
  const shown = (text: string): string => clip(lookups.mask(text), 300);
  const evidenceOf = (evidence: string, why: Untestable | undefined): string => (why ? WHY_UNVERIFIED[why] : shown(evidence));
  const proofLine = ({ what, state, evidence }: Proof): Verdict['proofs'][number] => {
    if (state === 'proven') return { id: what, state, evidence: shown(evidence) };
    if (isRemovalApproved && what === 'new-behaviour')
      return { id: what, state: 'proven', evidence: 'A person approved what it removes.' };
    const why = what === 'new-behaviour' && state === 'missing' ? whyUntestable(facts) : undefined;
    return { id: what, state: 'unknown', evidence: evidenceOf(evidence, why) };
  };
  const blocks = violations.filter((violation) => violation.severity === 'block');
  const checks = facts.checkOutcomes.map((outcome) => recordOf(outcome, facts, tally));
  const finished = checks.filter((_, index) => facts.checkOutcomes[index]!.result);
  const otherBuilds = unique(
    facts.checkOutcomes.flatMap(({ result }) => (result && result.finishedAt >= tally.since ? result.built : [])),
  ).filter((id) => !checks.some((check) => check.id === id));

  return {
    schema_version: 1,
    status: blocks.length > 0 ? 'block' : violations.length > 0 ? 'warn' : 'pass',
    mode: facts.mode,
    session: facts.session,
    kind: facts.contract.kind,
    baseline: facts.baseline.commit,
    tree: tally.tree,
    next: blocks.length === 0 ? 'continue' : blocks.every((violation) => violation.needs_approval) ? 'ask_human' : 'correct',
    complete: tally.pending.length === 0 && !violations.some((violation) => isUnder(violation, 'check.unknown')),
    impact: {
      risk: riskOf(facts),
      modules: impact.modules,
      public_boundaries: impact.publicBoundaries,
      confidence: impact.confidence,
      uncertainty: impact.uncertainty,
      files: impact.changes.map((change) => change.path),
      symbols: unique(impact.changes.flatMap((change) => (change.role === 'source' ? change.symbols : []))),
    },
    violations,
    acceptance: facts.criteria.map((each) => ({
      id: each.criterion.id,
      state: each.state,
      evidence: evidenceOf(each.evidence, whyNoEvidence(each, facts)),
    })),
    ...(reproduction && {
      reproduction: {
        state: reproduction.state === 'proven' ? 'proven' : 'unknown',
        evidence: evidenceOf(reproduction.evidence, whyNoReproduction(facts)),
      },
    }),
    proofs: facts.proofs.map(proofLine),
    ...(facts.mode === 'fast' &&
      facts.newTests.length > 0 && { new_tests: facts.newTests.map((test) => ({ ...test, title: shown(test.title) })) }),
    approved,
    unverified_constraints: unverifiedConstraints(facts.contract),
    drift: driftOf(facts),
    inherited: inheritedIn(facts, lookups),
    pending: tally.pending,
    deferred_to_ci: facts.postponed.filter(({ when }) => when === 'ci').map(({ id }) => id),
    not_checked: [...unverifiedBehaviour(facts), ...facts.notChecked, ...uncheckedTests(facts.checkOutcomes)].map(
      ({ id, reason }) => ({ id, reason: shown(reason) }),
    ),
    changed_lines: facts.lineProof && changedLinesOf(facts.lineProof, (text) => lookups.mask(text)),
    compared_functions: facts.lineProof?.compared && comparisonRecords(facts.lineProof.compared, (text) => lookups.mask(text)),
    checks,
    checks_passed: checks.filter(({ status }) => status === 'passed').length,
    checks_run: finished.filter((check) => !check.cached).length + otherBuilds.length,
    checks_cached: finished.filter((check) => check.cached).length,
    checks_reused: checks.filter(({ reused }) => reused).length || undefined,
    reuse_stopped: tally.stoppedReuse?.length ? tally.stoppedReuse : undefined,
    checks_skipped: tally.skipped,
    duration_ms: tally.durationMs,
  };
}

/** A failure of a whole run is listed once, however many files it kept from running. */
function inheritedIn(facts: Facts<'checkOutcomes' | 'invariants' | 'impact'>, lookups: Lookups): Verdict['inherited'] {
  const failedRuns = new Set<string>();
  return facts.checkOutcomes
    .filter(({ inherited }) => inherited.length > 0)
    .flatMap((outcome) => {
      const rule = ruleOf(outcome, facts) ?? outcome.check.id;
      return outcome.inherited.flatMap((failure) => {
        const message = clip(lookups.mask(headlineOf(failure, outcome)), 200);
        if (failedRuns.has(message)) return [];
        if (failure.level === 'run') failedRuns.add(message);
        return { rule_id: rule, ...placeOf(facts, { check: outcome.check, ...failure }), message };
      });
    });
}

function statusOf({ check, result, pending, obstacle, introduced, flaky, inherited }: CheckOutcome): CheckRecord['status'] {
  if (obstacle || (result?.failedBuild && result.failedBuild !== check.id)) return 'unknown';
  const reports = Object.values(result?.apis ?? {});
  const breaksApi = reports.some(({ changes }) => changes.some(({ effect }) => effect === 'breaking'));
  if (introduced.length > 0 || breaksApi) return 'failed';
  if (reports.some(({ unknowns }) => unknowns.length > 0)) return 'unknown';
  if (pending) return 'pending';
  if (flaky.length > 0) return 'flaky';
  return inherited.length > 0 ? 'inherited' : 'passed';
}

function recordOf(outcome: CheckOutcome, { baseline }: Facts<'baseline'>, { since }: Tally): CheckRecord {
  const { check, result } = outcome;
  return {
    id: check.id,
    kind: check.command.kind,
    project: check.command.project,
    status: statusOf(outcome),
    cached: result !== undefined && (result.finishedAt < since || result.nx?.hit === true || result.reused !== undefined),
    reused: result?.reused,
    tests:
      check.subset && result?.partial && result.status === 'passed'
        ? { run: result.tests.length, of: check.subset.of }
        : undefined,
    rule_version: RULE_VERSION,
    baseline: baseline.commit,
    command: commandOf(check, check.id),
    input_hash: check.key,
    nx_hash: result?.nx?.hash,
    nx_cache_hit: result?.nx?.hit,
    remote: result?.from,
    duration_ms: result?.durationMs,
    log: result?.log,
  };
}
