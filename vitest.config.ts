import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

const { paths } = JSON.parse(readFileSync(resolve(import.meta.dirname, 'tsconfig.base.json'), 'utf8')).compilerOptions;

export default defineConfig({
  resolve: { alias: Object.fromEntries(Object.keys(paths).map((name) => [name, resolve(import.meta.dirname, paths[name][0])])) },
  test: {
    include: ['{libs,executors}/*/test/**/*.test.ts', 'tests/**/*.test.ts'],
    globalSetup: 'tests/support/toolchains.ts',
    // End-to-end tests start real runners, so these limits only catch a hang.
    testTimeout: 300_000,
    hookTimeout: 600_000,
    maxWorkers: availableParallelism(),
  },
});
