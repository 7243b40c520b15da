// A generated Nx workspace. Its projects come in domains of ten. Each imports the barrels of the two before it in its domain
// and of one project in domain 0, which all share. So an edit outside that domain has the same radius at every size.
// The same modules can also be folders of one project, which import each other through an alias.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commitAll, git, linkPackage, linkWorkspaces, ROOT } from '../../tools/scratch.mjs';
import { linkNx, NX_IGNORED } from '../nx.mjs';

const DOMAIN = 10;
export const MODULES = 40;
const TESTS = 16;
/** With the manifest, two configs and the barrel. */
const FILES_IN_A_PROJECT = MODULES + TESTS + 4;

const range = (length) => Array.from({ length }, (_, index) => index);
const nameOf = (project) => `domain${Math.floor(project / DOMAIN)}-lib${project % DOMAIN}`;
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
export const pathOf = (project, module) => `packages/${nameOf(project)}/src/lib/module${module}.ts`;

function dependenciesOf(project) {
  const before = [1, 2].filter((steps) => project % DOMAIN >= steps).map((steps) => project - steps);
  return project < DOMAIN ? before : [...before, project % DOMAIN];
}

export function moduleText(project, module) {
  const id = `${project}x${module}`;
  const dependency = dependenciesOf(project)[module % 8];
  const imports = [
    ...(module > 0 ? [[`total${project}x${module >> 1}`, `./module${module >> 1}`]] : []),
    ...(dependency === undefined ? [] : [[`total${dependency}x${module}`, `@acme/${nameOf(dependency)}`]]),
  ];
  return `${imports.map(([name, from]) => `import { ${name} } from '${from}';\n`).join('')}
export interface Line${id} {
  id: string;
  price: number;
  quantity: number;
}

export function total${id}(lines: readonly Line${id}[]): number {
  let sum = 0;
  for (const line of lines) {
    if (line.quantity < 0) throw new RangeError(\`\${line.id} has a negative quantity\`);
    sum += line.price * line.quantity;
  }
  return Math.max(${['sum', ...imports.map(([name]) => `${name}(lines)`)].join(', ')});
}

export class Ledger${id} {
  private readonly lines = new Map<string, Line${id}>();

  add(line: Line${id}): this {
    const quantity = (this.lines.get(line.id)?.quantity ?? 0) + line.quantity;
    this.lines.set(line.id, { ...line, quantity });
    return this;
  }

  balance(): number {
    return total${id}([...this.lines.values()]);
  }
}
`;
}

const testText = (project, module) => `import { expect, test } from 'vitest';
import { Ledger${project}x${module} as Ledger } from '${module % 4 ? `./module${module}` : '../index'}';

test('adds up equal lines', () => {
  const line = { id: 'a', price: ${module + 1}, quantity: 2 };
  expect(new Ledger().add(line).add(line).balance()).toBe(${(module + 1) * 4});
});

test('refuses a negative quantity', () => {
  expect(() => new Ledger().add({ id: 'a', price: 1, quantity: -1 }).balance()).toThrow(RangeError);
});
`;

function projectFiles(project) {
  const folder = `packages/${nameOf(project)}`;
  const manifest = {
    name: `@acme/${nameOf(project)}`,
    version: '1.0.0',
    private: true,
    type: 'module',
    exports: { '.': './src/index.ts' },
    scripts: { test: 'vitest run', typecheck: 'tsc --noEmit' },
    dependencies: Object.fromEntries(dependenciesOf(project).map((each) => [`@acme/${nameOf(each)}`, '*'])),
  };
  return [
    [`${folder}/package.json`, json(manifest)],
    [`${folder}/tsconfig.json`, json({ extends: '../../tsconfig.base.json', include: ['src'] })],
    [`${folder}/vitest.config.ts`, "export default { test: { include: ['src/**/*.test.ts'] } };\n"],
    [
      `${folder}/src/index.ts`,
      range(MODULES)
        .map((module) => `export * from './lib/module${module}';\n`)
        .join(''),
    ],
    ...range(MODULES).map((module) => [pathOf(project, module), moduleText(project, module)]),
    ...range(TESTS).map((test) => [pathOf(project, test * 2).replace(/ts$/, 'test.ts'), testText(project, test * 2)]),
  ];
}

const COMPILER_OPTIONS = { strict: true, target: 'es2022', module: 'esnext', moduleResolution: 'bundler', skipLibCheck: true };

const ROOT_FILES = Object.entries({
  '.gitignore': NX_IGNORED,
  'package.json': json({
    name: 'acme',
    private: true,
    workspaces: ['packages/*'],
    devDependencies: { nx: '*', typescript: '*', vitest: '*' },
  }),
  'nx.json': json({
    analytics: false,
    pluginsConfig: { '@nx/js': { analyzeSourceFiles: true } },
    targetDefaults: { test: { cache: true }, typecheck: { cache: true } },
  }),
  'tsconfig.base.json': json({ compilerOptions: COMPILER_OPTIONS }),
});

const FILES_OF_ONE_PROJECT = Object.entries({
  '.gitignore': NX_IGNORED,
  'package.json': json({
    name: 'acme',
    private: true,
    type: 'module',
    scripts: { test: 'vitest run', typecheck: 'tsc --noEmit' },
    devDependencies: { typescript: '*', vitest: '*' },
  }),
  'tsconfig.json': json({
    compilerOptions: { ...COMPILER_OPTIONS, paths: { '@acme/*': ['./packages/*/src/index.ts'] } },
    include: ['packages'],
  }),
  'vitest.config.ts': `export default {
  resolve: { alias: [{ find: /^@acme\\/(.*)$/, replacement: \`\${import.meta.dirname}/packages/$1/src/index.ts\` }] },
};
`,
});

function filesOf(size, isOneProject) {
  const inProjects = range(size / FILES_IN_A_PROJECT).flatMap(projectFiles);
  return isOneProject
    ? [...FILES_OF_ONE_PROJECT, ...inProjects.filter(([path]) => path.includes('/src/'))]
    : [...ROOT_FILES, ...inProjects];
}

/** Makes the workspace, or else takes the edits and all state out of the one that is there. */
export function workspace(dir, files, { isOneProject = false } = {}) {
  if (!existsSync(join(dir, '.git'))) {
    for (const [path, text] of filesOf(files, isOneProject)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text);
    }
    git(dir, 'init', '--quiet', '--initial-branch=main');
    // Left to itself, git would pack these objects in the background, during the timings.
    git(dir, 'config', 'gc.auto', '0');
    commitAll(dir, 'Generate');
    git(dir, 'gc', '--quiet');
  }
  if (!isOneProject) {
    linkWorkspaces(dir);
    linkNx(dir);
  }
  for (const name of ['vitest', 'typescript']) linkPackage(dir, join(ROOT, 'node_modules', name));
  git(dir, 'reset', '--quiet', '--hard');
  for (const state of ['.oguard', '.nx']) rmSync(join(dir, state), { recursive: true, force: true });
  return dir;
}
