import { defineRule, WARNS } from '../rule.ts';
import { observed } from '../shared/observations.ts';

export const approvalInvalid = defineRule({
  id: 'approval.invalid',
  severity: WARNS,
  meaning: 'A signed approval in the change is altered, expired, or not by one of the approvers.',
  on: {
    'observed approval-refused': (observation) => ({
      ...observed(observation),
      nextAction: 'Remove the file, and ask one of the approvers to sign again.',
    }),
  },
});
