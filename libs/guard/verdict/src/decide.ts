// Turns what a rule found into what is to be done about it, given the policy and what people have answered.
import { provisionsOf } from '@oguard/contract';
import type { Provision, Severity, Verdict, Violation } from '@oguard/model';
import { clip, groupBy, isInside, memoize } from '@oguard/util';
import { answersTo, type Answers } from './answers.ts';
import type { Facts } from './facts/facts.ts';
import type { NamedFinding, Reproducer } from './finding.ts';
import { isUnder } from './is-under.ts';
import type { Lookups } from './lookups.ts';
import { commandOf, shellTextOf } from './reproduce.ts';
import { builtInRule } from './table.ts';

/** Raised when a rule's meaning changes, so that a stored result says which one made it. */
export const RULE_VERSION = 1;

const MOST_CONSUMERS = 10;
const LONGEST_MESSAGE = 300;
const LONGEST_EVIDENCE = 500;

/** A finding becomes a violation or is let through. It is neither if its rule is silent in this mode. */
export interface DecidedFinding {
  finding: NamedFinding;
  violation?: Violation;
  approved?: Verdict['approved'][number];
  /** For a question: the digest of what it is about. */
  content?: string | undefined;
}

type Needed = Facts<'mode' | 'provisions' | 'requests' | 'guard' | 'baseline' | 'commit' | 'impact'>;

export function decide(findings: NamedFinding[], facts: Needed, lookups: Lookups, tree: string): DecidedFinding[] {
  const shellText = memoize((reproducer: Reproducer) => shellTextOf(reproducer, facts, lookups));
  return findings.map((finding): DecidedFinding => {
    const rule = builtInRule(finding.rule);
    const usual = rule?.severity[facts.mode] ?? 'block';
    if (usual === 'silent') return { finding };

    const answers = answersTo(finding, facts.requests, lookups.approvals);
    const { id, topic, approvedBy, isRejected, isQuestion, asked, outgrown, files, content } = answers;
    const ids = id === topic ? { id } : { id, topic };
    const isApproved = approvedBy !== undefined;
    // A person can accept that something was not seen, but cannot make it seen. So that stays, as a warning.
    if (isApproved && !isUnder(finding, 'check.unknown'))
      return {
        finding,
        content,
        approved: { ...(approvedBy === id ? ids : { id: topic }), rule_id: finding.rule, file: finding.file, by: approvedBy },
      };

    const basis = restsOnGuessedKind(finding)
      ? 'inference'
      : (finding.basis ?? (rule?.severity.inference ? 'inference' : 'fact'));
    const { reproduce, consumers } = finding;
    const violation: Violation = {
      ...ids,
      rule_id: finding.rule,
      rule_version: RULE_VERSION,
      severity: basis === 'inference' || isApproved ? 'warn' : severityOf(finding, usual, facts.provisions),
      basis,
      file: finding.file,
      line: finding.line,
      message: clip(lookups.mask(finding.message), LONGEST_MESSAGE),
      evidence: clip(lookups.mask(finding.evidence), rule?.longestEvidence ?? LONGEST_EVIDENCE),
      reproduce: shellText(reproduce),
      next_action: asInstalled(nextActionFor(finding, answers), facts.guard.program),
      ...finding.marks,
      ...((finding.needsPerson || asked || outgrown) && !isRejected && !isApproved ? { needs_approval: true } : {}),
      ...(asked && !isRejected ? { request_id: asked.id } : {}),
      ...(isQuestion ? { covers: { from: facts.baseline.tree, to: tree, ...(files && { files, content }) } } : {}),
      ...(isRejected ? { rejected: true } : {}),
      ...(consumers?.length ? { consumers: consumers.slice(0, MOST_CONSUMERS) } : {}),
      baseline: facts.baseline.commit,
      command:
        reproduce.via === 'check' ? commandOf(reproduce.check, reproduce.build) : `oguard check ${facts.guard.flags}`.trim(),
      input_hash: reproduce.via === 'check' ? reproduce.check.key : tree,
    };
    return { finding, violation, content };
  });
}

/** A guard that the repository installs is not on the PATH. An approval keeps its bare form, since a person types it as a prompt. */
const asInstalled = (advice: string, program: string): string =>
  program.endsWith('/oguard') ? advice.replace(/\boguard(?= (start|check|prove|amend|except)\b)/g, program) : advice;

const restsOnGuessedKind = ({ objective }: NamedFinding): boolean => objective?.inferred?.includes('kind') === true;

const severitiesIn = memoize((provisions: Provision[]) => groupBy(provisionsOf(provisions, 'severity'), ({ id }) => id));

/** The global policy may set a severity. A module may only raise it, for its own files. */
function severityOf(finding: NamedFinding, usual: Severity, provisions: Provision[]): Severity {
  const own = finding.severity ?? usual;
  if (finding.provisional) return own;
  const stated = (severitiesIn(provisions).get(finding.rule) ?? []).filter(({ from }) => isInside(finding.file, from.folder));
  if (stated.some(({ severity }) => severity === 'block')) return 'block';
  return stated.some(({ from }) => from.layer !== 'module') ? 'warn' : own;
}

function nextActionFor(finding: NamedFinding, { id, approvedBy, isRejected, asked, outgrown }: Answers): string {
  if (isRejected)
    return isUnder(finding, 'check.unknown') && finding.needsPerson
      ? 'A person refused to let this step run. Ask them how the check should run without it.'
      : 'A person rejected this. Undo it.';
  if (asked) return `A person was asked, and answers with: oguard approve ${asked.id}`;
  if (outgrown && approvedBy === undefined)
    return `The exception ${outgrown.id} was asked for other code. Mend this, or ask a person, who answers with: oguard approve ${id}`;
  const advice = finding.nextAction.replaceAll('{id}', id);
  if (!restsOnGuessedKind(finding)) return advice;
  return `${advice} The kind ${finding.objective!.kind} was only suggested; state it with: oguard amend --kind KIND`;
}
