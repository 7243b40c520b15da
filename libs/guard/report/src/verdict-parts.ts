// What people look for in a verdict.
import type { Contract, ProofLine, Verdict, Violation } from '@oguard/model';

/** The request that would settle a finding, if the agent has made one, and else the finding itself. */
export const approvalIdOf = ({ id, request_id }: Violation): string => request_id ?? id;

const OWED: Record<string, string> = {
  reproduction: 'The bug shows before the fix, and not after it',
  'new-behaviour': 'A test shows new behaviour',
  metric: 'The metric improved',
  hold: 'Another metric did not worsen',
  forward: 'The migration works',
  compatibility: 'What came before still works',
  recovery: 'The migration can be recovered from',
  security: 'The security check passes',
  conclusion: 'A conclusion is stated',
};

/** The criteria, then what the kind of task owes. */
export function proofsOf({ acceptance, reproduction, proofs }: Verdict, contract: Contract | undefined): ProofLine[] {
  const owed = [...(reproduction ? [{ id: 'reproduction', ...reproduction }] : []), ...proofs];
  return [
    ...acceptance.map((each) => ({
      ...each,
      statement: contract?.acceptance.find(({ id }) => id === each.id)?.statement ?? each.id,
    })),
    ...owed.map((each) => ({ ...each, statement: OWED[each.id] ?? each.id })),
  ];
}
