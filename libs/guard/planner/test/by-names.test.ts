import { Execution } from '@oguard/impact';
import { proposeTests } from '@oguard/javascript';
import { describe, expect, test } from 'vitest';
import { manifest } from '../../../../tests/support/sources.ts';
import { encodeSpans, placeAt } from '../../../languages/javascript/src/execution/spans.ts';
import { suitesToDescribe } from '../../impact/src/candidates.ts';
import { selectTests } from '../../impact/src/selection.ts';
import { analyse, suitesOf } from '../../impact/test/analyse.ts';
import { narrowByNames } from '../src/tests/by-names.ts';

const short = (file) => file.replace(/.*\/|\.test\.js$/g, '');

/** A record of the baseline in which, by file, these lines ran. */
function recordOf(baseline, ran) {
  const spansOf = (lines) => encodeSpans([[0, 0], ...lines.map((line) => [placeAt(line - 1, 0), placeAt(line - 1, 999)])]);
  const files = Object.entries(ran).map(([path, lines]) => [path, [baseline.files.get(path), spansOf(lines)]]);
  return { key: '', passed: true, files: Object.fromEntries(files) };
}

/** Plans fast mode's tests after replacing `from` with `to` in one file. `tests` gives each test file's text by its stem. */
async function plan(files, tests, [path, from, to], { others = {}, suite = {}, entered = {} } = {}) {
  expect(files[path]).toContain(from);
  const before = {
    'package.json': manifest('app', { scripts: { test: 'vitest run' }, devDependencies: { vitest: '3', react: '19' } }),
    ...files,
    ...Object.fromEntries(Object.entries(tests).map(([name, text]) => [`${name}.test.js`, text])),
  };
  const sides = await analyse(before, { [path]: files[path].replace(from, to), ...others });
  const { analysis, dir, subject, baseline } = sides;
  const found = await suitesOf(sides, dir, subject, analysis.model, suitesToDescribe(analysis, [], 'fast'));
  const suites = found.map((each) => ({ ...each, ...suite }));
  const checks = proposeTests(selectTests(analysis, suites, 'fast', new Map(), () => undefined).selected);
  const input = { repository: sides, analysis, change: { subject, baseline: { tree: baseline.id } } };
  const comparable = new Map(
    Object.entries(entered).map(([name, lines]) => [`test:${name}.test.js`, [recordOf(baseline, lines)]]),
  );
  const execution = new Execution([...comparable.values()].flat(), subject, analysis.outlines);
  const subsets = { narrow: (check) => check } as never;
  const narrowed = narrowByNames(input as never, { checks: checks as never, skipped: [], execution, subsets, comparable });
  const ordered = narrowed.checks.toSorted((a, b) => a.distance - b.distance).map((check) => short(check.files[0]));
  return {
    ordered,
    run: ordered.toSorted(),
    skipped: narrowed.skipped,
    reasonOf: (name) => narrowed.checks.find((check) => short(check.files[0]) === name)?.reason,
  };
}

const using = (names, from = './index.js') => `import { ${names} } from '${from}';\ntest('it', () => check(${names}));`;
const LIB = 'export function add(a, b) { return a + b; }\nexport function shout(text) { return text + "!"; }\n';
const STAR = "export * from './lib.js';\n";
const TWO = { add: using('add'), shout: using('shout') };
const EDIT = ['lib.js', 'a + b', 'a - b'];

describe('names lead through', () => {
  test.each([
    ['a barrel', STAR, using('add')],
    ['a renaming export', `${STAR}export { add as plus } from './lib.js';`, using('plus')],
    ['an import that is exported again', `${STAR}import { add as sum } from './lib.js';\nexport { sum as plus };`, using('plus')],
    [
      'a default export',
      `${STAR}import { add } from './lib.js';\nexport default add;`,
      "import plus from './index.js';\nplus();",
    ],
    ['a namespace', STAR, "import * as z from './index.js';\nz.add();"],
    ['an exported namespace', `${STAR}export * as z from './lib.js';`, "import { z } from './index.js';\nz['add']();"],
    ['a namespace that escapes', STAR, "import * as z from './index.js';\ncheck(z);"],
    ['a computed name', STAR, "import * as z from './index.js';\nz[name]();"],
    ['a pattern', STAR, "import * as z from './index.js';\ntest('it', () => { const { add } = z; add(); });"],
    ['a pattern with a rest', STAR, "import * as z from './index.js';\nconst { shout, ...rest } = z;"],
    ['a spy', STAR, "import * as z from './index.js';\ntest('it', () => vi.spyOn(z, 'add'));"],
    ['a definition that is kept', STAR, "import * as z from './index.js';\ncheck(Object.defineProperty(z, 'shout', {}));"],
    ['a callback', STAR, "import { add } from './index.js';\nconst run = (f) => f();\nrun(() => add());"],
    ['one that is passed on', STAR, "import { add } from './index.js';\nfunction run() { check(arguments); }\nrun(() => add());"],
    ["one for a package's function", STAR, "import { add } from './index.js';\nimport { act } from 'react';\nact(() => add());"],
    ['a dynamic import', STAR, "test('it', async () => check(await import('./index.js')));"],
    ['a name taken from one', STAR, "const { add } = await import('./index.js');\nadd();"],
    ['the same in one step', STAR, "test('it', async () => (await import('./index.js')).add());"],
    ['a caller', `${STAR}import { add } from './lib.js';\nexport const twice = (a) => add(a, a);`, using('twice')],
    ['a default value', `${STAR}import { add } from './lib.js';\nexport function go(f = add) { let add; }`, using('go')],
    ['a shorthand property', `${STAR}import { add } from './lib.js';\nexport const all = () => ({ add });`, using('all')],
    ['an element', `${STAR}import * as Ui from './lib.js';\nexport const Page = () => <Ui.add />;`, using('Page')],
    ['an import that names nothing', STAR, "import './index.js';"],
    [
      'barrels in a ring',
      `${STAR}export * from './index.js';\nexport * as z from './index.js';`,
      "import { z } from './index.js';\nz.z.add();",
    ],
    ['a mock', STAR, `${using('shout')}\nvi.mock('./lib.js');`],
    ['eval', `${STAR}`, "import { add } from './index.js';\neval('add()');"],
    ['a computed import', STAR, `${using('shout')}\nimport { load } from './load.js';\nload();`],
    ['a component', STAR, "import Page from './Page.vue';"],
  ])('%s', async (_, index, text) => {
    const files = {
      'lib.js': LIB,
      'index.js': index,
      'load.js': 'export const load = (path) => import(path);',
      'Page.vue': "<script>import { shout } from './index.js';</script>",
    };
    expect((await plan(files, { ...TWO, user: text }, EDIT)).run).toEqual(['add', 'user']);
  });

  test.each([
    ['one object', 'function add(a, b) { return a + b; }\nconst shout = () => 1;\nmodule.exports = { add, shout };'],
    ['assignments', 'exports.add = (a, b) => a + b;\nmodule.exports.shout = () => 1;'],
    ['an object with a name', 'const api = { shout() {} };\napi.add = (a, b) => a + b;\nmodule.exports = api;'],
  ])('CommonJS with %s', async (_, lib) => {
    const files = { 'lib.js': lib, 'index.js': "module.exports = { ...require('./lib.js') };" };
    const tests = {
      picks: "const { add } = require('./index.js');\nadd();",
      whole: "const lib = require('./index.js');\nlib.add();",
      imports: "import lib from './index.js';\nlib.add();",
      shout: "const lib = require('./index.js');\nlib.shout();\nrequire('./lib.js').shout();",
    };
    expect((await plan(files, tests, EDIT)).run).toEqual(['imports', 'picks', 'whole']);
  });

  test('a new `export *`, for the names that it passes on', async () => {
    const files = { 'lib.js': LIB, 'index.js': STAR, 'more.js': 'export const add = 1;' };
    expect((await plan(files, TWO, ['index.js', STAR, `${STAR}export * from './more.js';`])).run).toEqual(['add']);
  });

  test('`this`, from one property to another', async () => {
    const files = {
      'lib.js': 'export const api = { add: (a, b) => a + b, twice(a) { return this.add(a, a); } };\nexport const x = 1;',
    };
    const calling = (name) => `import { api } from './lib.js';\napi.${name}();`;
    const { run } = await plan(files, { add: calling('add'), twice: calling('twice'), x: using('x', './lib.js') }, EDIT);
    expect(run).toEqual(['add', 'twice']);
  });

  test('`this`, in a function that another file puts into an object', async () => {
    const files = {
      'lib.js': LIB,
      'twice.js': 'export function twice(a) { return this.add(a, a); }',
      'api.js': `import { add, shout } from './lib.js';\nimport { twice } from './twice.js';\nexport default { add, shout, twice };`,
    };
    const tests = Object.fromEntries(
      ['add', 'shout', 'twice'].map((name) => [name, `import api from './api.js';\napi.${name}();`]),
    );
    expect((await plan(files, tests, EDIT)).run).toEqual(['add', 'twice']);
  });

  test("a workspace's packages", async () => {
    const member = (name, extra = {}) => manifest(name, { scripts: { test: 'vitest run' }, ...extra });
    const files = {
      'package.json': { name: 'mono', workspaces: ['*'] },
      'core/package.json': member('core', { scripts: {} }),
      'core/src/index.js': STAR,
      'core/src/lib.js': LIB,
      'web/package.json': member('web', { dependencies: { core: '1.0.0' } }),
      'web/src/index.js':
        "import * as core from 'core';\nexport const sum = () => core.add();\nexport const yell = () => core.shout();",
    };
    const tests = { 'web/src/sum': using('sum'), 'web/src/yell': using('yell') };
    const { run, reasonOf, skipped } = await plan(files, tests, ['core/src/lib.js', 'a + b', 'a - b']);
    expect(run).toEqual(['sum']);
    expect(reasonOf('sum')).toBe('its imports reach core/src/lib.js (3 steps); it uses sum > add');
    expect(skipped).toMatchObject([
      {
        files: ['web/src/yell.test.js'],
        reason: 'it imports the change, but no name that it uses leads to add; final mode runs it',
      },
    ]);
  });
});

describe('an edit to a keyword alone reaches the users', () => {
  test.each([
    ['export class Api { async add() {} }', 'async add', 'add', 'new lib.Api().add();'],
    ['export class Api { static add() {} }', 'add', '*add', 'lib.Api.add();'],
    ['export const api = { add() {} };', 'add', 'async add', 'lib.api.add();'],
    ['let count = 0;\nexport const add = () => count++;', 'let', 'const', 'lib.add();'],
    ['let { a } = { a: 0 };\nexport const add = () => a++;', 'let', 'const', 'lib.add();'],
  ])('in %j, from %s to %s', async (code, from, to, use) => {
    const files = { 'lib.js': `${code}\nexport const one = 1;` };
    const user = `import * as lib from './lib.js';\n${use}`;
    expect((await plan(files, { a: using('one', './lib.js'), b: user, c: user }, ['lib.js', from, to])).run).toEqual(['b', 'c']);
  });
});

describe('across packages', () => {
  const member = (name, extra) => manifest(name, { scripts: { test: 'vitest run' }, ...extra });
  const CORE = `${LIB}export const LIMIT = 41;\nexport enum Size { Small = 51 }\nexport const cap = () => [LIMIT, Size];`;
  function planAcross(core, uses, [from, to]) {
    const files = {
      'package.json': { name: 'mono', workspaces: ['*'] },
      'core/package.json': member('core', core),
      'core/src/index.js': "export * from './lib.ts';\nexport { add as plus } from './lib.ts';",
      'core/src/lib.ts': CORE,
      ...Object.fromEntries(
        Object.keys(uses).map((name) => [`${name}/package.json`, member(name, { dependencies: { core: '1.0.0' } })]),
      ),
    };
    const tests = Object.fromEntries(Object.entries(uses).map(([name, text]) => [`${name}/src/${name}`, text]));
    return plan(files, tests, ['core/src/lib.ts', from, to]);
  }
  const uses = { add: using('add', 'core'), cap: using('cap', 'core'), shout: using('shout', 'core') };

  test.each([
    ['a + b', 'a - b', ['add']],
    ['41', 'Math.max(42, 0)', ['cap']],
    ['51', '52', ['cap']],
    ['41', 'shout("")', ['add', 'cap', 'shout']],
    ['export const LIMIT', "import { useId } from 'react';\nexport const LIMIT", ['add', 'cap', 'shout']],
    ['41', 'SET_BY_THE_CONFIG', ['add', 'cap', 'shout']],
  ])('a package that uses other names loads the file only if its config may matter: %s to %s', async (from, to, run) => {
    expect((await planAcross({ scripts: {} }, uses, [from, to])).run).toEqual(run);
  });

  const built = { main: 'dist/index.js', exports: './dist/index.js', scripts: { build: 'tsup' } };

  test('names lead through a build, and one that no source exports may be made of anything', async () => {
    const others = {
      plus: "import * as core from 'core';\ncore.plus();",
      made: using('generated', 'core'),
      whole: "import core from 'core';\ncore.shout();",
    };
    expect((await planAcross(built, { ...uses, ...others }, ['a + b', 'a - b'])).run).toEqual(['add', 'made', 'plus', 'whole']);
  });

  test('one test shows that the build loads, although another loads the source', async () => {
    const tests = { shout: uses.shout, source: using('add', '../../core/src/lib.ts') };
    expect((await planAcross(built, tests, ['a + b', 'a - b'])).run).toEqual(['shout', 'source']);
  });

  test('what runs on import in a build reaches all that import it', async () => {
    const edit = ['export const LIMIT', 'register();\nexport const LIMIT'];
    expect((await planAcross(built, uses, edit)).run).toEqual(['add', 'cap', 'shout']);
  });
});

describe('names do not lead through', () => {
  test.each([
    ['an unused import', 'export const other = () => 1;'],
    ['a parameter of the same name', 'export const other = (add) => add(1);'],
    ['a variable of the same name', 'export function other() { const { add } = make(); return add; }'],
    ['a property of the same name', 'export const other = (set) => set.add({ add: 1 });'],
    ['a type', 'export const other = (f: typeof add): ReturnType<typeof add> => f() as ReturnType<typeof add>;'],
  ])('%s', async (_, code) => {
    const files = { 'lib.js': LIB, 'index.js': STAR, 'other.ts': `import { add } from './lib.js';\n${code}` };
    expect((await plan(files, { ...TWO, other: using('other', './other.ts') }, EDIT)).run).toEqual(['add']);
  });

  test.each([
    ['a spy on another name', "vi.spyOn(z, 'shout');"],
    ['a definition of another name', "Object.defineProperty(z, 'shout', { get: () => 1 });"],
    ['another name of a dynamic import', "return async () => { const { shout } = await import('./index.js'); shout(); };"],
    ['the same in one step', "return async () => (await import('./index.js')).shout();"],
    ['a callback that a helper never calls', 'compiles(() => z.add());'],
  ])('%s', async (_, code) => {
    const files = { 'lib.js': LIB, 'index.js': STAR, 'test/types.js': 'export const compiles = (_code) => true;' };
    const other = `import * as z from './index.js';\nimport { compiles } from './test/types.js';\ntest('it', () => { ${code} });`;
    expect((await plan(files, { ...TWO, other }, EDIT)).run).toEqual(['add']);
  });

  test('an import of types alone, even to code that runs on import', async () => {
    const files = { 'lib.ts': `${LIB}register(1);`, 'other.ts': "import type { add } from './lib.ts';\nexport const other = 1;" };
    const tests = { add: using('add', './lib.ts'), other: using('other', './other.ts') };
    expect((await plan(files, tests, ['lib.ts', '(1)', '(2)'])).run).toEqual(['add']);
  });

  test('an edit to types alone', async () => {
    const files = { 'lib.ts': 'export const add = (a: number) => a;', 'index.js': "export * from './lib.ts';" };
    expect((await plan(files, { add: using('add') }, ['lib.ts', 'number', 'bigint'])).run).toEqual([]);
  });
});

describe('a type test', () => {
  const files = {
    'lib.ts':
      'export const add = (a: number): number => a + 41;\nexport const half = (a: number) => a / 2;\nexport const one = 1;',
    'types.test-d.ts': using('add, half', './lib.ts'),
  };
  const planFor = (from, to) =>
    plan(files, { one: using('one', './lib.ts') }, ['lib.ts', from, to], {
      suite: { tests: ['one.test.js', 'types.test-d.ts'] },
    });

  test('is left out where no declaration changed', async () => {
    const { run, skipped } = await planFor('41', '42');
    expect(run).toEqual(['one']);
    expect(skipped[0].reason).toContain('it tests only types, and none has changed');
  });

  test('runs where one may have, and does not show that the file loads', async () => {
    expect((await planFor('a / 2', 'String(a)')).run).toEqual(['one', 'types.test-d.ts']);
  });
});

describe('what runs on import', () => {
  const tests = { ...TWO, value: using('value') };
  const planWith = (code, edit) =>
    plan({ 'lib.js': `import { memo, track } from 'react';\n${LIB}${code}`, 'index.js': STAR }, tests, ['lib.js', ...edit]);

  test.each([
    ['a statement', 'register(41);'],
    ['an unknown call', 'export const value = track(41);'],
    ['what a statement may call', 'const hook = () => 41;\nregister(hook);'],
    ['a function that a declaration calls', 'const make = () => 41;\nexport const value = make();'],
    ['the same with a comment', 'const make = () => 41;\nexport const value = /*#__PURE__*/ make();'],
    ['a function that such a function calls', 'const one = () => 41;\nconst make = () => one();\nexport const value = make();'],
    [
      'what is handed to a function that keeps it',
      'const all = [];\nconst keep = (f) => all.push(f);\nconst k = keep(() => 41);',
    ],
    ['a write to a shared variable', 'let count = 0;\nconst bump = (by) => (count += by);\nexport const value = bump(41);'],
    ["a write to another module's object", 'const same = track;\nsame.limit = 41;'],
    ['a borrowed method', 'const all = [];\nconst size = Array.prototype.push.call(all, 41);'],
    ['a static block', 'export class value { static { register(41); } }'],
    ['a static field that calls', 'export class value { static id = track(41); }'],
    ['a computed base', 'export class value extends track(41) {}'],
    ['a constructor that registers', 'class Plugin { constructor(id) { track(this, id); } }\nconst one = new Plugin(41);'],
    ['freezing what is shared', 'const table = {};\nconst other = Object.assign(table, { a: 41 });'],
    ['a decorator', '@track\nclass Service { run() { return 41; } }'],
    ["a browser's global", 'export const value = window.innerWidth + 41;'],
  ])('reaches everyone: %s', async (_, code) => {
    expect((await planWith(code, ['41', '42'])).run).toEqual(['add', 'shout', 'value']);
  });

  test.each([
    ['a constant', 'const LIMIT = 41;\nexport const value = () => LIMIT;'],
    ['a constant made of one', 'const LIMIT = 41;\nconst MOST = LIMIT * 2;\nexport const value = () => MOST;'],
    ['a table', "const TABLE = new Map([['a', 41]].map(([k, v]) => [k, v]));\nexport const value = (k) => TABLE.get(k);"],
    ['a frozen table', 'export const value = Object.freeze({ a: 41 });'],
    ['an argument of a pure call', 'export const value = /*#__PURE__*/ track(() => 41);'],
    ['an argument of a function that only wraps', 'const once = (f) => () => f();\nexport const value = once(() => 41);'],
    ["an argument of React's memo", 'export const value = memo(() => 41);'],
    ["a function's own property", 'export function value() {}\nvalue.limit = 41;'],
    ['a subclass', 'class Base { size = 41; }\nexport class value extends Base {}'],
  ])('reaches only its readers: %s', async (_, code) => {
    expect((await planWith(code, ['41', '42'])).run).toEqual(['value']);
  });

  test.each([
    ['export const value = /*#__PURE__*/ track(41);', '/*#__PURE__*/ track(41)', ['value']],
    ['class Box {}\nexport const value = new Box();', 'new Box()', ['value']],
    ['export const value = track(41);', 'track(41)', ['add', 'shout', 'value']],
    ['const make = () => track(41);\nexport const value = make();', 'make()', ['add', 'shout', 'value']],
  ])('a call that goes from %j, %s, reaches %j', async (code, call, reached) => {
    expect((await planWith(code, [`= ${call}`, '= 42'])).run).toEqual(reached);
  });

  test('and everyone, if its function has just lost its side effect', async () => {
    const code = 'const make = () => track(41);\nexport const value = make();';
    const { run } = await planWith(code, [code, 'const make = () => 41;\nexport const value = 41;']);
    expect(run).toEqual(['add', 'shout', 'value']);
  });

  test.each(['TABLE.rows.length', 'count()'])(
    'one test loads a file that takes a changed value as it loads: %s',
    async (value) => {
      const files = {
        'lib.js': 'export const TABLE = { rows: [] };\nexport const count = () => TABLE.rows.length;\nexport const one = 1;',
        'sizes.js': `import { count, TABLE } from './lib.js';\nconst SIZE = ${value};\nexport const two = 2;`,
      };
      const [near, far] = [using('one', './lib.js'), using('two', './sizes.js')];
      const { run } = await plan(files, { a: near, b: near, c: far, d: far }, ['lib.js', '[]', 'undefined']);
      expect(run).toEqual(['a', 'c']);
    },
  );

  test('says so', async () => {
    const { reasonOf } = await planWith('register(add);', ['a + b', 'a - b']);
    expect(reasonOf('shout')).toBe('its imports reach lib.js (2 steps); loading lib.js can run add');
  });

  test('one test still loads a file in which no used name changed', async () => {
    const { run, reasonOf } = await planWith('const unused = 41;', ['41', 'missing']);
    expect(run).toEqual(['add']);
    expect(reasonOf('add')).toContain('one test must show that lib.js still loads');
  });

  test('JSON is a table', async () => {
    const files = {
      'rates.json': '[41]',
      'index.js': `import rates from './rates.json';\nexport const value = () => rates;\n${LIB}`,
    };
    expect((await plan(files, tests, ['rates.json', '41', '42'])).run).toEqual(['value']);
  });

  test.each([
    ['a syntax error', 'a + b', 'a +* b'],
    ['a lost export', 'export function add', 'function add'],
    ['another order', 'const a = 1;\nconst b = a;', 'const b = a;\nconst a = 1;'],
    ['a lost statement', 'register();', ''],
    ['a directive', 'import { memo', "'use server';\nimport { memo"],
    ['a pragma', 'const a', '/** @jsx h */\nconst a'],
  ])('so does %s', async (_, from, to) => {
    expect((await planWith('const a = 1;\nconst b = a;\nregister();', [from, to])).run).toEqual(['add', 'shout', 'value']);
  });

  test.each([
    ['export const help = () => 1;', ['add']],
    ['export const help = () => 1;\nregister();', ['add', 'shout']],
    ["import './index.js';\nexport const help = () => 1;", ['add', 'shout']],
  ])('a new import of %j selects %j', async (helper, selected) => {
    const edit = [
      'lib.js',
      'export function add(a, b) {',
      "import { help } from './help.js';\nexport function add(a, b) { help();",
    ];
    const { run } = await plan({ 'lib.js': LIB, 'index.js': STAR }, TWO, edit, { others: { 'help.js': helper } });
    expect(run).toEqual(selected);
  });

  test.each([
    ['export const help = () => 1;', ['add']],
    ['export const help = () => 1;\nregister();', ['add', 'shout']],
  ])('a lost import of %j selects %j', async (helper, selected) => {
    const start = "import { help } from './help.js';\nexport function add(a, b) { help();";
    const files = { 'lib.js': LIB.replace('export function add(a, b) {', start), 'index.js': STAR, 'help.js': helper };
    expect((await plan(files, TWO, ['lib.js', start, 'export function add(a, b) {'])).run).toEqual(selected);
  });

  test('so does any edit, where test files share their modules', async () => {
    const { run } = await plan({ 'lib.js': LIB, 'index.js': STAR }, TWO, EDIT, { suite: { sharesModules: true } });
    expect(run).toEqual(['add', 'shout']);
  });

  test("what a setup file uses, and all that a runner's config loads, reaches every test", async () => {
    const files = { 'lib.js': LIB, 'index.js': STAR, 'setup.js': using('add'), 'plugin.js': using('shout') };
    expect((await plan(files, TWO, EDIT, { suite: { setup: [{ files: ['setup.js'] }] } })).run).toEqual(['add', 'shout']);
    expect((await plan(files, TWO, EDIT, { suite: { configFiles: ['plugin.js'] } })).run).toEqual(['add', 'shout']);
  });
});

describe('methods', () => {
  const CART = 'export class Cart {\n  total() { return 41; }\n  size() { return 0; }\n  pay() { return this.total(); }\n}';
  const calling = (code) => `import { Cart } from './lib.js';\nconst cart = new Cart();\n${code}`;
  const tests = { total: calling('cart.total();'), size: calling('cart.size();') };
  const edit = ['lib.js', '41', '42'];

  test.each([
    ['another method', 'cart.pay();'],
    ['a pattern', 'const { total } = cart;\ntotal();'],
    ['a string', "spy(cart, 'total');"],
    ['a computed call', 'cart[name]();'],
    ['a computed call in two steps', 'const method = cart[name];\nmethod.call(cart);'],
    ['a computed name that is bound', 'route(cart[name].bind(cart));'],
    ['a name that is put together', 'check(cart[`to${rest}`]);'],
    ['reflection', 'check(Object.getOwnPropertyNames(Cart.prototype));'],
  ])('are reached by %s', async (_, code) => {
    expect((await plan({ 'lib.js': CART }, { ...tests, user: calling(code) }, edit)).run).toEqual(['total', 'user']);
  });

  test.each([
    ['a constructor', CART.replace('total()', 'constructor()')],
    ['an accessor', CART.replace('total()', 'get total()')],
    ['one that the language calls', CART.replace('total()', 'toJSON()')],
    ['one named by a symbol', CART.replace('total()', '[Symbol.iterator]()')],
    ["one under a package's class", `import { Component } from 'react';\n${CART.replace('Cart', 'Cart extends Component')}`],
    ['the same at a remove', `class Base extends HTMLElement {}\n${CART.replace('Cart', 'Cart extends Base')}`],
    ['one that only a package can be calling', `import 'react';\n${CART.replace('total()', 'visit()')}`],
  ])('%s comes with its class', async (_, lib) => {
    expect((await plan({ 'lib.js': lib }, tests, edit)).run).toEqual(['size', 'total']);
  });

  test('a new one reaches those that name it, and a lost one all users of the class', async () => {
    const files = { 'lib.js': `${CART.replace('export class Cart', 'class Base')}\nexport class Cart extends Base { own() {} }` };
    expect((await plan(files, tests, ['lib.js', 'own() {}', 'own() {} total() {}'])).run).toEqual(['total']);
    expect((await plan(files, tests, ['lib.js', 'own() {}', ''])).run).toEqual(['size', 'total']);
  });

  test('may be assigned as an object is built, or bound', async () => {
    const built = 'export function Cart() {\n  this.total = () => 41;\n  this.size = () => 0;\n  this.pay = () => 0;\n}';
    const bound = CART.replace('{', '{ constructor() { this.total = this.total.bind(this); }');
    expect((await plan({ 'lib.js': built }, tests, edit)).run).toEqual(['total']);
    expect((await plan({ 'lib.js': bound }, tests, edit)).run).toEqual(['total']);
  });
});

describe('with execution records', () => {
  const files = {
    'lib.js': 'export const LIMIT = 41;\nexport const MOST = LIMIT * 2;\nexport function cap() { return LIMIT; }\n',
    'index.js': `import { cap, MOST } from './lib.js';
      export function most() { return MOST; }
      export function either(which) { return which ? cap() : which === 0 ? most() : 0; }`,
  };
  const tests = { cap: using('either'), most: using('either'), neither: using('either'), direct: using('LIMIT', './lib.js') };
  const neither = { 'lib.js': [], 'index.js': [3] };
  const entered = {
    cap: { ...neither, 'lib.js': [3] },
    most: { ...neither, 'index.js': [2, 3] },
    neither,
    direct: { 'lib.js': [] },
  };
  const edit = ['lib.js', '41;', '42;\n\n'];

  test('a constant selects the tests that entered a reader of it, or of what is made of it', async () => {
    const { run, skipped } = await plan(files, tests, edit, { entered });
    expect(run).toEqual(['cap', 'direct', 'most']);
    expect(skipped[0].reason).toBe('by its execution record it runs nothing that reads LIMIT; final mode runs it');
  });

  test('but all, if it is read on import', async () => {
    const registering = { ...files, 'index.js': `${files['index.js']}\nregister(MOST);` };
    expect((await plan(registering, tests, edit, { entered })).run).toContain('neither');
  });

  test('and names decide where no record entered a reader', async () => {
    const { run } = await plan(files, { a: tests.neither, b: tests.neither }, edit, { entered: { a: neither, b: neither } });
    expect(run).toEqual(['a', 'b']);
  });

  test('a test that entered the changed function runs, whatever names say', async () => {
    const records = { entered: { shout: { 'lib.js': [1] } } };
    expect((await plan({ 'lib.js': LIB, 'index.js': STAR }, TWO, EDIT, records)).run).toEqual(['add', 'shout']);
  });
});

test("a file's own test runs first, then the nearest by names", async () => {
  const index = `${STAR}import { add } from './lib.js';\nexport const near = () => add();\nexport const far = () => near();`;
  const tests = { a: using('far'), b: using('near'), c: using('add'), lib: using('far') };
  expect((await plan({ 'lib.js': LIB, 'index.js': index }, tests, EDIT)).ordered).toEqual(['lib', 'c', 'b', 'a']);
});
