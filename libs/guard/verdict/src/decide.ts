import { provisionsOf } from '@oguard/contract';
import {
  BUILT_IN_RULES,
  type FactSet,
  type Finding,
  type Provision,
  type Severity,
  type Verdict,
  type Violation,
} from '@oguard/model';
import { clip, groupBy, isInside, memoize } from '@oguard/util';
import { answersTo } from './answers.ts';

/** Raised when a rule's meaning changes, so that a stored result says which one made it. */
export const RULE_VERSION = 1;

const MOST_CONSUMERS = 10;

export type Outcome = { violation: Violation } | { approved: Verdict['approved'][number]; removal: boolean };

const severitiesIn = memoize((provisions: Provision[]) => groupBy(provisionsOf(provisions, 'severity'), ({ id }) => id));

/** The global policy may set a severity. A module may only raise it, for its own files. */
function severityOf(finding: Finding, usual: Severity, facts: FactSet): Severity {
  const stated =
    severitiesIn(facts.provisions)
      .get(finding.rule)
      ?.filter(({ from }) => isInside(finding.file, from.folder)) ?? [];
  if (finding.provisional) return finding.severity ?? usual;
  if (stated.some(({ severity }) => severity === 'block')) return 'block';
  return stated.some(({ from }) => from.layer !== 'module') ? 'warn' : (finding.severity ?? usual);
}

const afterRejection = ({ rule, needsPerson }: Finding): string =>
  rule === 'check.unknown' && needsPerson
    ? 'A person refused to let this step run. Ask them how the check should run without it.'
    : 'A person rejected this. Undo it.';

/** Turns what a rule observed into what is to be done about it. Undefined when there is nothing to say. */
export function decide(finding: Finding, facts: FactSet, tree: string): Outcome | undefined {
  const usual = BUILT_IN_RULES.get(finding.rule)?.[facts.mode] ?? 'block';
  if (usual === 'silent') return undefined;
  const { id, topic, approvedBy, isRejected, asked, outgrown } = answersTo(finding, facts);
  const ids = id === topic ? { id } : { id, topic };
  const letThrough = approvedBy !== undefined;
  // A person can accept that something was not seen, but cannot make it seen.
  if (letThrough && finding.rule !== 'check.unknown')
    return {
      approved: { ...(approvedBy === id ? ids : { id: topic }), rule_id: finding.rule, file: finding.file, by: approvedBy },
      removal: finding.removal === true,
    };

  const guessed = finding.objective?.inferred?.includes('kind') === true;
  const basis = guessed ? 'inference' : finding.basis;
  const advice = asked
    ? `A person was asked, and answers with: oguard approve ${asked.id}`
    : outgrown && !letThrough
      ? `The exception ${outgrown.id} was asked for other code. Mend this, or ask a person, who answers with: oguard approve ${id}`
      : `${finding.nextAction.replaceAll('{id}', id)}${guessed ? ` The kind ${finding.objective!.kind} was only suggested; state it with: oguard amend --kind KIND` : ''}`;
  return {
    violation: {
      ...ids,
      rule_id: finding.rule,
      rule_version: RULE_VERSION,
      // An inference can only warn.
      severity: basis === 'inference' || letThrough ? 'warn' : severityOf(finding, usual, facts),
      basis,
      file: finding.file,
      line: finding.line,
      message: clip(facts.mask(finding.message), 300),
      // A witness that is cut no longer compiles.
      evidence: clip(facts.mask(finding.evidence), finding.rule === 'api.breaking' ? 2000 : 500),
      reproduce: finding.reproduce,
      next_action: isRejected ? afterRejection(finding) : advice,
      ...((finding.needsPerson || asked || outgrown) && !isRejected && !letThrough ? { needs_approval: true } : {}),
      ...(finding.consumers?.length ? { consumers: finding.consumers.slice(0, MOST_CONSUMERS) } : {}),
      baseline: facts.baseline.commit,
      command: finding.source?.command ?? `oguard check ${facts.guard.flags}`.trim(),
      input_hash: finding.source?.key ?? tree,
    },
  };
}
