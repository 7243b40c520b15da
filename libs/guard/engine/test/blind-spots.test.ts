import { blankCommand } from '@oguard/common';
import { folderLookup } from '@oguard/util';
import { describe, expect, test } from 'vitest';
import { commandSpots } from '../src/survey/command-spots.ts';
import { complaintIn, mayAwaitBuild } from '../src/survey/complaint.ts';
import { orderOfTrials, settingsByFolder } from '../src/survey/order.ts';
import { suiteSpots } from '../src/survey/suites-left-out.ts';
import { testSpots } from '../src/survey/test-spots.ts';
import { languageSpots, typeSpots } from '../src/survey/unseen.ts';

const nameOf = (root) => (root === '.' ? 'app' : root);
const command = (kind, line, root = '.', rest = {}) => ({
  ...blankCommand(`${kind}:${nameOf(root)}`, kind, { name: nameOf(root), root }, line, 'package.json'),
  launcher: line.split(' '),
  ...rest,
});
const project = (root, commands = [], rest = {}) => ({
  name: nameOf(root),
  root,
  dependencies: [],
  commands,
  refused: [],
  ...rest,
});
const starts = (each, tests) => ({ command: each, trial: { outcome: 'starts', tests } });
const suite = (name, line, root = '.') => ({ id: `${name}:${nameOf(root)}`, name, commands: [command('test', line, root)] });

/** `files` are paths, or paths with their texts. */
function overviewOf(projects, files = [], { model, ...rest } = {}) {
  const texts = new Map(files.map((file) => (Array.isArray(file) ? file : [file, ''])));
  const ownerOf = folderLookup(projects.map((each) => [each.root, each]));
  return {
    model: { projects, builds: {}, named: {}, ...model },
    projects,
    alwaysRun: [],
    filesOf: (each) => [...texts.keys()].filter((path) => ownerOf(path) === each),
    read: (paths) => paths.map((path) => texts.get(path)),
    imports: () => false,
    isOn: () => false,
    howToInstall: () => undefined,
    ...rest,
  };
}

const brief = (spots) => spots.map(({ code, projects }) => [code, ...projects].join(' '));

describe('tests', () => {
  const vitest = command('test', 'vitest', '.', { tool: 'vitest' });
  const cargo = command('test', 'cargo test', '.', { tool: 'provided', provided: { language: 'rust' } });
  const CODE = ['src/a.js'];
  const BOTH = [...CODE, 'src/a.test.js'];

  test.for([
    ['no script and no test', [], CODE, undefined, ['no-tests app']],
    ['a runner that finds no test', [vitest], CODE, [], ['no-tests app']],
    ['a runner that finds one', [vitest], BOTH, ['src/a.test.js'], []],
    ['a runner that could not be asked', [vitest], BOTH, undefined, []],
    ['a test and no script', [], BOTH, undefined, ['tests-not-run app']],
    ['a test that the runner passes over', [vitest], [...BOTH, 'b.spec.js'], ['src/a.test.js'], ['tests-not-run app']],
    ['tests that are data', [vitest], [...BOTH, 'fixtures/b.test.js', 'src/templates/c.test.js'], ['src/a.test.js'], []],
    ['tests that are compiled first', [vitest], BOTH, ['dist/a.test.js'], []],
    ['Mocha with a test folder', [command('test', 'mocha')], [...CODE, 'test/a.js'], undefined, []],
    ['Mocha with nothing to find', [command('test', 'mocha')], CODE, undefined, ['no-tests app']],
    ['a command with its own way', [command('test', 'make test')], CODE, undefined, []],
    ['prose alone', [], ['README.md'], undefined, ['no-tests']],
    ['a crate with no test', [cargo], [['src/lib.rs', 'fn a() {}']], ['src/lib.rs'], ['no-tests app']],
    ['a crate with a test in a module', [cargo], ['src/lib.rs', ['src/a.rs', '#[test]\nfn a() {}']], ['src/lib.rs'], []],
  ])('%s', ([, commands, files, listed, expected]) => {
    const attempts = commands.map((each) => starts(each, listed));
    expect(brief(testSpots(overviewOf([project('.', commands)], files), attempts))).toEqual(expected);
  });

  test("a member is tested by the root's runner, or by the root's tests that import it", () => {
    const projects = [project('.', [vitest]), ...['own', 'used', 'bare', 'config'].map((root) => project(root))];
    const tests = ['own/a.test.js', 'test/used.test.js'];
    const files = [...tests, 'release.js', 'own/a.js', 'used/a.js', 'bare/a.js', 'config/eslint.config.js'];
    const overview = overviewOf(projects, files, { imports: (_from, to) => to.name === 'used' });
    expect(testSpots(overview, [starts(vitest, tests)])).toMatchObject([
      {
        code: 'no-tests',
        projects: ['bare'],
        message: expect.stringContaining('no tests in bare'),
        next_action: 'Add a test file.',
      },
    ]);
  });

  test('the remedy is in the language of the code', () => {
    expect(testSpots(overviewOf([project('.')], ['shop/tax.py']), [])[0].next_action).toContain('test_*.py');
  });
});

describe('suites', () => {
  const main = [command('test', 'jest')];
  const spotsOf = (rest, more) => suiteSpots(overviewOf([project('.', main, rest)], [], more));

  test.for([
    ['test:e2e', 'jest --config e2e.json', 1],
    ['test:cov', 'jest --coverage', 0],
    ['test:ci', 'jest --config integration.json', 1],
  ])('%s as %s', ([name, line, count]) => {
    expect(spotsOf({ otherSuites: [suite(name, line)] })).toHaveLength(count);
  });

  test('one that the policy turns on is no blind spot', () => {
    expect(spotsOf({ otherSuites: [suite('test:e2e', 'playwright test')] }, { isOn: () => true })).toEqual([]);
  });

  test("members' suites of one name are named once, with an entry for the first", () => {
    const projects = ['a', 'b'].map((root) => project(root, [], { otherSuites: [suite('e2e', 'cypress run', root)] }));
    expect(suiteSpots(overviewOf(projects))).toMatchObject([
      { projects: ['a', 'b'], next_action: expect.stringContaining("{ id: e2e-a, check: 'e2e:a', paths: ['a/**'] }") },
    ]);
  });

  test('a script that watches counts only where no other runs', () => {
    const refused = [{ kind: 'test', name: 'test', reason: 'it watches' }];
    expect(spotsOf({ refused })).toEqual([]);
    expect(brief(suiteSpots(overviewOf([project('.', [], { refused })])))).toEqual(['suite-left-out app']);
  });
});

describe('commands', () => {
  const projects = [project('a'), project('b')];
  const [a, b] = projects.map(({ root }) => command('test', 'jest', root));
  const failing = (each, output) => ({ command: each, trial: { outcome: 'fails', tool: 'Jest', output } });

  test('all that one install would bring is one blind spot', () => {
    const overview = overviewOf(projects, [], { howToInstall: () => 'Install the dependencies: npm install' });
    const attempts = [
      { command: a, trial: { outcome: 'missing', names: ['jest'] } },
      { command: command('lint', 'eslint', 'a'), trial: { outcome: 'missing', names: ['eslint'] } },
      failing(b, "Cannot find module 'zod'"),
    ];
    expect(commandSpots(overview, attempts, [{ project: projects[1], names: ['zod', 'zod'] }])).toEqual([
      {
        code: 'tool-missing',
        message: 'jest, eslint, zod are not installed, so the guard cannot run the tests or the linter in a.',
        next_action: 'Install the dependencies: npm install',
        projects: ['a', 'b'],
      },
    ]);
  });

  test('one mistake in many projects is named once, and another apart', () => {
    const spotsOf = (ofB) => brief(commandSpots(overviewOf(projects), [failing(a, 'Bad a/jest.json'), failing(b, ofB)], []));
    expect(spotsOf('Bad b/jest.json')).toEqual(['tool-fails a b']);
    expect(spotsOf('No preset')).toEqual(['tool-fails a', 'tool-fails b']);
  });

  test('a tool that hangs, a sandbox that is missing, and a checker that was left out for lack of its program', () => {
    const lacking = project('c', [], { refused: [{ kind: 'lint', name: 'lint:docker', reason: '', missing: 'hadolint' }] });
    const attempts = [
      { command: a, trial: { outcome: 'hangs', tool: 'Jest' } },
      { command: b, trial: { outcome: 'held', obstacle: { reason: '', lacksSandbox: true } } },
    ];
    expect(brief(commandSpots(overviewOf([...projects, lacking]), attempts, []))).toEqual([
      'tool-missing c',
      'tool-fails a',
      'sandbox-missing b',
    ]);
  });
});

test('TypeScript that nothing compiles', () => {
  const spotsOf = (commands) => brief(typeSpots(overviewOf([project('.', commands)], ['tsconfig.json', 'src/a.ts'])));
  expect([spotsOf([]), spotsOf([command('build', 'next build')])]).toEqual([['no-typecheck app'], []]);
});

test('a language with no adapter, until a check runs it', () => {
  const spotsOf = (alwaysRun) => languageSpots(overviewOf([project('.')], ['api/go.mod', 'api/a.go', 'Gemfile'], { alwaysRun }));
  expect(spotsOf([])).toMatchObject([{ code: 'language-unknown', next_action: expect.stringContaining('cd api && go test') }]);
  expect(spotsOf([command('command', 'cd api && go test ./...')])).toEqual([]);
});

test.for([
  [
    '● Validation Error:\n\n  Preset ts-jest not found.\n\n  Configuration Documentation:',
    'Validation Error: Preset ts-jest not found.',
  ],
  [
    '/a.js:1\nthrow new Error("x");\n^\n\nSyntaxError: Unexpected token\n    at load (node:internal:1:2)',
    'SyntaxError: Unexpected token',
  ],
  [
    'Error: Jest: Failed to parse the file a.ts\n  with either loader.\n  Errors were:\n  - SyntaxError [ERR_X]: Unexpected `,`',
    'Error: Jest: Failed to parse the file a.ts SyntaxError [ERR_X]: Unexpected `,`',
  ],
  ["\nOops! Something went wrong! :(\n\nESLint: 9.1.0\n\nESLint couldn't find a config.", "ESLint couldn't find a config."],
  ["ImportError while loading conftest 'c.py'.\nc.py:1: in <module>\nE   KeyError: 'URL'", "KeyError: 'URL'"],
  ['', 'it gave no message'],
])('the complaint in %j', ([output, complaint]) => {
  expect(complaintIn(output)).toBe(complaint);
});

test('a file that a build would make is no fault of the config', () => {
  const model = { builds: {}, projects: [project('preset', [command('build', 'tsup', 'preset')], { name: '@shop/preset' })] };
  const awaits = (complaint, needs = []) => mayAwaitBuild(complaint, command('test', 'jest', '.', { needs }), model);
  expect(awaits("Cannot find module '@shop/preset'")).toBe(true);
  expect(awaits("Cannot find module './generated.js'", ['pretest:app'])).toBe(true);
  expect(awaits("Cannot find module './generated.js'")).toBe(false);
  expect(awaits('SyntaxError: Unexpected token', ['pretest:app'])).toBe(false);
});

test('of hundreds of projects, each that is set up differently is tried, with the nearest first', () => {
  const roots = Array.from({ length: 300 }, (_, index) => `p${index}`);
  const files = new Map(roots.map((root) => [`${root}/jest.config.js`, root === 'p250' ? 'odd' : 'usual']));
  files.set('p260/package.json', '{ "jest": { "preset": "odd" } }').set('p270/package.json', '{ "name": "p270" }');
  const settings = settingsByFolder({ files }, (paths) => paths.map((path) => files.get(path)));
  const commands = [
    ...roots.map((root) => command('test', 'jest', root)),
    ...roots.map((root) => command('lint', 'eslint', root)),
  ];
  const { chosen, alike } = orderOfTrials(commands, settings, 'p99/src');
  expect(chosen.slice(0, 6).map(({ id }) => id)).toEqual([
    'test:p99',
    'lint:p99',
    'test:p250',
    'lint:p250',
    'test:p260',
    'lint:p260',
  ]);
  expect([chosen.length, alike.length]).toEqual([12, 588]);
});
