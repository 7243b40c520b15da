import type { RunnerDescriptor } from '../descriptor.ts';
import { noBrowserInstalled } from './browsers.ts';
import { playwrightDriver } from './provider.ts';

export const playwright: RunnerDescriptor = {
  kind: 'test',
  script: {
    programs: ['playwright'],
    subcommand: 'test',
    wholeWith: /^--(list|no-deps|test-list(-invert)?)(=|$)/,
    watchFlags: ['--debug'],
    updateFlags: ['-u'],
  },
  // Before 1.50, no flag keeps it from writing a missing snapshot.
  tested: { name: 'Playwright', package: '@playwright/test', majors: [1], leastMinor: 50 },
  driver: playwrightDriver,
  trial: async (place, command) => (await import('./trial.ts')).tryPlaywright(place, command),
  executors: {},
  layout: async (place, command) => (await import('./layout.ts')).playwrightLayout(place, command),
  observedAs: undefined,
  endToEnd: true,
  ownModule: /^(@playwright\/(test|experimental-ct-\w+)|playwright\/test)$/,
  lacks: noBrowserInstalled,
  passWithNoTests: ['--pass-with-no-tests'],
  trialLine: () => undefined,
  coverage: { hasThresholds: () => false, argumentsOf: ({ args }) => ({ kept: args, added: [] }) },
};
