import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { configDefaults, defineConfig } from 'vitest/config';

const { paths } = JSON.parse(readFileSync(resolve(import.meta.dirname, 'tsconfig.base.json'), 'utf8')).compilerOptions;
const HOUR = 3_600_000;

// The inner ring is the libraries' own tests, which start no program. The middle one is `tests`, and the outer one has the tag.
export default defineConfig(({ mode }) => {
  const isUnit = mode === 'unit';
  const long = mode === 'long' || Boolean(process.env.OGUARD_TEST_LONG);
  return {
    resolve: {
      alias: Object.fromEntries(Object.keys(paths).map((name) => [name, resolve(import.meta.dirname, paths[name][0])])),
    },
    test: {
      include: ['libs/*/*/test/**/*.test.ts', ...(isUnit ? [] : ['tests/**/*.test.ts'])],
      tags: [
        { name: 'outer', description: 'Needs more than Node and git: a browser, another language, a terminal or a sandbox.' },
      ],
      exclude: [...configDefaults.exclude, ...(long ? [] : ['tests/long/**'])],
      env: long ? { OGUARD_TEST_LONG: '1' } : {},
      globalSetup: isUnit ? [] : 'tools/toolchains.mjs',
      // End-to-end tests start real runners, so these limits only catch a hang.
      testTimeout: long ? 12 * HOUR : 300_000,
      hookTimeout: long ? HOUR : 600_000,
      // Some tests mostly wait, for a time limit or an idle worker.
      maxWorkers: availableParallelism() + (isUnit ? 0 : 1),
    },
  };
});
