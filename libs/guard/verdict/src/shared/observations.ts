// For rules about what the text of a change shows.
import type { Observation } from '@oguard/model';
import type { Facts } from '../facts/facts.ts';
import type { Finding } from '../finding.ts';

/** An observation as a finding, which its rule completes with the next action. */
export function observed({ identity, content, file, line, message, evidence }: Observation): Omit<Finding, 'nextAction'> {
  return { identity, coversContent: content, file, line, message, evidence, reproduce: { via: 'diff', path: file } };
}

/** An exception belongs to a session, so without one there is only the user to tell. */
export const orExcept = (rule: string, { session }: Facts<'session'>): string =>
  `If it has to be so, ${session ? `ask a person: oguard except ${rule} --scope FILE --reason TEXT` : 'tell the user why.'}`;
