import { restartIdentity } from '@oguard/contract';
import type { Facts } from '../facts/facts.ts';
import { UNDO_OR_ASK, VIA_GUARD, type Finding } from '../finding.ts';
import { BLOCKS, defineRule } from '../rule.ts';
import { observed } from '../shared/observations.ts';
import { placeOfChange } from '../shared/places.ts';

/** A way in which the agent loosened its own contract after the work began. */
type Loosening = Omit<Finding, 'file' | 'line' | 'reproduce'>;

export const policyLoosened = defineRule({
  id: 'policy.loosened',
  severity: BLOCKS,
  meaning: "The contract, the policy or a tool's settings ask less than they did.",
  on: {
    'observed loosening': (observation) => ({
      ...observed(observation),
      needsPerson: true,
      nextAction: UNDO_OR_ASK,
    }),
    'observed possible-loosening': (observation) => ({
      ...observed(observation),
      basis: 'inference',
      nextAction: 'Undo it if fewer faults are caught now.',
    }),
    amendments: (facts: Facts<'contract' | 'session' | 'requests' | 'impact'>) =>
      [...waivers(facts), ...waitingAmendments(facts), ...looserRestart(facts)].map((loosening) => ({
        ...loosening,
        ...placeOfChange(facts),
        reproduce: VIA_GUARD,
        needsPerson: true,
      })),
  },
});

function waivers({ contract, session }: Facts<'contract' | 'session'>): Loosening[] {
  return contract.acceptance.flatMap(({ id, statement, notApplicable }) => {
    if (!notApplicable?.needsApproval) return [];
    return {
      identity: `${session} ${id} ${notApplicable.reason}`,
      coversContent: statement,
      message: `${id} was marked not applicable after the work began.`,
      evidence: notApplicable.reason,
      nextAction: UNDO_OR_ASK,
    };
  });
}

function waitingAmendments({ requests }: Facts<'requests'>): Loosening[] {
  return requests
    .filter((request) => 'amendment' in request && request.decision === undefined)
    .map(({ identity, summary }) => ({
      identity,
      message: `An amendment waits for a person: ${summary}`,
      evidence: 'It loosens the contract after the work began. Until it is approved, the contract holds as it was.',
      nextAction: 'Ask a person, who answers with: oguard approve {id}. To take it back: oguard amend --withdraw {id}',
    }));
}

function looserRestart({ contract, session }: Facts<'contract' | 'session'>): Loosening[] {
  if (!contract.loosenedByRestart?.length) return [];
  return [
    {
      identity: restartIdentity(session, contract),
      message: 'The same goal was started again with a looser contract, after the work began.',
      evidence: `Starting again would: ${contract.loosenedByRestart.join('; ')}`,
      nextAction: 'Start again with the earlier terms and --baseline, or ask a person, who answers with: oguard approve {id}',
    },
  ];
}
