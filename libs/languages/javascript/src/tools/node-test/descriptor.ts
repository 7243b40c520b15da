import type { RunnerDescriptor } from '../descriptor.ts';
import { driverOf } from '../driver.ts';
import { nodeTestProvider, nodeTestTrialLine } from './provider.ts';

export const nodeTest: RunnerDescriptor = {
  kind: 'test',
  script: { programs: ['node', 'tsx'], onlyWith: '--test' },
  tested: { name: 'Node', package: 'node', majors: [20, 22, 24, 26] },
  driver: driverOf(nodeTestProvider),
  trial: async (place, command) => (await import('./trial.ts')).tryNodeTest(place, command),
  executors: {},
  layout: async (place, command) => (await import('./layout.ts')).nodeTestLayout(place, command),
  observedAs: 'node-test',
  passWithNoTests: [],
  trialLine: ({ command }) => nodeTestTrialLine(command),
  coverage: {
    hasThresholds(args) {
      const flags = args.join(' ');
      return /--test-coverage-(lines|branches|functions)/.test(flags) && flags.includes('--experimental-test-coverage');
    },
    argumentsOf: ({ args }) => ({ kept: args, added: [] }),
  },
};
