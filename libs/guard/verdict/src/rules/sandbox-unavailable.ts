import { listed, unique } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { defineRule, WARNS } from '../rule.ts';
import { placeOfChange } from '../shared/places.ts';

export const sandboxUnavailable = defineRule({
  id: 'sandbox.unavailable',
  severity: WARNS,
  meaning: 'A command that the policy denies the network was not run, for want of a sandbox.',
  on: {
    // `check.unknown` reports that these checks have no result. This says what would help.
    sandbox(facts: Facts<'checkOutcomes' | 'impact'>) {
      const ids = unique(
        facts.checkOutcomes.filter(({ obstacle }) => obstacle?.lacksSandbox).map(({ check }) => check.command.id),
      );
      if (ids.length === 0) return [];
      return {
        identity: 'network',
        ...placeOfChange(facts),
        message: `This system has no sandbox that could keep ${listed(ids)} off the network.`,
        evidence: 'It takes sandbox-exec on macOS. On Linux it takes bubblewrap or unshare, and the right to make namespaces.',
        reproduce: { via: 'shell', line: 'bwrap --dev-bind / / --unshare-net true' },
        nextAction: 'Tell the user, who can install bubblewrap or allow the network in the policy.',
      };
    },
  },
});
