// How each project is made from npm, and which of its scripts are the truth.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export function write(dir, path, text) {
  mkdirSync(dirname(join(dir, path)), { recursive: true });
  writeFileSync(join(dir, path), text);
}

function rewrite(dir, path, change) {
  write(dir, path, change(readFileSync(join(dir, path), 'utf8')));
}

/** Writes the files of additions/NAME.txt, where each follows a line `==> path <==`. */
function addFiles(dir, name) {
  const parts = readFileSync(join(import.meta.dirname, `additions/${name}.txt`), 'utf8').split(/^==> (.+) <==\n/m);
  for (let at = 1; at < parts.length; at += 2) write(dir, parts[at], parts[at + 1]);
}

/** `command` is a scaffolder and its options. It is run beside the project, and given the folder's name. */
function scaffold(dir, run, command) {
  run(dirname(dir), `npx --yes ${command.replace('DIR', basename(dir))}`);
}

function makeExpress(dir, run) {
  scaffold(dir, run, 'express-generator@4.16.1 --view=pug --git DIR');
  addFiles(dir, 'express');
  run(dir, 'npm pkg set scripts.test=mocha scripts.lint=eslint');
  run(dir, 'npm install -DE mocha@12.0.3 supertest@7.3.2 eslint@10.10.0 @eslint/js@10.0.1 globals@17.6.0');
}

function makeReact(dir, run) {
  scaffold(dir, run, 'create-vite@9.4.1 DIR --template react-ts --no-interactive --no-immediate');
  run(dir, 'npm install');
}

function makeCodegen(dir, run) {
  addFiles(dir, 'codegen');
  const generators = 'json-schema-to-typescript@16.0.0 ajv-cli@5.0.0';
  const tools = 'typescript@6.0.3 @types/node@20.19.43 vitest@4.1.12 @biomejs/biome@2.6.12 esbuild@0.28.2';
  run(dir, `npm install -DE ${generators} ${tools}`);
}

function makeNest(dir, run) {
  scaffold(dir, run, '@nestjs/cli@12.0.15 new DIR --type cjs -p npm --skip-git --skip-install --skip-skills --no-observe');
  addFiles(dir, 'nest');
  rewrite(dir, 'src/app.module.ts', (text) =>
    text.replace('\n\n', "\nimport { StockModule } from './stock/stock.module';\n\n").replace('[]', '[StockModule]'),
  );
  run(dir, 'npm install');
}

function makeVue(dir, run) {
  scaffold(dir, run, 'create-vue@3.24.0 --ts --router --pinia --vitest --eslint DIR');
  addFiles(dir, 'vue');
  run(dir, 'npm install');
}

function makeSvelte(dir, run) {
  scaffold(dir, run, 'sv@0.17.1 create DIR --template demo --types ts --add eslint vitest=usages:unit --no-install');
  addFiles(dir, 'svelte');
  run(dir, 'npm install');
}

function makeNext(dir, run) {
  const features = '--ts --tailwind --eslint --app --src-dir';
  scaffold(dir, run, `create-next-app@16.4.3 DIR ${features} --use-npm --skip-install --disable-git --no-agent-feedback --yes`);
  // The build would fetch these fonts.
  rewrite(dir, 'src/app/layout.tsx', (text) =>
    text.replace(/import .*next\/font\/google";\n|const geist\w+ = [^;]+;\n\n|\$\{geist\w+\.variable\} /g, ''),
  );
  addFiles(dir, 'next');
  run(dir, 'npm pkg set scripts.test=vitest');
  run(dir, 'npm install -DE vitest@5.1.2 @types/node@24.13.4');
}

/** Nx's own scaffolder takes its templates from GitHub, so the root is written here, and Nx's generator makes the rest. */
function makeNx(dir, run) {
  const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
  const scripts = Object.fromEntries(['lint', 'build', 'typecheck', 'test'].map((name) => [name, `nx run-many -t ${name}`]));
  write(dir, 'package.json', json({ name: '@shop/source', private: true, scripts }));
  write(dir, 'nx.json', json({ analytics: false, neverConnectToCloud: true }));
  write(dir, 'pnpm-workspace.yaml', 'packages:\n  - "packages/*"\nallowBuilds:\n  nx: false\n');
  run(dirname(dir), 'npm install --prefix tools pnpm@12.31.0');
  run(dir, 'pnpm add -DEw nx@24.0.6 @nx/js@24.0.6 @nx/vitest@24.0.6 @nx/eslint@24.0.6');
  for (const name of ['money', 'cart', 'receipt'])
    run(dir, `pnpm nx g @nx/js:lib packages/${name} --bundler=tsc --linter=eslint --unitTestRunner=vitest --no-interactive`);
  addFiles(dir, 'nx');
  run(dir, 'pnpm add --filter @shop/cart @shop/money@workspace:*');
  run(dir, 'pnpm add --filter @shop/receipt @shop/money@workspace:* @shop/cart@workspace:*');
  run(dir, 'pnpm nx sync');
}

/** `edits` is the project's share of 200, and is larger where an edit costs less. `scripts` are in order of cost. */
export const PROJECTS = {
  express: { make: makeExpress, edits: 38, scripts: ['lint', 'test'] },
  react: { make: makeReact, edits: 38, scripts: ['lint', 'build'] },
  codegen: { make: makeCodegen, edits: 30, scripts: ['lint', 'build', 'test', 'typecheck'] },
  nest: { make: makeNest, edits: 22, scripts: ['lint', 'test', 'build'], needsNode: 24 },
  vue: { make: makeVue, edits: 22, scripts: ['test:unit', 'lint', 'type-check', 'build'], needsNode: 24 },
  svelte: { make: makeSvelte, edits: 22, scripts: ['test', 'lint', 'check', 'build'], needsNode: 24 },
  nx: { make: makeNx, edits: 16, scripts: ['build', 'test', 'lint', 'typecheck'], needsNode: 24, manager: 'pnpm' },
  next: { make: makeNext, edits: 12, scripts: ['test', 'lint', 'build'], needsNode: 24 },
};
