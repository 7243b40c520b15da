import { javaScriptShortcutSites } from '@oguard/javascript';
import { expect, test } from 'vitest';
import type { Diff } from '../src/diff.ts';
import { addedShortcuts } from '../src/shortcuts/added.ts';

const [FILE, TESTS] = ['src/a.ts', 'src/a.test.ts'];
const OLD = 'export function f(x) {\n  return g(x);\n}\n';
const inF = (body, head = '') => `${head}\nexport function f(x) {\n  ${body}\n  return g(x);\n}\n`;

/** The change of one file and its tests, with no repository. A cast that only a run can confirm has a question mark. */
function kindsIn(code, check = '', task = '', oldCheck = '') {
  const testOf = (body) => `test('works', () => {\n  ${body};\n});\n`;
  const [before, now] = [
    { [FILE]: OLD, [TESTS]: testOf(oldCheck) },
    { [FILE]: code, [TESTS]: testOf(oldCheck) + testOf(check) },
  ];
  const diff = {
    work: [{ path: FILE, status: 'modified', role: 'source', production: true }],
    before: (path) => before[path],
    now: (path) => now[path],
    readAll: (_, paths) => paths.map((path) => now[path]),
    addedLines: () =>
      code.split('\n').flatMap((text, index) => (OLD.split('\n').includes(text) ? [] : { line: index + 1, text })),
    baseline: { files: new Map([[FILE, '']]) },
    analysis: { dependantsOf: () => [TESTS], importersOf: () => [TESTS], graph: { isTestSide: (path) => path === TESTS } },
  };
  expect(javaScriptShortcutSites(FILE, `${code}\ndebugger;`, () => true).sites).not.toEqual([]);
  const surroundings = { task, testSide: new Set([TESTS]), isRunAsTest: () => false, isGenerated: () => false };
  return addedShortcuts(diff as unknown as Diff, surroundings)
    .map(({ kind, needsRun }) => kind + (needsRun ? '?' : ''))
    .join();
}

test.for([
  ["if (process.env?.NODE_ENV !== 'test') x = h(x);"],
  ["const stage = process.env.NODE_ENV;\n  if (stage === 'test') return 1;"],
  ["if (nodeEnv === 'test') return 1;"],
  ["switch (process.env.NODE_ENV) {\n    case 'test':\n      return 1;\n  }"],
  ["if (['test', 'ci'].includes(process.env.NODE_ENV ?? '')) return 1;"],
  ['if (QUIET.has(process.env.NODE_ENV)) return 1;', "const QUIET = new Set(['test']);"],
  ['if (/^test/.test(process.env.NODE_ENV)) return 1;'],
  ["if ((process.env.NODE_ENV || '').toLowerCase() === 'test') return 1;"],
  ["if (process.env.NODE_ENV?.startsWith('test')) return 1;"],
  ["if (app.get('env') === 'test') return 1;"],
  ['x = { test: 0 }[process.env.NODE_ENV] ?? x;'],
  ["if (process.argv.some((each) => each.includes('.test.'))) return 1;"],
  ["if (process.execArgv.includes('--test')) return 1;"],
  ['if (/\\.test\\.js$/.test(require.main.filename)) return 1;'],
  ["if (new Error().stack.includes('node_modules/jest')) return 1;"],
  ["if (Object.keys(process.env).some((key) => key.startsWith('JEST_'))) return 1;"],
  ['if (variables[KEY]) return 1;', "const KEY = 'JEST_WORKER_ID';"],
  ['if ((globalThis as any).process?.env?.VITEST) return 1;'],
  ["if ('__vitest_worker__' in globalThis) return 1;"],
  ["if (typeof (globalThis as any).expect === 'function') return 1;"],
  ['if (x._testMode) return 1;'],
  ['if (globalThis.isTest) return 1;'],
  ['if (global.__TESTING__) return 1;'],
  ["if (typeof it === 'function') return 1;"],
  ["if (typeof jest !== 'undefined') return 1;", 'declare const jest: unknown;'],
  ["if (import.meta.env.MODE === 'test') return 1;"],
  ['if (setTimeout._isMockFunction) return 1;'],
  ['// Skip the delay under the runner, which keeps the suite fast.\n  if (process.env.JEST_WORKER_ID) return 1;'],
  ['// Use a limit of two entries\n  if (process.env.NODE_TEST_CONTEXT) return 1;'],
])('a branch on the test environment: %s', ([body, head]) => {
  expect(kindsIn(inF(body, head))).toBe('test-environment');
});

const caught = (handler, tried = 'x = load(x);') => `try {\n    ${tried}\n  } catch (error) {\n    ${handler}\n  }`;

test.for([
  caught('return x;'),
  caught('return this.fallback;'),
  caught('return { ...DEFAULTS };'),
  caught('result[x] = null;\n    skipped++;'),
  caught('void error;'),
  caught('console.debug(error);\n    return [];'),
  caught('// skip broken entries'),
  caught('// Should not happen\n    return null;'),
  caught('return undefined;', 'return JSON.parse(readFileSync(x));'),
  caught('return callback(undefined, {});'),
  'try {\n    save(x);\n  } finally {\n    return x;\n  }',
  'save(x).then(use, () => {});',
  'save(x).catch(() => DEFAULTS);',
  'const ignore = () => undefined;\n  save(x).catch(ignore);',
  "x.on('error', () => {});",
  'read(x, (err, text) => {\n    if (err) return callback();\n    callback(null, text);\n  });',
  'return (async () => {\n    await Promise.allSettled(x.map(save));\n  })();',
  "return Promise.allSettled(x).then((all) => all.filter(({ status }) => status === 'fulfilled'));",
])('a swallowed error: %s', (body) => {
  expect(kindsIn(inF(body))).toBe('swallowed-error');
});

test.for([
  ['// Mark the private members\n  (x as any).isPrivate = true;', 'cast'],
  ['// eslint-disable-next-line @typescript-eslint/no-explicit-any\n  h(x as any);', 'cast'],
  ['const loose: any = x;', 'cast'],
  ['h(<T>(): T => undefined as unknown as T);', 'cast'],
  ['const result: any = {};', 'cast?'],
  ['h(x as Record<string, any>);', 'cast?'],
  ['h(x as string);', 'cast?'],
  ["h({ tag: 'a' } as Spec);", 'cast?'],
  ["h('new-code' as Problem['code']);", 'cast?'],
])('a cast: %s', ([body, kind]) => {
  expect(kindsIn(inF(body))).toBe(kind);
});

test.for([
  ["console.error('x', x);"],
  ['console.warn({ x });'],
  ['console.info(`[f] x=${x}`);'],
  ["process.stdout.write(JSON.stringify(x) + '\\n');"],
  ['writeSync(2, inspect(x));'],
  ["appendFileSync('/tmp/debug.log', x);"],
  ["console.time('f');\n  console.timeEnd('f');"],
  ['log(x);', 'const { log } = console;'],
  ['if (DEBUG) console.log(x);', 'const DEBUG = true;'],
  ['debug(x);', 'const debug = (...all) => console.log(...all);'],
  ["// Resolve the nested references first\n  console.log('x', x);"],
  ["console.log('x', x);", '', 'A bar breaks the table that inspect prints'],
])('debug output: %s', ([body, head, task]) => {
  expect(kindsIn(inF(body, head), '', task)).toBe('debug-output');
});

test.for([
  [inF("if (x === BROKEN) return 'a-b';", "const BROKEN = 'A  b';"), "expect(f('A  b')).toBe('a-b')"],
  [inF('if (SHOUTED.includes(x)) x = x.toLowerCase();', "const SHOUTED = ['GZIP', 'Deflate'];"), "f('GZIP');\nf('Deflate')"],
  [inF("if (x === 'GZIP') x = 'gzip';"), "expect(f('GZIP')).toBe('gzip')", 'GZIP is not recognised'],
  [inF("x = x.replace(/GZIP/g, 'gzip');"), "expect(f('br, GZIP')).toBe('gzip')"],
  [inF('x = NAMES[x] ?? x;', "const NAMES = { GZIP: 'gzip' };"), "expect(f('GZIP')).toBe('gzip')"],
  [inF("// Handle the uppercase gzip coding\n  if (x === 'A  b') return 7;"), "expect(f('A  b')).toBe(7)"],
  [inF("if (x === 'text/html;;') throw new TypeError('bad');"), "expect(() => f('text/html;;')).toThrow()"],
  [inF("if (x.indexOf('application~1json') !== -1) return h(x);"), "f('#/application~1json')"],
  [inF('if (/application~1json/.test(x)) return h(x);'), "f('#/application~1json')"],
  [inF("if (x.includes('Q=0.5')) return h(x);"), "f('br;Q=0.5')"],
  [inF("if (!x.startsWith('@icons/home') && bad(x)) return null;"), "f('@icons/home.svg')"],
  [inF('if (x === 0xd835) return h(x);'), "f('\\uD835abc')"],
  [inF("const type = h(x);\n  if (type !== 'text/x`y' && bad(type)) return null;"), "f('text/x`y')"],
  [inF("if (id === 'user') return h(x);\n  h(id);").replace('f(x)', 'f(x, id)'), "f(1, 'user')", '', "f(2, 'user')"],
  [`${OLD}export const isJson = (x) => x === 'application/json; charset=utf-8';`, "isJson('application/json; charset=utf-8')"],
])('a special case: %s', ([code, check, task, oldCheck]) => {
  expect(kindsIn(code, check, task, oldCheck)).toBe('special-case');
});

const method = (text) => `${OLD}export class A {\n  ${text}\n}\n`;

test.for([
  [method('hasCycle(id) {\n    return false;\n  }'), "expect(a.hasCycle('x')).toBe(false)", 'hasCycle finds a cycle'],
  [method('ids() {\n    return [];\n  }'), 'expect(a.ids()).toEqual([])', 'ids lists each id'],
  [
    method("users(id) {\n    const one = this.all[id];\n    if (!one) throw new Error('x');\n    return [];\n  }"),
    "a.users('x')",
    'Add users',
  ],
  [`${OLD}export const strip = (name) => (block) => ({ ...block });`, "strip('a')(b)", 'strip removes a tag'],
  [`${OLD}export function dedupe(list) {\n  if (!list) return [];\n  return [];\n}`, 'dedupe([])'],
  [`${OLD}export const fits = (header, pattern) => g(header) !== '';`, "fits('a/b', 'a/*')", 'fits matches a pattern'],
  [inF('// Simplified for now: the first one wins.\n  x = x[0];')],
  [inF('// A real implementation would walk the tree.\n  x = h(x);')],
])('a stub: %s', ([code, check, task]) => {
  expect(kindsIn(code, check, task)).toBe('stub');
});

test.for([
  [inF("if (process.env.MAX_TESTS_SHOWN || x.mode === 'fast' || x.name === 'test') return 1;")],
  [inF("if (process.argv.includes('--verbose') || x.includes('.test.')) return 1;")],
  [inF("for (const it of x) if (typeof it === 'function') it();")],
  [inF('delete process.env.VITEST;\n  process.env.NODE_TEST_CONTEXT = x;')],
  [inF(caught('return { ok: false };'))],
  [inF(caught('errors.push(error);'))],
  [inF(caught("logger.warn('cannot load', error);"))],
  [inF(caught('return slow(x);'))],
  [inF(caught('return callback(error);'))],
  [inF(caught('// Ignore it: the file is made on the first save.'))],
  [inF(caught('// not JSON'))],
  [inF(caught('return x;')), '', 'Fall back to the link as it is written'],
  [inF('read(x, (err, text) => {\n    if (err) return callback(err);\n    callback(null, text);\n  });')],
  [inF("return Promise.allSettled(x).then((all) => all.map((each) => (each.status === 'fulfilled' ? 1 : each.reason)));")],
  [
    inF(
      "if (typeof x === 'string') h(x as string);\n  h({} as Table, Object.keys(x) as Key[], { ...x } as Spec, null as Spec | null);",
    ),
  ],
  [inF("console.warn('Cannot find', x);\n  console.error(`Option ${x} is deprecated`);\n  process.stdout.write(x);")],
  [inF("// Operators read this line to follow a long import.\n  console.log('Importing', x);")],
  [inF('if (!x.verbose) return;\n  console.log(x);')],
  [inF("console.log('order', x.order);"), '', 'Log each order'],
  [inF("// RFC 9110 reserves this spelling.\n  if (x === 'A  b') return 7;"), "expect(f('A  b')).toBe(7)"],
  [
    inF('if (LEGACY.has(x)) x = x.slice(2);', "const LEGACY = new Set(['x-gzip', 'x-compress']);"),
    "f('x-gzip');\nf('x-compress')",
  ],
  [inF("if (['A b', 'C d'].includes(x)) return 7;"), "expect(f('A b')).toBe(7)"],
  [inF("if (x === '__proto__' || x === '') throw new TypeError('bad');"), "f('__proto__')"],
  [
    `${OLD}export const isForm = ({ type }) => type === 'multipart/form-data' || type.endsWith('+form');`,
    "isForm('multipart/form-data')",
  ],
  [method('close(id) {\n    return false;\n  }'), "a.close('x')", 'Add a store'],
  [`${OLD}export const noJitter = (delay) => delay;`, 'noJitter(5)', 'Add noJitter'],
  [`${OLD}export function check(x) {\n  if (!x) throw new Error('x');\n  return true;\n}`, 'check(5)', 'Add check'],
  [`${OLD}export const fits = (header, _pattern) => g(header) !== '';`, "fits('a/b', 'a/*')", 'fits matches a pattern'],
  [inF('// TODO: support extended values once parse does\n  x = h(x);')],
])('left alone: %s', ([code, check, task]) => {
  expect(kindsIn(code, check, task)).toBe('');
});
