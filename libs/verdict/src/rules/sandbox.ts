import { listed, unique, type BuiltInRule } from '@oguard/model';
import { placeOfChange } from './places.ts';

/** The results stand, but the policy asked for more than this machine could hold. */
export const sandbox: BuiltInRule = (facts) => {
  const ids = unique(facts.standings.filter(({ result }) => result?.unconfined).map(({ check }) => check.command.id));
  if (ids.length === 0) return [];
  return [
    {
      rule: 'sandbox.unavailable',
      basis: 'fact',
      identity: 'network',
      ...placeOfChange(facts),
      message: `\`network: false\` was not held for ${listed(ids)}, which ran with the network.`,
      evidence: 'It takes Linux, and a bubblewrap that may make namespaces.',
      reproduce: 'bwrap --dev-bind / / --unshare-net true',
      nextAction: 'Tell the user, who can install bubblewrap or allow the network in the policy. The code needs no change.',
    },
  ];
};
