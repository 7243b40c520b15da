import type { RunnerDescriptor } from '../descriptor.ts';
import { driverOf } from '../driver.ts';
import { vitestCoverage } from './coverage.ts';
import { vitestExecutor } from './executor.ts';
import { vitestProvider, vitestTrialLine, warmVitest } from './provider.ts';

export const vitest: RunnerDescriptor = {
  kind: 'test',
  script: { programs: ['vitest'], otherSubcommands: ['bench', 'typecheck'], watchFlags: ['-w', '--no-run'], updateFlags: ['-u'] },
  tested: { name: 'Vitest', package: 'vitest', majors: [1, 2, 3, 4, 5] },
  driver: driverOf(vitestProvider),
  trial: async (place, command) => (await import('./trial.ts')).tryVitest(place, command),
  executors: { '@nx/vite:test': vitestExecutor, '@nx/vitest:test': vitestExecutor },
  warm: warmVitest,
  layout: async (place, command) => (await import('./layout.ts')).vitestLayout(place, command),
  observedAs: 'vitest',
  passWithNoTests: ['--passWithNoTests'],
  once(args) {
    if (args[0] === 'related') return [...args, '--run'];
    return ['run', ...args.slice(/^(run|watch|dev)$/.test(args[0] ?? '') ? 1 : 0)];
  },
  coverage: vitestCoverage,
  trialLine: ({ command }) => vitestTrialLine(command),
};
