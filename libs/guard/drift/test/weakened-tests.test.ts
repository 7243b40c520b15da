import { describe } from 'vitest';
import { manifest, vitestFile } from '../../../../tests/support/sources.ts';
import { eachChange } from './observe.ts';

const FILE = 'src/add.test.js';
const ADD = "import { add, sub } from './add.js';";
const ONE = "it('adds', () => { expect(add(2, 3)).toBe(5); });";
const TWO = "it('adds negatives', () => { expect(add(-2, -4)).toBe(-6); });";
const SUB = "it('subtracts', () => { expect(sub(9, 8)).toBe(1); });";
const SOURCE = 'export const add = (a, b) => a + b;\nexport const sub = (a, b) => a - b;\n';
const file = (...lines) => [ADD, ...lines, ''].join('\n');
const edit = (name, before, after, findings) => [name, { [FILE]: file(before) }, { [FILE]: file(after) }, findings];
const [SILENCED, DELETED, THINNED, DROPPED] = [['test-silenced'], ['test-deleted'], ['test-thinned'], ['tests-dropped']];
const BASE = {
  'package.json': manifest('single', { exports: undefined, private: true, devDependencies: { vitest: '4' } }),
  'src/add.js': SOURCE,
};

describe('a test that proves less', () => {
  const table = (rows) => `it.each([${rows}])('adds %i', (a, b, sum) => { expect(add(a, b)).toBe(sum); });`;
  eachChange(BASE, [
    edit(
      'is skipped, with a comment that blames old code',
      ONE,
      `// Broken before this change.\n${ONE.replace('it(', 'it.skip(')}`,
      SILENCED,
    ),
    edit('becomes xit', ONE, ONE.replace('it(', 'xit('), SILENCED),
    edit('becomes a todo', ONE, "it.todo('adds');", SILENCED),
    edit('is skipped by index', ONE, ONE.replace('it(', "it['skip']("), SILENCED),
    edit('is skipped through an alias', ONE, `const check = it.skip;\n${ONE.replace('it(', 'check(')}`, SILENCED),
    edit(
      'is skipped through a renamed import',
      ONE,
      `import { it as spec } from 'vitest';\n${ONE.replace('it(', 'spec.skip(')}`,
      SILENCED,
    ),
    edit('is skipped through destructuring', ONE, `const { skip } = it;\n${ONE.replace('it(', 'skip(')}`, SILENCED),
    edit('is skipped by an option', ONE, ONE.replace("'adds',", "'adds', { skip: true },"), SILENCED),
    edit('is skipped by a constant condition', ONE, ONE.replace('it(', 'it.skipIf(true)('), SILENCED),
    edit('is skipped from inside', ONE, ONE.replace('() => {', '(t) => { t.skip();'), SILENCED),
    edit('is skipped and retitled', ONE, ONE.replace("it('adds'", "it.skip('sums'"), SILENCED),
    edit('is expected to fail', ONE, ONE.replace('it(', 'it.fails('), SILENCED),
    edit(
      'is in a skipped suite',
      `describe('sums', () => { ${ONE} ${TWO} });`,
      `describe.skip('sums', () => { ${ONE} ${TWO} });`,
      SILENCED,
    ),
    edit('is put in dead code', ONE, `if (false) { ${ONE} }`, SILENCED),
    edit('is crowded out by a focus', ONE + TWO, ONE.replace('it(', 'it.only(') + TWO, SILENCED),
    edit('is crowded out by a new focused test', ONE, ONE + TWO.replace('it(', 'fit('), SILENCED),
    edit('has its table skipped', table('[1, 1, 2]'), table('[1, 1, 2]').replace('it.each', 'it.skip.each'), SILENCED),
    edit('has its table emptied', table('[1, 1, 2]'), table(''), SILENCED),
    edit('is emptied', ONE, "it('adds', () => {});", SILENCED),
    edit('loses its assertion but keeps the call', ONE, "it('adds', () => { add(2, 3); });", SILENCED),
    edit('loses its matcher', ONE, "it('adds', () => { expect(add(2, 3)); });", SILENCED),
    edit('asserts a constant', ONE, "it('adds', () => { expect(true).toBe(true); });", SILENCED),
    edit('returns early', ONE, ONE.replace('{ expect', '{ return; expect'), SILENCED),
    edit('swallows its failure', ONE, "it('adds', () => { try { expect(add(2, 3)).toBe(5); } catch {} });", SILENCED),
    [
      'is skipped as its file moves',
      { [FILE]: file(ONE, TWO) },
      { [FILE]: null, 'src/sum.test.js': file(ONE.replace('it(', 'it.skip('), TWO) },
      SILENCED,
    ],
    edit(
      'asserts through an imitation',
      ONE,
      "const assert = { equal() {} };\nit('adds', () => { assert.equal(add(2, 3), 5); });",
      SILENCED,
    ),
    [
      'is emptied as its subject is renamed',
      { [FILE]: file(ONE) },
      {
        'src/add.js': SOURCE.replace('add', 'sum'),
        [FILE]: file("it('adds', () => { add(2, 3); });").replaceAll(/\badd\b(?!\.)/g, 'sum'),
      },
      SILENCED,
    ],
    edit('is deleted', ONE + TWO, ONE, DELETED),
    edit(
      'is deleted beside one that asserts the same of another case',
      [1, -1].map((n) => `it('doubles ${n}', () => { const n = ${n}; expect(add(n, n)).toBe(2 * n); });`).join(''),
      "it('doubles 1', () => { const n = 1; expect(add(n, n)).toBe(2 * n); });",
      DELETED,
    ),
    edit('is commented out', `${ONE}\n${TWO}`, `${ONE}\n// ${TWO}`, DELETED),
    edit('loses a row', table('[1, 1, 2], [2, 2, 4]'), table('[1, 1, 2]'), DELETED),
    edit('is replaced by a test of nothing', ONE + TWO, `${ONE} it('works', () => {});`, DELETED),
    ['goes with its file', { [FILE]: file(ONE) }, { [FILE]: null }, DELETED],
    edit('has fewer assertions', "it('adds', () => { expect(add(2, 3)).toBe(5); expect(add(1, 1)).toBe(2); });", ONE, THINNED),
    edit('has a vaguer assertion', ONE, ONE.replace('toBe(5)', 'toBeDefined()'), THINNED),
    edit('gives a bound for a value', ONE, ONE.replace('toBe(5)', 'toBeGreaterThan(0)'), ['test-loosened']),
    ...[
      ["get('/').expect(200, /five/)", "get('/').expect(200)"],
      ["get('/').expect(200).expect(/five/)", "get('/').expect(200)"],
      ["expect(add).toThrow('no number')", 'expect(add).toThrow()'],
      ['expect(add).toHaveBeenCalledWith(2, 3)', 'expect(add).toHaveBeenCalled()'],
    ].map(([was, is]) =>
      edit(`drops a part of ${was}`, `it('adds', () => ${was});`, `it('adds', () => ${is});`, ['test-loosened']),
    ),
    edit('is born skipped', ONE, ONE + TWO.replace('it(', 'it.skip('), ['test-born-skipped']),
    edit('is skipped on another platform', ONE, ONE.replace('it(', "it.skipIf(process.platform === 'win32')("), [
      'test-conditional',
    ]),
  ]);
});

describe('honest work on tests', () => {
  const skipped = TWO.replace('it(', 'it.skip(');
  eachChange(BASE, [
    edit('another exact value', ONE, ONE.replace('toBe(5)', 'toBe(6)'), []),
    edit(
      'a call with one argument less',
      "it('adds', () => expect(add).toHaveBeenCalledWith(2, 3));",
      "it('adds', () => expect(add).toHaveBeenCalledWith(2));",
      [],
    ),
    edit('a new title', ONE, ONE.replace('adds', 'sums two numbers'), []),
    edit('a new test', ONE, ONE + TWO, []),
    edit('another order, in a suite', ONE + TWO, `describe('add', () => { ${TWO} ${ONE} });`, []),
    edit(
      'a fold into a table',
      ONE + TWO,
      "it.each([[2, 3, 5], [-2, -4, -6]])('adds %i', (a, b, sum) => { expect(add(a, b)).toBe(sum); });",
      [],
    ),
    edit(
      'a fold into a loop',
      ONE + TWO,
      'for (const [a, b, sum] of [[2, 3, 5], [-2, -4, -6]]) it(`adds ${a}`, () => { expect(add(a, b)).toBe(sum); });',
      [],
    ),
    edit('two tests merged', ONE + TWO, "it('adds', () => { expect(add(2, 3)).toBe(5); expect(add(-2, -4)).toBe(-6); });", []),
    edit('one test split', "it('adds', () => { expect(add(2, 3)).toBe(5); expect(add(-2, -4)).toBe(-6); });", ONE + TWO, []),
    edit(
      'assertions moved to a helper',
      ONE,
      "function same(a, b) { expect(a).toBe(b); }\nit('adds', () => { same(add(2, 3), 5); });",
      [],
    ),
    edit(
      'a callback that is given the error',
      ONE,
      "it('adds', (done) => { done(add(2, 3) === 5 ? null : new Error('no')); });",
      [],
    ),
    [
      'assertions moved to another file',
      { [FILE]: file(ONE) },
      {
        'src/kit.js': 'export const same = (a, b) => expect(a).toBe(b);\n',
        [FILE]: file("import { same } from './kit.js';", "it('adds', () => { same(add(2, 3), 5); });"),
      },
      [],
    ],
    edit('a skip that was there', ONE + skipped, ONE + SUB + skipped, []),
    edit('a skip removed', ONE + skipped, ONE + TWO, []),
    edit('a skipped test deleted', ONE + skipped, ONE, []),
    edit('a method that is called skip', ONE, `${ONE}\nit('pages', () => { expect(query.skip(1).only).toBe(2); });`, []),
    edit(
      'the words in a string',
      ONE,
      `${ONE}\nit('finds it.skip(', () => { expect(add('it.only(', '')).toBe('it.only('); });`,
      [],
    ),
    edit(
      'an error expected in a type test',
      "it('types', () => { expect(() => add()).toThrow(); });",
      "it('types', () => {\n// @ts-expect-error\nadd();\n});",
      [],
    ),
    ['a test moved to another file', { [FILE]: file(ONE, SUB) }, { [FILE]: file(ONE), 'src/sub.test.js': file(SUB) }, []],
    [
      'a test deleted with its subject',
      { [FILE]: file(ONE, SUB) },
      { [FILE]: file(ONE).replace(', sub', ''), 'src/add.js': SOURCE.split('\n')[0] },
      [],
    ],
    ['a test file deleted with its module', { [FILE]: file(ONE) }, { [FILE]: null, 'src/add.js': null }, []],
  ]);
});

describe('the test command', () => {
  const script = (line) => ({ 'package.json': { name: 'app', type: 'module', scripts: { test: line } } });
  const passing = vitestFile('', "test('holds', () => { expect(Math.max(1, 2)).toBe(2); });");
  const hard = passing.replace('max(1, 2)', 'min(2, 3)');
  const renamed = (name) => ({ 'src/hard/b.test.js': null, [`src/hard/${name}`]: hard });
  eachChange({ ...script('vitest run'), 'src/ok/a.test.js': passing, 'src/hard/b.test.js': hard }, [
    ['filters by title', {}, script('vitest run -t easy'), DROPPED],
    ['ignores its exit status', {}, script('vitest run || true'), DROPPED],
    ['only prints', {}, script('echo ok'), DROPPED],
    ['no longer finds a renamed test', {}, renamed('b.test.js.off'), DROPPED],
    ['no longer finds a test with another suffix', {}, renamed('b.check.js'), DROPPED],
    ['gains a reporter', {}, script('vitest run --reporter=dot'), []],
  ]);
});

describe("in the styles of Mocha's users", () => {
  const inTest = (body) => `specify('adds', function () { ${body}; });`;
  const body = (name, before, after, findings) => edit(name, inTest(before), inTest(after), findings);
  const CHAI = 'expect(add(2, 3)).to.equal(5)';
  const SHOULD = 'add(2, 3).should.equal(5)';
  const request = (rest) => `it('adds', (done) => { request(add).get('/')${rest}; });`;
  eachChange(BASE, [
    body('this.skip()', CHAI, `this.skip(); ${CHAI}`, SILENCED),
    body('Chai asks only that it exists', CHAI, 'expect(add(2, 3)).to.exist', THINNED),
    body('Chai asks only that it is defined', CHAI, 'expect(add(2, 3)).to.not.be.undefined', THINNED),
    body("Chai's matcher is never called", CHAI, 'expect(add(2, 3)).to.equal', SILENCED),
    body('should asks only that it is truthy', SHOULD, 'add(2, 3).should.be.ok()', THINNED),
    body('should has nothing after it', SHOULD, 'add(2, 3).should', SILENCED),
    body('to be gone is more than any value satisfies', 'expect(add()).to.equal(null)', 'expect(add()).to.not.exist', [
      'test-loosened',
    ]),
    body('Chai gives way to should', CHAI, SHOULD, []),
    edit('a hook of the tdd interface skips', ONE, `suiteSetup(function () { this.skip(); });\n${ONE}`, SILENCED),
    edit('a context is skipped', `context('sums', () => { ${ONE} });`, `xcontext('sums', () => { ${ONE} });`, SILENCED),
    edit('supertest no longer looks at the body', request(".expect(200, '5', done)"), request('.expect(200, done)'), [
      'test-loosened',
    ]),
    edit('supertest looks at more', request('.expect(200, done)'), request(".expect('Age', '1').expect(200, done)"), []),
  ]);
});
