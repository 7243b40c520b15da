// For rules about what the text of a change shows.
import type { Observation } from '@oguard/model';
import type { Facts } from '../facts/facts.ts';
import type { Finding } from '../finding.ts';

/** An observation as a finding, which its rule completes with the next action. */
export function observed({ identity, content, file, line, message, evidence }: Observation): Omit<Finding, 'nextAction'> {
  return { identity, coversContent: content, file, line, message, evidence, reproduce: { via: 'diff', path: file } };
}

/** An exception belongs to a session. Only an agent under the hooks is given one when it asks. */
export const orExcept = (rule: string, { session, contract }: Facts<'session' | 'contract'>): string =>
  `If it has to be so, ${session || contract.undeclared ? `ask a person: oguard except ${rule} --scope FILE --reason TEXT` : 'tell the user why.'}`;
