// Git repositories made from published npm packages that ship their tests.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, git } from '../tools/scratch.mjs';

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8' }).trim();
const write = (dir, path, content) =>
  writeFileSync(join(dir, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));

function unpack(dir, spec) {
  mkdirSync(dir, { recursive: true });
  const tarball = run(dir, 'npm', 'pack', '--silent', spec);
  run(dir, 'tar', 'xzf', tarball, '--strip-components=1', 'package/src', 'package/LICENSE');
  rmSync(join(dir, tarball));
}

function installAndCommit(dir) {
  write(dir, '.gitignore', 'node_modules\n');
  run(dir, 'npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund');
  git(dir, 'init', '--quiet', '--initial-branch=main');
  commitAll(dir, 'From npm');
}

function makeQuery(dir) {
  const version = '5.17.19';
  const core = { '@tanstack/query-core': version };
  const packages = {
    'query-core': {},
    'query-persist-client-core': { dependencies: core },
    'react-query': { dependencies: core, devDependencies: { '@tanstack/query-persist-client-core': version } },
  };
  for (const [name, needs] of Object.entries(packages)) {
    const folder = join(dir, 'packages', name);
    unpack(folder, `@tanstack/${name}@${version}`);
    write(folder, 'package.json', {
      name: `@tanstack/${name}`,
      version,
      type: 'module',
      exports: { '.': './src/index.ts' },
      scripts: { test: 'vitest run' },
      ...needs,
    });
    write(
      folder,
      'vitest.config.ts',
      "export default { esbuild: { jsx: 'automatic' }, test: { environment: 'jsdom', globals: true, setupFiles: ['../../test-setup.ts'] } }\n",
    );
  }
  write(
    dir,
    'test-setup.ts',
    `import '@testing-library/jest-dom/vitest'
import { act } from '@testing-library/react'
import { notifyManager } from '@tanstack/query-core'
if (process.cwd().endsWith('react-query')) notifyManager.setNotifyFunction((fn) => { act(fn) })
`,
  );
  const devDependencies = {
    vitest: '1.6.1',
    typescript: '5.2.2',
    jsdom: '22.1.0',
    react: '18.2.0',
    'react-dom': '18.2.0',
    '@types/react': '18.2.45',
    '@types/react-dom': '18.2.18',
    'react-error-boundary': '4.0.11',
    '@testing-library/react': '14.1.2',
    '@testing-library/jest-dom': '6.1.5',
  };
  write(dir, 'package.json', {
    name: 'tq',
    private: true,
    type: 'module',
    workspaces: ['packages/*'],
    scripts: { test: 'npm test --workspaces' },
    devDependencies,
  });
  installAndCommit(dir);
}

function makeZod(dir) {
  const version = '3.25.76';
  unpack(dir, `zod@${version}`);
  const entries = ['', '/v3', '/v4', '/v4/core', '/v4-mini', '/v4/mini', '/v4/locales'];
  write(dir, 'package.json', {
    name: 'zod',
    version,
    private: true,
    type: 'module',
    exports: Object.fromEntries(entries.map((entry) => [`.${entry}`, `./src${entry}/index.ts`])),
    scripts: { test: 'vitest run', typecheck: 'tsc --noEmit' },
    devDependencies: {
      vitest: '3.2.4',
      vite: '6.4.1',
      typescript: '5.5.4',
      '@types/node': '20.17.30',
      '@web-std/file': '3.0.3',
      recheck: '4.5.0',
      '@standard-schema/spec': '1.0.0',
    },
  });
  write(dir, 'tsconfig.json', {
    compilerOptions: {
      strict: true,
      target: 'es2020',
      lib: ['es2022', 'dom'],
      module: 'nodenext',
      skipLibCheck: true,
      noEmit: true,
    },
    include: ['src'],
    exclude: ['src/v3/benchmarks', 'src/v3/tests/language-server*'],
  });
  installAndCommit(dir);
}

/** `harmless` is the text to replace in `file`, and its replacement. `suites` are the folders that Vitest runs in. */
export const REPOSITORIES = {
  query: {
    make: makeQuery,
    suites: ['packages/query-core', 'packages/query-persist-client-core', 'packages/react-query'],
    file: 'packages/query-core/src/utils.ts',
    harmless: ['updatedAt + (staleTime || 0) - Date.now()', '(staleTime || 0) + updatedAt - Date.now()'],
  },
  zod: {
    make: makeZod,
    suites: ['.'],
    file: 'src/v3/types.ts',
    harmless: ['if (input.data.length < check.value) {', 'if (check.value > input.data.length) {'],
  },
};
