import { createHash } from 'node:crypto';
import { clip, type FactSet, type Finding, type Mode, type Severity, type Violation } from '@oguard/model';

/** Raised when a rule's meaning changes, so that a stored result says which one made it. */
export const RULE_VERSION = 1;

type Policy = Severity | Record<Mode, Severity | 'silent'>;

const IN_FINAL: Policy = { fast: 'silent', final: 'block' };
const RISING: Policy = { fast: 'warn', final: 'block' };

/** Any other rule blocks. */
const SEVERITIES = new Map<string, Policy>([
  ['acceptance.unknown', IN_FINAL],
  ['bugfix.no-reproduction', IN_FINAL],
  ['check.unknown', RISING],
  ['scope.expanded', RISING],
  ['test.flaky', 'warn'],
  ['test.missing', 'warn'],
  ['dependency.added', 'warn'],
]);

export const findingId = (rule: string, identity: string): string =>
  createHash('sha256').update(`${rule}\0${identity}`).digest('hex').slice(0, 12);

/** Turns what a rule observed into what is to be done about it. Undefined when there is nothing to say. */
export function decide(finding: Finding, facts: FactSet, tree: string): Violation | undefined {
  const id = findingId(finding.rule, finding.identity);
  const policy = SEVERITIES.get(finding.rule) ?? 'block';
  const usual = typeof policy === 'string' ? policy : policy[facts.mode];
  const decision = finding.needsPerson ? facts.decisions.get(id) : undefined;
  if (usual === 'silent' || decision === 'approved') return undefined;
  return {
    id,
    rule_id: finding.rule,
    rule_version: RULE_VERSION,
    // An inference can only warn.
    severity: finding.basis === 'inference' ? 'warn' : (finding.severity ?? usual),
    basis: finding.basis,
    file: finding.file,
    line: finding.line,
    message: clip(finding.message, 300),
    evidence: clip(finding.evidence, 500),
    reproduce: finding.reproduce,
    next_action: decision === 'rejected' ? 'A person rejected this. Undo it.' : finding.nextAction.replace('{id}', id),
    ...(finding.needsPerson && !decision ? { needs_approval: true } : {}),
    baseline: facts.baseline.commit,
    command: finding.source?.command ?? `oguard check ${facts.guard.flags}`.trim(),
    input_hash: finding.source?.key ?? tree,
  };
}
