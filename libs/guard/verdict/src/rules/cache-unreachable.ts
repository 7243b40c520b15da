import { VIA_GUARD } from '../finding.ts';
import { defineRule, WARNS } from '../rule.ts';
import { observed } from '../shared/observations.ts';

export const cacheUnreachable = defineRule({
  id: 'cache.unreachable',
  severity: WARNS,
  meaning: 'The remote cache could not be used, so the checks ran here.',
  on: {
    'observed cache-unreachable': (observation) => ({
      ...observed(observation),
      reproduce: VIA_GUARD,
      nextAction: 'Mend NX_SELF_HOSTED_REMOTE_CACHE_SERVER or its access token, or unset it. The code needs no change.',
    }),
  },
});
