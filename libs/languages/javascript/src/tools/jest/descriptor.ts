import { thresholdsApply } from '../../checks/coverage/thresholds.ts';
import { withoutFlag } from '../arguments.ts';
import type { RunnerDescriptor } from '../descriptor.ts';
import { driverOf } from '../driver.ts';
import { jestExecutor } from './executor.ts';
import { jestProvider, jestTrialLine, warmJest } from './provider.ts';

export const jest: RunnerDescriptor = {
  kind: 'test',
  // Its `-w` is the number of workers.
  script: { programs: ['jest'], updateFlags: ['-u'] },
  tested: { name: 'Jest', package: 'jest', majors: [29, 30] },
  driver: driverOf(jestProvider),
  trial: async (place, command) => (await import('./trial.ts')).tryJest(place, command),
  executors: { '@nx/jest:jest': jestExecutor },
  warm: warmJest,
  layout: async (place, command) => (await import('./layout.ts')).jestLayout(place, command),
  observedAs: 'jest',
  hasTransformCache: true,
  passWithNoTests: ['--passWithNoTests'],
  // What can be recorded has Jest's usual runners, which ours stand in for.
  trialLine: ({ command, recorder }, files) => recorder && jestTrialLine(command, files),
  coverage: {
    hasThresholds: thresholdsApply,
    argumentsOf: ({ args }, reports) => ({
      kept: withoutFlag(args, /^--(coverage-?directory|output-?file)$/i),
      added: ['--watchman=false', ...(reports ? [`--coverageDirectory=${reports}`] : [])],
    }),
  },
};
