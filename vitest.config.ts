import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const { paths } = JSON.parse(readFileSync(resolve(import.meta.dirname, 'tsconfig.base.json'), 'utf8')).compilerOptions;
const HOUR = 3_600_000;

// Starting a program copies the page tables of a test's process, which takes a ninth of the time with large pages.
// The other settings spare short programs the faults of handing memory back and asking for it again.
const MALLOC = ['hugetlb=1', 'arena_max=1', `trim_threshold=${2 ** 28}`, `mmap_threshold=${2 ** 25}`];
process.env.GLIBC_TUNABLES ??= MALLOC.map((setting) => `glibc.malloc.${setting}`).join(':');

const testsIn = (folder: string): string[] =>
  readdirSync(resolve(import.meta.dirname, folder), { recursive: true, encoding: 'utf8' })
    .map((path) => `${folder}/${path.replaceAll('\\', '/')}`)
    .filter((path) => path.endsWith('.test.ts'));

const mocksAModule = (path: string): boolean =>
  /^\s*vi\.(mock|doMock)\(/m.test(readFileSync(resolve(import.meta.dirname, path), 'utf8'));

/** The files that start programs go first, so that the short ones fill the cores at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId, project }: TestSpecification): number => {
      if (project.config.isolate) return 0;
      return moduleId.startsWith(`${project.config.root}/tests/`) ? 1 : 2;
    };
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

// The inner ring is the libraries' own tests, which start no program. The middle one is `tests`, and the outer one has the tag.
export default defineConfig(({ mode }) => {
  const isUnit = mode === 'unit';
  const long = mode === 'long' || Boolean(process.env.OGUARD_TEST_LONG);
  const files = [...testsIn('libs'), ...(isUnit ? [] : testsIn('tests'))].filter(
    (path) => long || !path.startsWith('tests/long/'),
  );
  const mocking = files.filter(mocksAModule);
  const project = (name: string, include: string[], isolate: boolean) => ({
    resolve: {
      alias: Object.fromEntries(Object.keys(paths).map((library) => [library, resolve(import.meta.dirname, paths[library][0])])),
    },
    test: {
      name,
      include,
      isolate,
      setupFiles: 'tests/support/setup.ts',
      experimental: { fsModuleCache: true, fsModuleCachePath: resolve(import.meta.dirname, 'node_modules/.cache/vitest') },
      tags: [
        {
          name: 'outer',
          description:
            'Needs more than Node and git: a browser, another language, a terminal or a sandbox. Or is a slow sweep or repeat.',
        },
      ],
      env: long ? { OGUARD_TEST_LONG: '1' } : {},
      // End-to-end tests start real runners, so these limits only catch a hang.
      testTimeout: long ? 12 * HOUR : 300_000,
      hookTimeout: long ? HOUR : 600_000,
    },
  });
  return {
    test: {
      // Loading the source takes longer than most files' tests, so files share a process. One that mocks a module cannot.
      projects: [
        project(
          'shared',
          files.filter((path) => !mocking.includes(path)),
          false,
        ),
        project('alone', mocking, true),
      ],
      globalSetup: isUnit ? [] : 'tests/support/global-setup.ts',
      sequence: { sequencer: SlowFirst },
      // Some tests mostly wait, for a time limit or an idle worker.
      maxWorkers: availableParallelism() + (isUnit ? 0 : 1),
    },
  };
});
