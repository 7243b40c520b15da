import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { manifest, nodeTest, QUICK_TSC } from '../support/sources.ts';

const generator = (from, to) => `import fs from 'node:fs';
const { field } = JSON.parse(fs.readFileSync('${from}', 'utf8').replace(/^export default /, ''));
fs.mkdirSync('${to}', { recursive: true });
fs.writeFileSync('${to}/index.js', \`export const user = { \${field}: 1 };\\n\`);
fs.writeFileSync('${to}/index.d.ts', \`export const user: { \${field}: number };\\n\`);
fs.writeFileSync('${to}/package.json', '{ "name": "client", "type": "module", "main": "index.js" }');
`;

async function app(script, from, to, specifier, files = {}, tools = []) {
  const repo = SteadyRepo.of(
    {
      '.gitignore': 'node_modules\nsrc/generated\n',
      'package.json': manifest('app', { scripts: { test: 'node --test', [script]: 'node tools/make.js' } }),
      'tools/make.js': generator(from, to),
      [from]: `${from.endsWith('.js') ? 'export default ' : ''}{ "field": "name" }`,
      'src/user.test.js': nodeTest(`import { user } from '${specifier}';`, { 'has a name': 'assert.equal(user.name, 1)' }),
      ...files,
    },
    tools,
  );
  await repo.sh('node tools/make.js');
  return repo;
}

test.each([
  ['codegen', 'schema.json', 'src/generated', './generated/index.js'],
  ['postinstall', 'schema.js', 'node_modules/client', 'client'],
])('output that %s was not run for is made again in a copy', async (script, from, to, specifier) => {
  const repo = await app(script, from, to, specifier);
  expect(rules(await repo.edit(from, ' }', ', "note": 1 }').final())).not.toContainEqual(expect.stringMatching(/^block/));
  const verdict = await repo.edit(from, 'name', 'title').fast();
  expect(rules(verdict)).toEqual(['block test.failed']);
  expect(repo.read(`${to}/index.js`)).toContain('name');
  // With today's output in place, the baseline's is made from its own schema.
  await repo.sh('node tools/make.js');
  expect(await repo.fast()).toMatchObject({ inherited: [], violations: [{ rule_id: 'test.failed' }] });
});

test('types are checked against fresh output', async () => {
  const files = {
    'package.json': manifest('app', { scripts: { typecheck: 'tsc --noEmit', 'gen:types': 'node tools/make.js' } }),
    'tsconfig.json': { compilerOptions: { module: 'nodenext', types: [], lib: ['es5'] }, files: ['src/name.ts'] },
    'src/name.ts': "import { user } from './generated/index.js';\nexport const name = user.name;\n",
  };
  const repo = await app('', 'schema.txt', 'src/generated', '', files, [QUICK_TSC]);
  expect(rules(await repo.edit('schema.txt', 'name', 'title').final())).toEqual(['block typecheck.failed']);
});

test('a generator that cannot run here stops nothing while its inputs stand, and is not run again', async () => {
  const repo = await app('codegen', 'schema.json', 'src/generated', './generated/index.js');
  repo.append('tools/make.js', "throw new Error('no service');\n").commit();
  const runs = async (step) => {
    expect((await repo.append('src/user.test.js', `globalThis.step = ${step};\n`).final()).status).toBe('pass');
    return repo.launches().filter((line) => line.endsWith('make.js')).length;
  };
  repo.launches();
  expect([await runs(1), await runs(2)]).toEqual([1, 0]);
});

// Like Next.js, it lists the pages, and writes their names and a file that imports each.
const TYPEGEN = `#!/usr/bin/env node
const fs = require('node:fs');
const pages = fs.readdirSync('pages').map((file) => file.replace('.ts', ''));
fs.mkdirSync('.next/types', { recursive: true });
fs.writeFileSync('.next/types/routes.d.ts', 'type Route = ' + pages.map((page) => JSON.stringify(page)).join(' | '));
fs.writeFileSync('.next/types/validator.ts', pages.map((page) => 'export { page as ' + page + ' } from "../../pages/' + page + '";').join(''));
`;
const page = (route) => `export const page: Route = '${route}';\n`;
const compilerOptions = { module: 'preserve', types: [], lib: ['es5'] };

test.each([{}, { typecheck: 'tsc --noEmit' }])(
  "a framework's route types follow its pages, with the scripts %j",
  async (scripts) => {
    const repo = SteadyRepo.of(
      {
        '.gitignore': 'node_modules\n.next\n',
        'package.json': manifest('app', { scripts: { dev: 'next dev', ...scripts } }),
        'tsconfig.json': { compilerOptions, include: ['pages', '.next/types/*'] },
        'pages/home.ts': page('home'),
        'pages/cart.ts': page('cart'),
        'node_modules/next/dist/cli/next-typegen.js': TYPEGEN,
      },
      [QUICK_TSC],
    );
    await repo.sh(
      'cd node_modules/.bin && ln -s ../next/dist/cli/next-typegen.js next && chmod +x next && cd ../.. && node_modules/.bin/next',
    );
    const renamed = await repo.write({ 'pages/cart.ts': null, 'pages/basket.ts': page('basket') }).final();
    expect(renamed.violations.filter(({ severity }) => severity === 'block')).toEqual([]);
    expect(rules(await repo.write({ 'pages/basket.ts': page('cart') }).final())).toContain('block typecheck.failed');
    expect(repo.read('.next/types/routes.d.ts')).toContain('cart');
  },
);

test.each([
  ['.next/dev', []],
  ['made', ['warn typecheck.failed']],
])('a type check that no script runs does not block for what a tool left in %s', async (folder, expected) => {
  const repo = SteadyRepo.of(
    {
      '.gitignore': `node_modules\n${folder}\n`,
      'package.json': manifest('app', { scripts: {} }),
      'tsconfig.json': { compilerOptions, include: ['pages', `${folder}/*`] },
      'pages/cart.ts': 'export const page = 1;\n',
      [`${folder}/pages.ts`]: `export { page } from '${folder.replaceAll(/[^/]+/g, '..')}/pages/cart';\n`,
    },
    [QUICK_TSC],
  );
  repo.git('mv', 'pages/cart.ts', 'pages/basket.ts');
  expect(rules(await repo.final()).filter((rule) => /^block|typecheck/.test(rule))).toEqual(expected);
});

test('a generator that only lists a folder is run again for a new file there', async () => {
  const repo = await app('codegen', 'schema.json', 'src/generated', './generated/index.js', {
    'tools/make.js': `import fs from 'node:fs';
fs.mkdirSync('src/generated', { recursive: true });
fs.writeFileSync('src/generated/index.js', \`export const user = { name: \${fs.readdirSync('pages').length} };\`);
`,
    'pages/home.js': '',
  });
  expect(rules(await repo.write({ 'pages/cart.js': '' }).final())).toContain('block test.failed');
});
