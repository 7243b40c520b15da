import { expect, test } from 'vitest';
import { Callers } from '../src/symbols/callers.ts';

const MATH = 'export const add = (a, b) => a + b;\nexport function times(a, b) { return a * b; }\n';

/** The lines of the last file that are marked with a comment, and whose tests may run `symbol` of the first. */
function linesThatRun(files, symbol = 'times') {
  const paths = Object.keys(files);
  const callers = new Callers({ read: ([path]) => [files[path]], dependantsOf: () => new Set(paths) });
  const check = { id: 't', files: [paths.at(-1)], footprint: { files: paths } };
  return files[paths.at(-1)].split('\n').flatMap((text, index) => {
    const mark = /(?:\/\/|#) (\w+)$/.exec(text)?.[1];
    return mark && callers.mayRun(check, index + 1, paths[0], symbol) ? mark : [];
  });
}

test.each([
  [
    'by name, and not by title',
    "import { add, times } from './m.js';\ntest('times', () => add()); // no\ntest('b', () => times()); // yes",
  ],
  [
    'under another name',
    "import { times as t, add } from './m.js';\ntest('a', () => add()); // no\ntest('b', () => t()); // yes",
  ],
  ['through a namespace', "import * as m from './m.js';\ntest('a', () => m.add()); // no\ntest('b', () => m['times']()); // yes"],
  ['through a helper', "const square = (a) => times(a, a);\ntest('a', () => add()); // no\ntest('b', () => square()); // yes"],
  [
    'through a hook of its own suite',
    "describe('s', () => {\nbeforeEach(() => times());\nit('b', () => {}); // yes\n});\nit('a', () => {}); // no",
  ],
  ['in a loop', "for (const f of [times])\ntest('b', () => f()); // yes\ntest('a', () => add()); // no"],
])('a test runs a function %s', (_how, text) => {
  expect(linesThatRun({ 'm.js': MATH, 'm.test.js': text })).toEqual(['yes']);
});

test('it is followed through other modules, routes, methods and CommonJS', () => {
  const app = "import { times } from './m.js';\nconst app = express();\napp.get('/', () => times());\nexport default app;";
  const tests = "import server from './app.js';\ntest('a', () => add()); // no\ntest('b', () => request(server)); // yes";
  expect(linesThatRun({ 'm.js': MATH, 'app.js': app, 'm.test.js': tests })).toEqual(['yes']);

  const common = 'class Sum { add() {} times() {} }\nmodule.exports = { Sum, twice: (sum) => sum.times(2) };';
  const requiring = "const m = require('./m');\ntest('a', () => new m.Sum().add()); // no\ntest('b', () => m.twice()); // yes";
  expect(linesThatRun({ 'm.js': common, 'm.test.js': requiring }, 'Sum.times')).toEqual(['yes']);
});

test('code that runs as a module loads is run by every test', () => {
  expect(linesThatRun({ 'm.js': `${MATH}register(times);`, 'm.test.js': "test('a', () => add()); // yes" })).toEqual(['yes']);
});

test('in Python it is followed through fixtures', () => {
  const tests = `from m import add, times

@pytest.fixture
def square():
    return times(2, 2)

def test_a(): # no
    assert add(1, 1)

class TestMore:
    @pytest.mark.slow # yes
    def test_b(self, square):
        pass
`;
  expect(linesThatRun({ 'm.py': 'def add(a, b):\n    pass\n\ndef times(a, b):\n    pass\n', 'test_m.py': tests })).toEqual([
    'yes',
  ]);
});
