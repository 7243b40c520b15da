import { withoutFlag } from '../arguments.ts';
import type { RunnerDescriptor } from '../descriptor.ts';
import { REPORTING_FLAGS } from './flags.ts';
import { mochaDriver, mochaTrialLine } from './provider.ts';

export const mocha: RunnerDescriptor = {
  kind: 'test',
  script: { programs: ['mocha', '_mocha'], otherSubcommands: ['init', 'inspect'], watchFlags: ['-w'] },
  tested: { name: 'Mocha', package: 'mocha', majors: [8, 9, 10, 11, 12] },
  driver: mochaDriver,
  trial: async (place, command) => (await import('./trial.ts')).tryMocha(place, command),
  executors: {},
  layout: async (place, command) => (await import('./layout.ts')).mochaLayout(place, command),
  observedAs: 'mocha',
  passWithNoTests: [],
  trialLine: mochaTrialLine,
  coverage: {
    // Only c8 or nyc around it can have any.
    hasThresholds: () => false,
    // After `--100`, c8 would take `--reporter` for its own flag.
    argumentsOf: ({ args }) => ({ kept: withoutFlag(args, REPORTING_FLAGS), added: ['-R spec', '--no-watch'] }),
  },
};
