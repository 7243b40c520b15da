import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { isolatedDeclarationSync } from 'rolldown/experimental';
import { directImports } from './tools/direct-imports.mjs';
import { leanDecoder } from './tools/lean-decoder.mjs';
import { notices } from './tools/notices.mjs';
import { asciiOnly, childProcessOnDemand } from './tools/quick-start.mjs';
import { vendorPackages } from './tools/vendor.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const sources = ['libs', 'executors']
  .flatMap((top) => readdirSync(top, { recursive: true }).map((path) => `${top}/${path.replaceAll('\\', '/')}`))
  .filter((path) => /\/src\/.*\.(ts|py)$/.test(path))
  .toSorted((a, b) => (a < b ? -1 : 1));
const build = sources
  .reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256'))
  .digest('hex')
  .slice(0, 12);

// A file in a `scripts` folder is the entry of a process, or of a tool's plug-in.
const scripts = sources.filter((path) => path.includes('/scripts/'));
const entries = (paths) => Object.fromEntries(paths.map((path) => [basename(path, '.ts'), path]));
// Each of these shares no chunk with the rest, so that it loads only what it needs.
const isApart = (path) =>
  /\/scripts\/(cli|check-again|hook|hook-main|mocha-[\w-]+|node-test-driver|observer|self-test|worker|worker-main|nx-[\w-]+)\.ts$/.test(
    path,
  );
const apart = {
  'cli-main': 'libs/ui/cli/src/index.ts',
  'run-check': 'executors/run-check/src/index.ts',
  ...entries(scripts.filter(isApart)),
};
const insideRunner = (path) => /^libs\/languages\/javascript\/src\/(tools|checks)\//.test(path) && !isApart(path);

const shared = {
  platform: 'node',
  checks: { bundlerTimings: false },
  // A library's entry point must not load what its importer does not use.
  treeshake: { moduleSideEffects: false },
  tsconfig: 'tsconfig.json',
  external: (id) => Object.keys(dependencies).some((name) => id === name || id.startsWith(`${name}/`)),
  resolve: { mainFields: ['module', 'main'] },
  transform: { define: { 'process.env.OGUARD_BUILD': JSON.stringify(build) } },
};

const builds = [
  {
    ...shared,
    input: entries(scripts.filter((path) => !insideRunner(path) && !isApart(path))),
    output: {
      dir: 'dist',
      format: 'cjs',
      exports: 'named',
      dynamicImportInCjs: false,
      entryFileNames: '[name].cjs',
      chunkFileNames: 'chunk-[name].cjs',
    },
  },
  ...Object.entries(apart).map(([name, script]) => ({
    ...shared,
    input: { [name]: script },
    // Otherwise an entry with an export is split into a file for each set of importers.
    preserveEntrySignatures: 'allow-extension',
    plugins: [asciiOnly, name === 'hook-main' && childProcessOnDemand],
    output: {
      dir: 'dist',
      format: 'cjs',
      dynamicImportInCjs: false,
      entryFileNames: '[name].cjs',
      exports: 'named',
      chunkFileNames: `${name}-[name].cjs`,
    },
  })),
  // `oguard/sdk` with its types, and the plug-in for pytest.
  {
    ...shared,
    input: { sdk: 'libs/languages/plugins/src/sdk/index.ts' },
    output: { dir: 'dist', format: 'esm', entryFileNames: '[name].mjs', chunkFileNames: 'sdk-[name].mjs' },
    plugins: [
      {
        name: 'assets',
        generateBundle() {
          const emit = (fileName, source) => this.emitFile({ type: 'asset', fileName, source });
          for (const path of sources.filter((each) => each.endsWith('.py'))) emit(basename(path), readFileSync(path));
          for (const path of [
            'libs/base/model/src/extension.ts',
            ...sources.filter((each) => each.startsWith('libs/languages/plugins/src/sdk/')),
          ]) {
            const { code, errors } = isolatedDeclarationSync(path, readFileSync(path, 'utf8'));
            if (errors.length > 0) this.error(`${path}: ${errors[0].message}`);
            emit(
              `types/${basename(path, '.ts')}.d.ts`,
              code.replaceAll('@oguard/model', './extension.js').replaceAll('.ts"', '.js"'),
            );
          }
        },
      },
    ],
  },
  // The page's script and style, which its server puts into one document.
  {
    platform: 'browser',
    treeshake: { moduleSideEffects: false },
    tsconfig: 'libs/ui/page/src/client/tsconfig.json',
    input: { page: 'libs/ui/page/src/client/main.tsx' },
    output: { dir: 'dist', format: 'iife', minify: true, entryFileNames: '[name].js' },
    plugins: [
      {
        name: 'style',
        generateBundle() {
          const folder = 'libs/ui/page/src/client/style';
          const sheets = readdirSync(folder)
            .toSorted()
            .map((name) => readFileSync(`${folder}/${name}`, 'utf8'));
          this.emitFile({ type: 'asset', fileName: 'page.css', source: sheets.join('').replaceAll('\r\n', '\n') });
        },
      },
    ],
  },
  // Test runners load these as ES modules. Each is one file, so that it can be copied alone.
  ...scripts.filter(insideRunner).map((script) => ({
    ...shared,
    input: entries([script]),
    output: { dir: 'dist', format: 'esm', entryFileNames: '[name].mjs' },
  })),
];

const direct = directImports();
const licences = notices(vendorPackages());

export default builds.map((each) => ({ ...each, plugins: [direct, leanDecoder, ...(each.plugins ?? []), licences] }));
