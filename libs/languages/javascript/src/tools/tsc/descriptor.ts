import type { CompilerDescriptor } from '../descriptor.ts';
import { tscDriver, warmTsc } from './provider.ts';

export const tsc: CompilerDescriptor = {
  kind: 'typecheck',
  script: { programs: ['tsc', 'tsgo', 'vue-tsc'], watchFlags: ['-w'] },
  tested: { name: 'TypeScript', package: 'typescript', otherPackages: { tsgo: '@typescript/native-preview' }, majors: [5, 6, 7] },
  driver: tscDriver,
  trial: async (place, command) => (await import('./trial.ts')).tryCompiler(place, command),
  executors: {},
  warm: warmTsc,
  emits: true,
};
