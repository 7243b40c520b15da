import type { BuiltInRule } from '@oguard/model';
import { listed, unique } from '@oguard/util';
import { placeOfChange } from './places.ts';

/** The policy asked for more than this machine could hold. Those checks are unknown, and this says what would help. */
export const sandbox: BuiltInRule = (facts) => {
  const ids = unique(facts.checkOutcomes.filter(({ obstacle }) => obstacle?.lacksSandbox).map(({ check }) => check.command.id));
  if (ids.length === 0) return [];
  return [
    {
      rule: 'sandbox.unavailable',
      basis: 'fact',
      identity: 'network',
      ...placeOfChange(facts),
      message: `This system has no sandbox that could keep ${listed(ids)} off the network.`,
      evidence: 'It takes sandbox-exec on macOS. On Linux it takes bubblewrap or unshare, and the right to make namespaces.',
      reproduce: 'bwrap --dev-bind / / --unshare-net true',
      nextAction: 'Tell the user, who can install bubblewrap or allow the network in the policy.',
    },
  ];
};
