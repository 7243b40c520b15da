import type { LinterDescriptor } from '../descriptor.ts';
import { driverOf } from '../driver.ts';
import { eslintExecutor } from './executor.ts';
import { ESLINT } from './flags.ts';
import { eslintProvider, withExtensions } from './provider.ts';

export const eslint: LinterDescriptor = {
  kind: 'lint',
  script: { programs: ['eslint'], dryRunFlag: '--fix-dry-run' },
  tested: { name: 'ESLint', package: 'eslint', majors: [8, 9, 10] },
  driver: withExtensions(driverOf(eslintProvider)),
  trial: async (place, command) => (await import('./trial.ts')).tryEslint(place, command),
  executors: { '@nx/eslint:lint': eslintExecutor },
  flags: ESLINT,
  settings: /eslint/,
  alsoLints: undefined,
  mayLintProse: true,
};
