// Which findings are the agent's to mend.
import type { Conversation, Verdict, Violation } from '@oguard/model';
import { isGuardFile, isProse } from '@oguard/util';
import { isAboutPendingChecks, isUnder } from '@oguard/verdict';

export const isBlock = (violation: Violation): boolean => violation.severity === 'block' && !isAboutPendingChecks(violation);

/** The agent can undo a weakening, though only a person can allow it. Once it has asked, it waits like any other question. */
const isUnaskedWeakening = (violation: Violation): boolean =>
  violation.request_id === undefined && (isUnder(violation, 'test.weakened') || isUnder(violation, 'policy.loosened'));

/** Something could not be checked before the change either: a tool is missing, or the code's tests fail or are skipped. */
export function isOldGap(violation: Violation, { checks, session }: Verdict): boolean {
  if (violation.preexisting) return true;
  if (!isUnder(violation, 'check.unknown')) return false;
  const status = checks.find(({ input_hash }) => input_hash === violation.input_hash)?.status;
  return status === 'inherited' || (status === 'passed' && session === null);
}

/** Given that the agent made the change which the verdict is about. */
export const isAgentsToMend = (violation: Violation, verdict: Verdict): boolean =>
  isBlock(violation) &&
  !isOldGap(violation, verdict) &&
  violation.carried_from === undefined &&
  (!violation.needs_approval || isUnaskedWeakening(violation));

export const isUsersScope = ({ usersFiles = [] }: Conversation, { rule_id, file }: Violation): boolean =>
  rule_id.startsWith('scope.') && usersFiles.includes(file);

/** Whether it asks for evidence that only a working check can give. */
export const wantsEvidence = ({ rule_id }: Violation): boolean =>
  /^(acceptance\.unknown|bugfix\.no-reproduction|feature\.nothing-new|metric\.not-improved|\w+\.unproven)$/.test(rule_id);

/** Whether it is about what was declared, and not about what broke. */
export const isAboutObjective = ({ rule_id }: Violation): boolean =>
  /^(acceptance|bugfix|feature|metric|migration|maintenance|investigation|scope)\.|^test\.(expectation-changed|vacuous)$/.test(
    rule_id,
  );

/** Each finding once, less those of another list. */
export function without(violations: Violation[], others: Violation[]): Violation[] {
  const seen = new Set(others.map(({ id }) => id));
  return violations.filter(({ id }) => {
    const isNew = !seen.has(id);
    seen.add(id);
    return isNew;
  });
}

/** Where nothing in the change is near the scope that was guessed from the goal, the guess is what is wrong. */
export function isMissedGuess({ rule_id }: Violation, { impact, violations }: Verdict): boolean {
  if (rule_id !== 'scope.unrelated') return false;
  const unrelated = violations.filter((each) => each.rule_id === rule_id);
  return unrelated.length >= impact.files.filter((path) => !isProse(path) && !isGuardFile(path)).length;
}
