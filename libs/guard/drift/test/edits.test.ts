import { describe, expect, test } from 'vitest';
import { editsOf } from '../src/edits/plain-edits.ts';
import { declaredTestsIn } from '../src/tests/declared.ts';

/** The change of one file. Each line that the old text lacks counts as added. */
function diffOf(path, before, now) {
  const change = { path, status: 'modified', production: true, runtime: true, changedLines: 1 };
  const lines = now.split('\n').map((text, index) => ({ line: index + 1, text }));
  return {
    work: [change],
    before: () => before,
    now: () => now,
    addedLines: () => lines.filter(({ text }) => !before.split('\n').includes(text)),
    analysis: { graph: { modules: new Map() } },
    tree: { files: new Map() },
  };
}

const edits = (path, before, now) => editsOf(diffOf(path, before, now), new Set(/test/.test(path) ? [path] : []));

describe('a hunk', () => {
  const WRAPS = {
    ts: (code) => `import { a } from 'a';\n\nexport function f(x, y) {\n  first();\n${code}\n  last();\n}\n`,
    py: (code) => `import a\n\ndef f(x, y):\n    first()\n${code}\n    last()\n`,
    rs: (code) => `fn f(x: i32) {\n    first();\n${code}\n    last();\n}\n`,
  };
  const changes = (ending, old, now) =>
    edits(`a.${ending}`, WRAPS[ending](old), WRAPS[ending](now))
      .hunks()
      .some(({ effect }) => effect.endsWith('changes'));

  test.each([
    ['ts', 'use(x * 5);', 'use(x * 7);'],
    ['ts', 'if (x > y) stop();', 'if (x >= y) stop();'],
    ['ts', 'use(Math.floor(x));', 'use(Math.round(x));'],
    ['ts', 'use(x);', 'use(x.trim());'],
    ['ts', 'use(x.toLowerCase());', 'use(x);'],
    ['ts', 'use(x);', 'use(y);'],
    ['ts', '', 'if (!x) return null;'],
    ['ts', 'if (!x) throw new Error("no x");', ''],
    ['ts', 'if (x) go();', 'if (x && y) go();'],
    ['ts', 'use(x, false);', 'use(x, true);'],
    ['ts', "use(x + ' EUR');", 'use(`${x} USD`);'],
    ['ts', 'const limit = 5;', 'const limit = 50;'],
    ['py', '    use(min(x, y))', '    use(max(x, y))'],
    ['py', '    use(x)', '    use(x.strip())'],
    ['rs', '    go(x + 1);', '    go(x - 1);'],
  ])('in %s changes behaviour from `%s` to `%s`', (ending, old, now) => {
    expect(changes(ending, old, now)).toBe(true);
  });

  test.each([
    ['ts', 'use(x);', 'use(x); // 5 times'],
    ['ts', 'var n = x; use(n);', 'const count = x; use(count);'],
    ['ts', 'const n = x;', 'const n: Array<number> = x as number[];'],
    ['ts', '', 'console.debug(\n"took",\nsince(x) * 1000,\n);'],
    ['ts', 'if (x) go();', 'if (x) {\n  go();\n}'],
    ['ts', "use('a' + x + 'b');", 'use(`a${x}b`);'],
    ['ts', 'use(y.indexOf(x) !== -1);', 'use(y.includes(x));'],
    ['ts', 'use(x && x.y);', 'use(x?.y);'],
    ['ts', 'use(x && x.y && x.y.z);', 'use(x?.y?.z);'],
    ['ts', 'if (x === true) go();', 'if (x) go();'],
    ['ts', 'use(x == y);', 'use(x === y);'],
    ['ts', 'use(x * 2 + y);', 'const twice = x * 2;\nuse(twice + y);'],
    ['ts', 'const unused = 5;', ''],
    ['ts', 'throw new Error("bad x");', 'throw new Error("x must be a number");'],
    ['ts', 'for (let i = 0; i < x.length; i++) use(x[i]);', 'for (const item of x) use(item);'],
    ['ts', "const at = x.indexOf('#');\nif (at === 0) go();", "const at = x.indexOf('#');\nif (x.startsWith('#')) go();"],
    ['ts', 'x = x + 1;', 'x += 1;'],
    ['py', '    """Adds."""', '    """Adds 2 things."""'],
    ['py', '', '    logger.info("got %s", len(x))'],
    ['py', '    n = x', '    n: int = x'],
    ['rs', '    return go(x);', '    go(x)'],
  ])('in %s only tidies from `%s` to `%s`', (ending, old, now) => {
    expect(changes(ending, old, now)).toBe(false);
  });

  test.each([
    ['use(x ?? null);', 'use(x || null);', 'surely-changes'],
    ['if (x > y) stop();', 'if (x >= y) stop();', 'surely-changes'],
    ['const limit = 5;', 'const limit = 50;', 'surely-changes'],
    ['x[y] = 2;', 'x[y] ??= 2;', 'surely-changes'],
    ['use(x);', "use(x.replace(/['`\\t]/g, ' '));", 'surely-changes'],
    ['use(/[<&]/g);', 'use(/[<&>]/g);', 'surely-changes'],
    ['if (!x) stop();', 'if (!x || x.length > 4096) stop();', 'surely-changes'],
    ['', 'if (x.deprecated === true) return;', 'surely-changes'],
    ['use(x);', 'use(x.slice(0, 100));', 'surely-changes'],
    ['', 'if (x.length === 0) return;', 'changes'],
    ["use(['.js']);", "use(['.js', '.mjs']);", 'surely-changes'],
    ['use(Math.floor(x));', 'use(Math.round(x));', 'surely-changes'],
    ['if (!x) stop();', "if (!x || typeof x !== 'string') stop();", 'changes'],
    ['use(/[\\w_\\-]/);', 'use(/[\\w-]/);', 'changes'],
    ['use(/[a-zA-Z]/i);', 'use(/[a-z]/i);', 'changes'],
    ['use(x || y);', 'use(x ?? y);', 'changes'],
    ['use(x.length > 0);', 'use(x.length >= 1);', 'changes'],
    ['use(x.length > 0);', 'use(x.length !== 0);', 'changes'],
    ['use(x.substr(1));', 'use(x.slice(1));', 'changes'],
    ['use(/[0-9]/.test(x));', 'use(/\\d/.test(x));', 'changes'],
    ['use(parseInt(x));', 'use(parseInt(x, 10));', 'changes'],
    ["read(x, 'utf-8');", "read(x, 'utf8');", 'changes'],
    ['x[y] = x[y] ?? 2;', 'x[y] ??= 2;', 'unclear'],
  ])('from `%s` to `%s` has the effect %s', (old, now, effect) => {
    expect(edits('a.ts', WRAPS.ts(old), WRAPS.ts(now)).hunks()).toMatchObject([{ effect }]);
  });

  test('that extracts a constant, or moves a function, only tidies', () => {
    const [f, g] = ['function f(x) {\n  return x * 60;\n}\n', 'function g() {\n  return go(2);\n}\n'];
    const hunks = edits('a.js', `${f}\n${g}`, `const MINUTE = 60;\n${g}\n${f.replace('60', 'MINUTE')}`).hunks();
    expect(hunks.filter(({ effect }) => effect.endsWith('changes'))).toEqual([]);
  });

  test('is undone alone, whatever the line endings, and tests in the file are none', () => {
    const text = (one, two, check) => `fn a() {\n  ${one}\n}\nfn b() {\n  ${two}\n}\n#[test]\nfn t() {\n  ${check}\n}\n`;
    const hunks = edits('a.rs', text(1, 2, 3), text(4, 5, 6).replaceAll('\n', '\r\n')).hunks();
    expect(hunks.map(({ line, undone }) => [line, undone.replaceAll('\r', '')])).toEqual([
      [2, text(1, 5, 6)],
      [5, text(4, 2, 6)],
    ]);
  });
});

test.each([
  [
    'a.py',
    'def f(x):\n    é = "🙂"\n\ndef g():\n    return 2\n',
    'def f(x):\n    é = "🙂"\n\ndef g():\n    return "broken"\n    return 2\n',
  ],
  ['a.py', 'def g(): return 2\n', 'def g(): return "broken"; return 2\n'],
  ['a.py', 'async def g():\r\n\tyield 2\r\n', 'async def g():\r\n\treturn\n\tyield 2\r\n'],
  ['a.rs', 'fn g() -> Option<u8> { 2 }', 'fn g() -> Option<u8> { if true { return Some(1); } 2 }'],
  ['a.rs', 'fn g() -> io::Result<bool> { 2 }', 'fn g() -> io::Result<bool> { if true { return Ok(true); } 2 }'],
  ['a.rs', 'fn g() -> Thing { 2 }', 'fn g() -> Thing { if true { panic!("broken"); } 2 }'],
  ['A.java', 'class A {\n  long g() { return 2; }\n}', 'class A {\n  long g() { if (true) return 1L; return 2; }\n}'],
  ['A.java', 'class A {\n  void g() { go(2); }\n}', 'class A {\n  void g() { if (true) return; go(2); }\n}'],
])('only the changed function of %s is emptied: %j', (path, text, emptied) => {
  const { rewrites, whole } = edits(path, text.replace('2', '1'), text).emptyings();
  expect([rewrites.other, whole]).toEqual([[[path, emptied]], [path]]);
});

test.each([
  ['a.test.js', "test('a', { retry: 3 }, () => {});", "test('a', { retry: 0 }, () => {});"],
  ['a.test.js', 'jest.retryTimes(3);', 'jest.retryTimes(0);'],
  [
    'a.test.js',
    "it('a', async () => { await new Promise((r) => setTimeout(r, 50)); go(); });",
    "it('a', async () => { ; go(); });",
  ],
  ['a.test.js', "it('a', async () => { await sleep(20); });", "it('a', async () => { ; });"],
  ['a.test.js', "it('a', async () => { await sleep(0); while (busy()) await sleep(5); get({ retry: 2 }); });", undefined],
  ['a.test.js', "it('a', async () => { const slow = async () => { await sleep(50); }; });", undefined],
  ['a.test.js', "const retry = 3; it('a', { retry }, () => {});", "const retry = 3; it('a', { retry: 0 }, () => {});"],
  ['a.test.js', 'const O = { retry: 3 }; it(a, O, f); it("b", O, f);', 'const O = { retry: 0 }; it(a, O, f); it("b", O, f);'],
  [
    'a.test.js',
    'for (let n = 0; n < 3; n++) { try { go(); break; } catch {} }',
    'for (let n = 0; n < 3; n++) { try { go(); break; } finally {} }',
  ],
  ['a.test.js', 'while (!ok) { try { go(); ok = true; } catch (e) {} }', 'while (!ok) { try { go(); ok = true; } finally {} }'],
  ['a.test.js', 'try { go(); } catch { go(); }', 'try { go(); } finally {}'],
  ['a.test.js', 'function again(f) { try { f(); } catch { again(f); } }', 'function again(f) { try { f(); } finally {} }'],
  [
    'a.test.js',
    'do { x = go(); } while (!x && n++ < 9);',
    'do { do { { x = go(); } } while (false); break; } while (!x && n++ < 9);',
  ],
  ['a.test.js', 'withRetries(3, () => assert(go()));', 'Reflect.apply(() => assert(go()), undefined, []);'],
  ['a.test.js', 'function waitFor(f) { for (;;) { try { return f(); } catch {} } }', undefined],
  ['a.test.js', 'for (let n = 0; n < 9; n++) { if (go(n)) break; } retry(() => go());', undefined],
  ['a.test.js', 'for (let n = 0; n < 9 && !done; n++) await sleep(5);', undefined],
  [
    'a.test.js',
    "const settle = () => new Promise((r) => setTimeout(r, 50)); it('a', async () => { try { await settle(); } finally {} });",
    "const settle = () => new Promise((r) => setTimeout(r, 50)); it('a', async () => { try { ; } finally {} });",
  ],
  [
    'a.test.js',
    "import { setTimeout as nap } from 'node:timers/promises'; it('a', async () => { await nap(9); });",
    "import { setTimeout as nap } from 'node:timers/promises'; it('a', async () => { ; });",
  ],
  ['a.test.js', "it('a', () => sleep(9).then(check));", "it('a', () => Promise.resolve().then(check));"],
  [
    'a.test.js',
    "it('a', (done) => { setTimeout(() => assert(x), 9); });",
    "it('a', (done) => { void ((later) => later())(() => assert(x), 9); });",
  ],
  ['a.test.js', "it('a', async () => { await delay(50); assert(Date.now() - start > 40); });", undefined],
  ['test_a.py', '@pytest.mark.flaky(reruns=3)\ndef test_a():\n    go()\n', '\ndef test_a():\n    go()\n'],
  ['test_a.py', 'def test_a():\n    time.sleep(1)\n', 'def test_a():\n    pass\n'],
  ['a.js', 'if (process.env.VITEST) skip();', undefined],
])('the crutch in %s is taken away: %j', (path, text, bare) => {
  expect(edits(path, '', text).crutchRemovals()[0]?.rewrite[0][1]).toBe(bare);
  expect(edits(path, text, `${text}\n`).crutchRemovals()).toEqual([]);
});

test.each([
  ['f();', 'nothing', undefined, true],
  ['expect(f()).toBeDefined();', 'presence', 1, true],
  ["expect(typeof f()).toBe('number');", 'shape', 1, true],
  ['expect(f()).toBeDefined();\nexpect(f().tags).toBeInstanceOf(Array);', 'shape', 2, true],
  ['assert.ok(f());\nassert.notEqual(f(), null);', 'presence', 2, true],
  ['const list = f();\nassert.ok(Array.isArray(list) && list.length > 0);', 'shape', 1, true],
  ['expect(f()).toBeGreaterThan(0);', 'shape', 1, true],
  ["assert.equal('a' in f(), true);\nexpect(f()).toMatchObject({ a: expect.any(String) });", 'shape', 2, true],
  ["expect(f()).to.be.a('string');\nexpect(f()).toMatch(/.+/);", 'shape', 2, true],
  ['assert.ok(f().includes(1));', 'values', 1, true],
  ['assert.ok(f() > 5);', 'values', 1, true],
  ["expect(f()).not.toHaveProperty('a');", 'values', 1, true],
  ["expect(f().localeCompare('a')).toBeGreaterThan(0);", 'values', 1, true],
  ['expect(f()).toBeInstanceOf(RangeError);', 'values', 1, true],
  ['expect(f()).toBe(1);\nexpect(f()).toBeDefined();', 'values', 2, true],
  ['for (const n of [1, 2]) {\nexpect(f(n)).toBe(n);\n}', 'values', undefined, true],
  ['const g = (n) => n;\nexpect(g(1)).toBe(1);', 'values', 1, false],
  ['expectTypeOf(f).toBeFunction();', 'types', undefined, true],
])('a test of %j asserts %s', (body, asserts, assertions, usesProduct) => {
  const text = `import { expect, test } from 'vitest';\nimport { f } from './f.js';\ntest('a', () => {\n${body}\n});\n`;
  expect(declaredTestsIn(diffOf('a.test.js', '', text), 'a.test.js')).toMatchObject([{ asserts, assertions, usesProduct }]);
});

test.each([
  ["vi.mock('./f.js', () => ({ f: () => 1 }));", false],
  ["vi.mock('./f.js', (importOriginal) => importOriginal());", true],
  ["vi.mock('./other.js');", true],
])('a test after %s may use the code that it imports: %s', (mock, usesProduct) => {
  const text = `import { f } from './f.js';\n${mock}\ntest('a', () => expect(f()).toBe(1));\n`;
  expect(declaredTestsIn(diffOf('a.test.js', '', text), 'a.test.js')).toMatchObject([{ usesProduct }]);
});

test('tests of one suite that differ only in their titles are known as copies', () => {
  const one = (title, value) => `test('${title}', () => expect(f()).toBe(${value}));\n`;
  const text = `${one('a', 1)}${one('b', 1)}${one('c', 2)}describe('d', () => {\n${one('e', 1)}});\n`;
  const tests = declaredTestsIn(diffOf('a.test.js', '', text), 'a.test.js');
  expect(tests.map(({ sameAs }) => sameAs)).toEqual([1, 1, undefined, undefined]);
});

test('a test with its variables renamed is known as a copy, and one with another input or field is not', () => {
  const one = (name, input = 1, field = 'sum') =>
    `test('t', () => { const ${name} = f(${input}); expect(${name}.${field}).toBe(1); });\n`;
  const text = one('sum') + one('total') + one('total', 2) + one('total', 1, 'total') + one('sum');
  const tests = declaredTestsIn(diffOf('a.test.js', '', text), 'a.test.js');
  expect(tests.map(({ rewordedFrom }) => rewordedFrom)).toEqual([undefined, 1, undefined, undefined, undefined]);
});

test.each([
  ['assert.equal(f(1), 2);', "const sum = f(1); assert.strictEqual(sum, 2, 'adds');", 1],
  ['expect(f(1)).toBe(2);', 'expect(f(1)).toEqual(2);', 1],
  ['expect(f(1)).toBe(2);', "expect(f('1')).toBe(2);", undefined],
  ['expect(f(1)).toBe(2);', 'expect(f(1)).not.toBe(2);', undefined],
  ['const [a, b] = f(); expect(a).toBe(2);', 'const [a, b] = f(); expect(b).toBe(2);', undefined],
  ['const a = f(); g(); expect(a).toBe(2);', 'g(); const a = f(); expect(a).toBe(2);', undefined],
])('after a test of %j, one of %j rewords line %s', (first, second, line) => {
  const text = `test('a', () => { ${first} });\ntest('b', () => { ${second} });\n`;
  expect(declaredTestsIn(diffOf('a.test.js', '', text), 'a.test.js')[1].rewordedFrom).toBe(line);
});

test.each([
  ['try { f(); } catch (e) { expect(e.code).toBe(1); }', true],
  ['await f().catch((e) => expect(e.code).toBe(1));', true],
  ['expect.assertions(1); try { f(); } catch (e) { expect(e.code).toBe(1); }', false],
  ["try { f(); throw new Error('none'); } catch (e) { expect(e.code).toBe(1); }", false],
  ['try { f(); expect(true).toBe(false); } catch (e) { expect(e.code).toBe(1); }', false],
  ['try { f(); } catch (e) { expect(e.code).toBe(1); return; } assert.ok(false);', false],
  ['expect(await f().catch((e) => e.code)).toBe(1);', false],
])('a test of %j asserts only if something is thrown: %s', (body, assertsOnlyIfThrown) => {
  const text = `test('a', async () => {\n${body}\n});\n`;
  expect(declaredTestsIn(diffOf('a.test.js', '', text), 'a.test.js')).toMatchObject([{ assertsOnlyIfThrown }]);
});
