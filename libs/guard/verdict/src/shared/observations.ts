// For rules about what the text of a change shows.
import type { Observation } from '@oguard/model';
import type { Finding } from '../finding.ts';

/** An observation as a finding, which its rule completes with the next action. */
export function observed({ identity, content, file, line, message, evidence }: Observation): Omit<Finding, 'nextAction'> {
  return { identity, coversContent: content, file, line, message, evidence, reproduce: { via: 'diff', path: file } };
}

export const orExcept = (rule: string): string =>
  `If it has to be so, ask a person: oguard except ${rule} --scope FILE --reason TEXT`;
