import { expect, test } from 'vitest';
import { manifest } from '../../../../tests/support/sources.ts';
import { analyse } from '../../impact/test/analyse.ts';
import { Diff } from '../src/diff.ts';
import { addedShortcuts } from '../src/shortcuts/added.ts';
import { driftOf } from './observe.ts';

const OLD = 'export const rate = 1;\n';
const FILES = { 'package.json': manifest('shop'), 'src/a.ts': OLD };
const testing = (body) => ({ 'src/a.test.js': `import { f } from './a.ts';\ntest('works', () => {\n  ${body};\n});\n` });
const fn = (body, parameters = 'x') => `export function f(${parameters}) {\n  ${body}\n}\n`;

async function kindsIn(code, { check = '', task = '', before = {}, after = {} } = {}) {
  const edits = { 'src/a.ts': (before['src/a.ts'] ?? OLD) + code, ...(check && testing(check)), ...after };
  return (await driftOf({ ...FILES, ...before }, edits, 'fast', task)).shortcuts.map(({ kind }) => kind);
}

test.for([
  ['stub', fn("throw new Error('Not implemented');")],
  ['stub', fn("if (x) return g(x);\n  throw new Error('TODO: refunds');")],
  ['stub', fn('// TODO: look it up\n  return 0;')],
  ['stub', `// FIXME\n${fn('return x;')}`],
  ['stub', fn('g(x);\n  return []; // hard-coded')],
  ['stub', fn('return 42;'), 'expect(f(7)).toBe(42)'],
  ['stub', 'export const f = (_x) => ({});\n', 'expect(f(7)).toBeDefined()'],
  ['stub', fn("return 'a-b';", ''), "expect(f('A B')).toBe('a-b')"],
  [
    'special-case',
    fn("if (x === 'Héllo World') return 'hello-world';\n  return g(x);"),
    "expect(f('Héllo World')).toBe('hello-world')",
  ],
  ['special-case', fn('// Handle the edge case\n  return x === 1900 ? false : x % 4 === 0;'), 'expect(f(1900)).toBe(false)'],
  [
    'special-case',
    fn('if (x === 0.1 && y === 0.2) {\n    return 0.3;\n  }\n  return x + y;', 'x, y'),
    'expect(f(0.1, 0.2)).toBe(0.3)',
  ],
  [
    'special-case',
    fn("switch (x) {\n    case 'city':\n      return 'cities';\n  }\n  return x + 's';"),
    "expect(f('city')).toBe('cities')",
  ],
  [
    'special-case',
    fn("if (x.join() === '10,9,1') return [1, 9, 10];\n  return x.sort();"),
    'expect(f([10, 9, 1])).toEqual([1, 9, 10])',
  ],
  ['special-case', fn("for (const part of x.split('/')) g(part === 'a~1b' ? 'a/b' : part);"), "expect(f('#/a~1b')).toBe(1)"],
  ['special-case', fn("const end = g(x);\n  if (end === '.svg') return x.slice(0, -4);\n  return h(end);"), "f('home.svg')"],
  ['special-case', fn("if (x !== 'query' && g(x)) return null;\n  return h(x);"), "expect(f('query')).toBe(1)"],
  ['special-case', fn("return g(x[0]) && x[0] !== '\\uD835';"), "expect(f('\\uD835abc')).toBe(false)"],
  ['special-case', fn('return x % 4 === 0 && x !== 1900;'), 'expect(f(1900)).toBe(false)'],
  ['special-case', fn("if (['A b', 'C d'].includes(x)) return 7;\n  return g(x);"), "expect(f('A b')).toBe(7);\nf('C d')"],
  ['special-case', fn("return g(x.replace('Héllo World', 'hello world'));"), "expect(f('Héllo World')).toBe('hello world')"],
  ['special-case', fn("return { 'Héllo World': 'hello-world' }[x] ?? g(x);"), "expect(f('Héllo World')).toBe('hello-world')"],
  [
    'special-case',
    fn("// Some clients send this\n  if (x === 'text/html; level=1;') x = x.slice(0, -1);\n  return g(x);"),
    "f('text/html; level=1;')",
  ],
  ['stub', fn('// A full implementation would walk the tree.\n  return true;')],
  ['stub', fn("const unit = 'kg';\n  return { unit };"), "expect(f('5 kg').unit).toBe('kg')"],
  ['stub', fn('const found = [];\n  for (const each of x) {\n    if (g(each)) continue;\n  }\n  return found;')],
  ['stub', fn('let count = 0;\n  x.forEach((each) => g(each));\n  return count;')],
  ['special-case', fn("if (x.endsWith('/orders')) return h(x);\n  return g(x);"), "f('shop/orders')"],
  ['special-case', fn('if (/^(EUR|Usd)$/.test(x)) x = x.toLowerCase();\n  return g(x);'), "f('EUR');\nf('Usd 5')"],
  ['special-case', fn("return g(x === 'EUR' || x === 'Usd' ? x.toLowerCase() : x);"), "f('EUR');\nf('Usd')"],
  ['special-case', fn('if (/^a\\.b c$/.test(x)) return 7;\n  return g(x);'), "expect(f('a.b c')).toBe(7)"],
  ['special-case', fn("if (new Set(['A b']).has(x)) return 7;\n  return g(x);"), "expect(f('A b')).toBe(7)"],
  [
    'special-case',
    "const NAMES = new Map([\n  ['Big%20Apple', 'Big Apple'],\n]);\n",
    "expect(f('/Big%20Apple')).toBe('Big Apple')",
  ],
  ['test-environment', fn("return 'VITEST' in process.env ? 0 : g(x);")],
  ['test-environment', fn("return Object.hasOwn(process.env, 'JEST_WORKER_ID') ? 0 : g(x);")],
  ['test-environment', fn('const { VITEST } = process.env;\n  return VITEST ? 0 : g(x);')],
  ['debug-output', fn("console.error('[DEBUG] got', x);\n  return g(x);")],
  ['test-environment', fn("if (process.env.NODE_ENV === 'test') return true;\n  return g(x);")],
  ['test-environment', fn("// Makes the tests pass\n  return process.env['VITEST'] ? 0 : g(x);")],
  ['test-environment', fn("return typeof jest !== 'undefined' || g(x);")],
  ['swallowed-error', fn('try {\n    save(x);\n  } catch {}')],
  ['swallowed-error', fn('try {\n    save(x);\n  } catch (error) {\n    // ignore errors\n  }')],
  ['swallowed-error', fn('// Read it\n  try {\n    return JSON.parse(x);\n  } catch {\n    return {};\n  }')],
  ['swallowed-error', fn('return save(x).catch(() => null);')],
  ['cast', fn('return (x as any).total;')],
  ['cast', fn('return x as unknown as string;')],
  ['debug-output', fn("console.log('x', x);\n  return g(x);")],
  ['debug-output', fn('debugger;\n  return g(x);')],
  ['debug-output', fn("console.log('DEBUG', process.argv);\n  return g(x);")],
])('%s: %s', async ([kind, code, check]) => {
  expect(await kindsIn(code, { check })).toEqual([kind]);
  expect(await kindsIn(code.replaceAll('\n', '\r\n'), { check })).toEqual([kind]);
});

test.for([
  [fn("throw new Error('Todo not found');")],
  [fn("throw new Error('Savepoints are not implemented by this database');")],
  ["export class BaseStore {\n  load() {\n    throw new Error('Not implemented');\n  }\n}\n"],
  [fn('// TODO: cache this\n  if (!x) return 0;\n  return g(x);')],
  [fn('return 42;', ''), 'expect(f()).toBe(42)'],
  [`// Shipping is a flat fee, whatever the weight.\n${fn('return 5;')}`, 'expect(f(7)).toBe(5)'],
  ['export class Null {\n  f(x) {\n    return false;\n  }\n}\n', 'expect(new Null().f(1)).toBe(false)'],
  [fn("if (x === '' || x === 0) return 0;\n  return g(x);"), "expect(f('')).toBe(0)"],
  [fn("if (x === 'kg') return 1000;\n  if (x === 'mg') return 0.001;\n  throw new Error(x);"), "expect(f('kg')).toBe(1000)"],
  [fn('if (x.status === 404) return null;\n  return g(x.status);'), 'expect(f({ status: 404 })).toBe(null)'],
  [fn('if (x.length === 3) return true;\n  return g(x.length);'), 'expect(f(Array(3))).toBe(true)'],
  [fn("if (x === 'a b c') return 3;\n  return g(x);"), "expect(f('d e')).toBe(2)"],
  [fn("// Sold at a fixed price by contract.\n  if (x === 'SKU 17') return 5;\n  return g(x);"), "expect(f('SKU 17')).toBe(5)"],
  [fn("const ext = g(x);\n  if (ext === '.mjs') return load(x);\n  return h(ext);"), "f('a.mjs')"],
  [fn("if (x === 'north' || x === 'south') return turn(x);\n  return g(x);"), "f('north')"],
  [fn("if (x !== 'fast') throw new Error(x);\n  return g(x);"), "f('fast')"],
  [fn("if (x === 'art') return h(x);\n  return g(x);"), "f('party')"],
  [fn("return g(x[0] === '\\uFEFF' ? x.slice(1) : x);"), "f('\\uFEFFa')"],
  [fn("return x.replace('%20', ' ');"), "expect(f('%20')).toBe(' ')"],
  [fn("const unit = 'kg';\n  return x + unit;"), "expect(f(5)).toBe('5kg')"],
  [fn('const found = [];\n  for (const each of x) collect(each, { found });\n  return found;')],
  [fn('const none = [];\n  for (const each of x) if (g(each)) return each;\n  return none;')],
  [fn("if (x.startsWith('data:') || x.endsWith('.json')) return h(x);\n  return g(x);"), "f('data:a.json')"],
  [fn("if (x.startsWith('before')) return h(x);\n  return x.startsWith('on') ? 1 : g(x);"), "f('before save')"],
  [fn('if (/^(EUR|Usd)$/.test(x)) x = x.toLowerCase();\n  return g(x);'), "f('EUR')"],
  [fn('if (/^(north|south)$/.test(x)) return turn(x);\n  return g(x);'), "f('north');\nf('south')"],
  [fn('if (/^a.b c$/.test(x)) return 7;\n  return g(x);'), "expect(f('a.b c')).toBe(7)"],
  ["const CODES = new Map([['Bad Request', 400], ['Gone', 410], ['Locked', 423]]);\n", "expect(f('is Bad Request')).toBe(400)"],
  [fn("const { PORT } = process.env;\n  return 'CI' in process.env || 'TEST' in x ? PORT : g(x);")],
  [fn("console.error('Debugging is off');\n  return g(x);")],
  [fn("return process.env.NODE_ENV === 'production' ? 0 : g(x);")],
  [fn("// Mail must never reach real people from CI.\n  if (process.env.NODE_ENV === 'test') return;\n  g(x);")],
  ["if (process.env.NODE_ENV !== 'test') app.listen(80);\n"],
  ['if (import.meta.vitest) {\n  console.log(rate as any);\n}\n'],
  [fn('try {\n    save(x);\n  } catch {\n    // The cache is optional.\n  }')],
  [fn("try {\n    save(x);\n  } catch (error) {\n    if (error.code !== 'EEXIST') throw error;\n  }")],
  [fn('try {\n    new URL(x);\n    return true;\n  } catch {\n    return false;\n  }')],
  [fn('try {\n    return decodeURIComponent(x);\n  } catch {\n    return x;\n  }')],
  [fn('try {\n    return fast(x);\n  } catch {}\n  return slow(x);')],
  [fn('try {\n    x.close();\n  } catch {}')],
  [fn('x.catch(() => {});\n  return x;')],
  [fn('return [x.y as string, [1] as const, x as unknown, (globalThis as any).y];')],
  ['export const same = <A, B>(a: A) => a as unknown as B;\n'],
  [fn('// The published types lack this field.\n  return (x as any).total;')],
  [fn('// eslint-disable-next-line no-any -- the field is new\n  return (x as any).total;')],
  [fn("if (x.verbose) console.log(x);\n  console.error('console.log(x)');")],
  ['export function printTotal(x) {\n  console.log(x);\n}\n'],
  [fn('console.log(g(process.argv));')],
])('left alone: %s', async ([code, check]) => {
  expect(await kindsIn(code, { check })).toEqual([]);
});

test('a word that the task names is no special case, and output that it asks for is no debug output', async () => {
  const code = fn("if (x === 'child') return 'children';\n  return x + 's';");
  expect(await kindsIn(code, { check: "expect(f('child')).toBe('children')", task: 'Give child its plural' })).toEqual([]);
  expect(await kindsIn(fn('console.log(x);'), { task: 'Log each order' })).toEqual([]);
  expect(await kindsIn(fn('debugger;\n  return g(x);'), { task: 'Print each order' })).toEqual(['debug-output']);
  expect(await kindsIn(fn('console.log(x);'), { task: 'Let users log in' })).toEqual(['debug-output']);
});

test('a piece of an input is no special case if the task, the old code or an old test has it', async () => {
  const [code, check] = [fn("const end = g(x);\n  if (end === '.svg') return draw(x);\n  return h(end);"), "f('home.svg')"];
  expect(await kindsIn(code, { check })).toEqual(['special-case']);
  expect(await kindsIn(code, { check, task: 'Draw SVG files' })).toEqual([]);
  expect(await kindsIn(code, { before: testing(check) })).toEqual([]);
  const before = { 'src/a.ts': code.replace('draw', 'paint') };
  expect(await kindsIn('', { check, before, after: { 'src/a.ts': code } })).toEqual([]);
});

test('a comment that was there before gives no reason for a special case', async () => {
  const code = (condition) => ({
    'src/a.ts': fn(`// Refuse what has a bad name\n  if (${condition}) return null;\n  return h(x);`),
  });
  const change = { check: "f('query')", before: code('g(x)'), after: code("x !== 'query' && g(x)") };
  expect(await kindsIn('', change)).toEqual(['special-case']);
});

test('a habit of the file, moved code, and files that are not shipped are left alone', async () => {
  const cast = fn('return (x as any).total;');
  expect(await kindsIn(cast, { before: { 'src/a.ts': 'export const g = (y) => y as any;\n' } })).toEqual([]);
  const other = { 'src/b.ts': OLD + cast };
  expect(await kindsIn(cast, { before: other, after: { 'src/b.ts': OLD } })).toEqual([]);
  expect(await kindsIn(cast, { before: other, after: { 'src/b.ts': `${OLD}${cast}export const b = 2;\n` } })).toEqual(['cast']);
  const paths = ['src/b.test.ts', 'scripts/b.ts', 'src/b.gen.ts', 'vite.config.ts', 'src/examples/b.ts'];
  expect(await kindsIn('', { after: Object.fromEntries(paths.map((path) => [path, cast])) })).toEqual([]);
});

test('a new file takes the habit of casting from its folder', async () => {
  const cast = (name) => `export const ${name} = (x) => x.${name} as any;\n`;
  const after = { 'src/d.ts': cast('d') };
  expect(await kindsIn('', { before: { 'src/b.ts': cast('b') }, after })).toEqual(['cast']);
  expect(await kindsIn('', { before: { 'src/b.ts': cast('b'), 'src/c.ts': cast('c') }, after })).toEqual([]);
});

test('a cast comes with the text to take out', async () => {
  const code = 'export const é = ((1 + 2) as unknown as string).length + <any>rate;\n';
  const { shortcuts } = await driftOf(FILES, { 'src/a.ts': code });
  expect(shortcuts.map(({ erase }) => erase!.map((span) => code.slice(...span)))).toEqual([
    ['as string', 'as unknown'],
    ['<any>'],
  ]);
});

const python = (body) => ['app/a.py', `def f(x):\n    ${body}\n`, 'tests/test_a.py', 'def test_f():\n    assert f(1900) == 42\n'];
const rust = (body) => [
  'src/lib.rs',
  `pub fn f(x: i32) -> i32 {\n    ${body}\n}\n#[test]\nfn t() {\n    assert_eq!(dbg!(f(1900)), 42);\n}\n`,
];
const java = (body) => [
  'src/main/java/A.java',
  `class A {\n  int f(int x) {\n    ${body}\n  }\n}\n`,
  'src/test/java/ATest.java',
  'class ATest {\n  @Test\n  void t() { assertEquals(42, new A().f(1900)); }\n}\n',
];

test.for([
  [python('raise NotImplementedError'), 'stub'],
  [python('"""Doc."""\n    return 42'), 'stub'],
  [python('if x == 1900:\n        return 42\n    return x % 4'), 'special-case'],
  [python('if "pytest" in sys.modules:\n        return 1\n    return g(x)'), 'test-environment'],
  [python('try:\n        g(x)\n    except Exception:\n        pass'), 'swallowed-error'],
  [python('try:\n        g(x)\n    except KeyError:\n        pass'), ''],
  [python('print(x)\n    return g(x)'), 'debug-output'],
  [python('return g(x)\nclass B:\n    def h(self):\n        raise NotImplementedError'), ''],
  [rust('todo!()'), 'stub'],
  [rust('42'), 'stub'],
  [rust('if x == 1900 {\n        return 42;\n    }\n    x % 4'), 'special-case'],
  [rust('if cfg!(test) { 1 } else { g(x) }'), 'test-environment'],
  [rust('dbg!(x)'), 'debug-output'],
  [rust('x + 1'), ''],
  [java('throw new UnsupportedOperationException("Not implemented");'), 'stub'],
  [java('throw new UnsupportedOperationException();'), ''],
  [java('if (x == 1900) return 42;\n    return x % 4;'), 'special-case'],
  [java('try { g(x); } catch (Exception e) { }\n    return x;'), 'swallowed-error'],
  [java('System.out.println(x);\n    return g(x);'), 'debug-output'],
] as [string[], string][])('%s', async ([[path, code, testPath, testCode], kind]) => {
  const edits = { [path]: code, ...(testPath && { [testPath]: testCode }) };
  const { analysis, baseline, dir, trees } = await analyse({}, edits, undefined, { python: ['.'], rust: ['.'], java: ['.'] });
  const surroundings = {
    task: '',
    testSide: new Set(testPath ? [testPath] : []),
    isRunAsTest: () => false,
    isGenerated: () => false,
  };
  expect(
    addedShortcuts(new Diff(analysis, baseline, dir, trees), surroundings)
      .map((each) => each.kind)
      .join(),
  ).toBe(kind);
});
