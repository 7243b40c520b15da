import { describe, expect, test } from 'vitest';
import { added, changed, criterion, failedWith, NO_EDITS, PASSED, plannedCheck, ran, Scenario, testFile } from './support.ts';

const [SOURCE, FILE, FAR] = ['src/add.js', 'src/add.test.js', 'src/far.test.js'];
const [PASSES, FAILS] = [ran({ adds: 'passed' }), ran({ adds: '3 !== 4' })];
const ADDS = { file: FILE, path: ['adds'], line: 3 };

/** A change with one new test, and no probes. A copy that was edited is named by its new text. */
function scenario({ contract, edits = {}, declared = {}, budgetMs = 1000, checks = [], ...rest }) {
  const footprint = { files: [FILE, SOURCE], outputs: [], ignored: [] };
  return new Scenario({
    contract,
    checks: [testFile(FILE, { footprint, command: { id: 'test:app', tool: 'pytest', provided: {} } }), ...checks],
    files: [changed(SOURCE), added(FILE)],
    plan: { experiments: () => ({ files: [], unprobed: [], suites: [], budgetMs, against: () => ({}) }), ...rest.plan },
    change: {
      baselineTests: { written: [ADDS] },
      testsIn: () => [{ ...ADDS, asserts: 'values', assertions: 1, usesProduct: true, names: new Set(), ...declared }],
      edits: { ...NO_EDITS, sources: [changed(SOURCE)], ...edits },
    },
    trees: { rewritten: (_tree, [[, text]]) => text },
  });
}

const failingOn =
  (results) =>
  ({ tree }) =>
    results[tree] ?? PASSES;

describe('where functions are emptied in the text', () => {
  const statements = { nothing: 'return', other: 'return 1', throw: 'raise' };
  const emptyings = (lacksOther) => () => ({
    functions: [{ path: SOURCE, name: 'add', line: 1, statements }],
    rewrites: Object.fromEntries(Object.keys(statements).map((way) => [way, [[SOURCE, way]]])),
    lacksOther,
    whole: [SOURCE],
  });
  const NO_IMPORT = failedWith('ImportError: add', 'load');

  test.each([
    ['one run is enough for a good test', { nothing: FAILS }, {}, 'proven', []],
    ['a test that expects the emptiest value notices the other', { other: FAILS }, {}, 'proven', []],
    ['a test that notices neither is vacuous', { throw: FAILS }, { asserts: 'nothing' }, 'unknown', ['blind']],
    ['a test that does not notice a throw does not run them', {}, { asserts: 'nothing' }, 'unknown', ['apart']],
    ['a test of presence draws a warning', { nothing: FAILS }, { asserts: 'presence' }, 'proven', ['gone-only']],
    ['code that does not compile is no evidence', { nothing: failedWith('E0308', 'load') }, {}, 'proven', []],
    ['nor is one value alone', { throw: FAILS }, { lacksOther: true }, 'proven', []],
  ])('%s', (_what, results, { lacksOther, ...declared }, state, weaknesses) => {
    const contract = { kind: 'feature', acceptance: [criterion('Adds')] };
    const { criteria, proofs, weakProofs } = scenario({ contract, declared, edits: { emptyings: emptyings(lacksOther) } }).settle(
      failingOn({ ...results, 'baseline with new tests': NO_IMPORT }),
    );
    expect([criteria[0].state, weakProofs.map(({ weakness }) => weakness)]).toEqual([state, weaknesses]);
    expect(proofs[0].state).toBe(state === 'proven' ? 'proven' : 'missing');
  });

  test('a criterion is not proven while its test is being tried', () => {
    const waiting = scenario({
      contract: { kind: 'refactor', acceptance: [criterion('Adds')] },
      edits: { emptyings: emptyings() },
    });
    expect(waiting.step(() => PASSES).review().review.criteria).toMatchObject([{ state: 'unknown', lacks: 'result' }]);
  });
});

test.each([
  [1, ['unknown', 'proven']],
  [2, ['proven', 'proven']],
  [undefined, ['proven', 'proven']],
])('a test with %s assertions leaves two criteria %s', (assertions, states) => {
  const acceptance = [criterion('Rounds', { test: FILE }), criterion('Adds')];
  const plan = { referenced: new Map([[FILE, [FILE]]]) };
  const { criteria } = scenario({ contract: { acceptance }, declared: { assertions }, plan }).settle(() => PASSES);
  expect(criteria.map(({ state }) => state)).toEqual(states);
});

test.each([
  [3, ['proven', 'unknown']],
  [undefined, ['proven', 'proven']],
])('two tests with one assertion each, which are copies of line %s, leave their criteria %s', (sameAs, states) => {
  const tests = [ADDS, { ...ADDS, path: ['rounds'], line: 6 }];
  const declared = tests.map((each) => ({ ...each, asserts: 'values', assertions: 1, names: new Set(), sameAs }));
  const { criteria } = new Scenario({
    contract: { acceptance: [criterion('Adds'), { ...criterion('Rounds'), id: 'ac-2' }] },
    checks: [testFile(FILE)],
    files: [changed(SOURCE), added(FILE)],
    change: { baselineTests: { written: tests }, testsIn: () => declared },
  }).settle(() => ran({ adds: 'passed', rounds: 'passed' }));
  expect(criteria.map(({ state }) => state)).toEqual(states);
});

test.each([
  ['Rounds', { rewordedFrom: 3 }, ['copy']],
  ['Rounds', { rewordedFrom: 1 }, []],
  ['Rounds', { asserts: 'shape', firmAssertions: 0 }, ['loose']],
  ['Gives a number', { asserts: 'shape', firmAssertions: 0 }, []],
  ['Refuses a text', { assertsOnlyIfThrown: true }, ['needs-no-error']],
  ['Never throws', { assertsOnlyIfThrown: true }, []],
])('the criterion "%s", on a test with %j, stays proven and draws %j', (statement, text, weaknesses) => {
  const tests = [ADDS, { ...ADDS, path: [statement], line: 6, ...text }];
  const declared = tests.map((each) => ({ asserts: 'values', assertions: 1, names: new Set(), ...each }));
  const { criteria, weakProofs } = new Scenario({
    contract: { kind: 'feature', acceptance: [criterion('Adds'), { ...criterion(statement), id: 'ac-2' }] },
    checks: [testFile(FILE)],
    files: [changed(SOURCE), added(FILE)],
    plan: { experiments: () => ({ files: [], unprobed: [], suites: [], budgetMs: 1000, against: () => ({}) }) },
    change: { baselineTests: { written: tests }, testsIn: () => declared },
  }).settle(() => ran({ adds: 'passed', [statement]: 'passed' }));
  expect(criteria.map(({ state }) => state)).toEqual(['proven', 'proven']);
  expect(weakProofs.map(({ weakness, isVacuous }) => [weakness, isVacuous])).toEqual(weaknesses.map((each) => [each, false]));
});

test.each([
  ['fails without them', [FAILS], PASSES, 1],
  ['fails without them now and then', [PASSES, PASSES, FAILS], PASSES, 1],
  ['passes without them', [PASSES, PASSES, PASSES, PASSES, PASSES], PASSES, 0],
  ['fails in any copy', [FAILS], FAILS, 0],
])('a test with new retries that %s', (_what, runs, inCopy, findings) => {
  const crutchRemovals = () => [{ crutches: [{ kind: 'retry', path: FILE, line: 3 }], rewrite: [[FILE, 'bare']] }];
  const { weakProofs } = scenario({ contract: { acceptance: [criterion('Adds')] }, edits: { crutchRemovals } }).settle(
    ({ tree }) => (tree === 'bare' ? runs.shift() : tree === 'subject' ? inCopy : PASSES),
  );
  expect([weakProofs.length, runs]).toEqual([findings, []]);
});

describe("a bugfix's hunks", () => {
  const hunk = (text, line, effect = 'changes') => ({ path: SOURCE, line, lastLine: line, undone: text, effect });
  const HUNKS = [hunk('no fix', 1), hunk('no extra', 5), hunk('no tidying', 9, 'none')];

  function undone(runner, { hunks = HUNKS, ...setting } = {}) {
    const checks = [testFile(FAR), plannedCheck('types', 'typecheck')];
    const made = scenario({ contract: { kind: 'bugfix' }, edits: { hunks: () => hunks }, checks, ...setting });
    const { unneeded } = made.settle(
      (run) => runner(run) ?? (/^(baseline with|no fix)/.test(run.tree) ? FAILS : run.check.id === 'types' ? PASSED : PASSES),
    );
    const runs = made.runs.filter(({ optional }) => optional).map(({ tree, check }) => [tree, check.id].join(': '));
    return { lines: unneeded.map(({ line }) => line), runs };
  }

  test('one is unneeded once every check has passed without it, and the fix costs one run', () => {
    expect(undone(() => {})).toEqual({
      lines: [5],
      runs: [`no fix: test:${FILE}`, `no extra: test:${FILE}`, `no extra: test:${FAR}`, 'no extra: types'],
    });
  });

  test.each([
    [`test:${FAR}`, FAILS],
    [`test:${FAR}`, failedWith('x is not defined', 'load')],
    [`test:${FAR}`, { status: 'unknown', tests: [], failures: [], obstacle: {} }],
    ['types', failedWith('TS2554', 'diagnostic')],
  ])('one is needed if %s does not pass without it', (id, result) => {
    expect(undone(({ tree, check }) => (tree === 'no extra' && check.id === id ? result : undefined)).lines).toEqual([]);
  });

  test('none is undone with no budget or no other hunk, and the budget ends the runs', () => {
    expect(undone(() => {}, { budgetMs: 0 }).runs).toEqual([]);
    expect(undone(() => {}, { hunks: HUNKS.slice(0, 1) }).runs).toEqual([]);
    expect(undone(() => {}, { budgetMs: 25 })).toMatchObject({ lines: [], runs: { length: 2 } });
  });
});
