import { withoutFlag } from '../arguments.ts';
import type { RunnerDescriptor } from '../descriptor.ts';
import { driverOf } from '../driver.ts';
import { bunTestProvider } from './provider.ts';

export const bunTest: RunnerDescriptor = {
  kind: 'test',
  script: {
    programs: ['bun'],
    subcommand: 'test',
    wholeWith: /^--(cwd|files-from)(=|$)/,
    watchFlags: ['--hot'],
    updateFlags: ['-u', '--update-timings'],
  },
  // Before 1.3, its report has neither a test's line nor its groups.
  tested: { name: 'Bun', package: 'bun', majors: [1], leastMinor: 3, isRuntime: true },
  driver: driverOf(bunTestProvider),
  trial: async (place, command) => (await import('./trial.ts')).tryBunTest(place, command),
  executors: {},
  layout: async (place, command) => (await import('./layout.ts')).bunTestLayout(place, command),
  observedAs: undefined,
  ownModule: /^bun:test$/,
  loadsFilesInTurn: true,
  passWithNoTests: ['--pass-with-no-tests'],
  trialLine: () => undefined,
  coverage: {
    hasThresholds: (args, configured) =>
      configured?.hasThresholds === true && (configured.enabled || args.some((word) => /^--coverage($|-reporter)/.test(word))),
    argumentsOf: ({ args }, reports) => ({
      kept: withoutFlag(args, /^--coverage-dir$/),
      added: reports ? [`--coverage-dir=${reports}`] : [],
    }),
    missedIn(output) {
      const [, functions, lines] = /^All files\s*\|\s*([\d.]+)\s*\|\s*([\d.]+)/m.exec(output) ?? [];
      const allPassed = /^ 0 fail$/m.test(output) && !/^ \d+ errors?$/m.test(output);
      return functions && allPassed
        ? `Coverage is below the coverageThreshold of bunfig.toml\n  at ${functions}% of all functions and ${lines}% of all lines`
        : undefined;
    },
  },
};
