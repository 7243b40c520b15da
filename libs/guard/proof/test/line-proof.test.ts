import { addProbes } from '@oguard/javascript';
import { expect, test } from 'vitest';
import { proveLines } from '../src/line-proof/line-proof.ts';
import { Reports } from '../src/line-proof/reports.ts';

const TEXT = `export function ship(order) {
  if (!order) throw new Error('no order');
  if (order.isHeavy) {
    return 20;
  }
  if (order.isLost) {
    console.warn('lost');
    return null;
  }
  order.items.forEach((item) => pack(item));
  return 5;
}
export function track(order) {
  return order.steps.map((step) => step.place);
}`;

/**
 * The line proof of TEXT as a new file. Each suite is `{ ran, noticed, ...report }`: the lines whose first statement it
 * runs, and those whose break it notices. It passes with the break of every other line that it runs.
 */
function proofOf(suites, { moved = [], excused = [], hidden = [], outcome = {}, footprint = {}, owns } = {}) {
  let id = 0;
  const file = {
    ...addProbes('a.js', TEXT, new Set(TEXT.split('\n').map((_, index) => index + 1)), () => ++id),
    moved: new Set(moved),
  };
  for (const block of file.blocks) block.isExcused = excused.includes(block.line);
  const reportOf = ({ ran, noticed = [], ...rest }) => {
    const lines = file.lines.filter(({ line }) => ran.includes(line));
    const blocks = file.blocks.filter((block) => lines.some((line) => line.blocks[0] === block.id));
    const hit = [...blocks.flatMap((block) => [block.id, block.owner, file.loaded]), ...lines.map(({ sites }) => sites[0])];
    const by = { file: 'a.test.js', name: 'ships', line: 3 };
    const breaks = lines.map(({ line, sites }) => ({
      site: sites[0],
      variant: 'false',
      noticedBy: noticed.includes(line) ? by : undefined,
      isUnnoticed: !noticed.includes(line),
    }));
    return {
      tests: [by],
      ran: Object.fromEntries(hit.map((each) => [each, [0]])),
      isComplete: true,
      breaks,
      offered: [],
      spentMs: 1,
      ...rest,
    };
  };
  const check = {
    id: 'test:a.test.js',
    command: { kind: 'test' },
    files: ['a.test.js'],
    covers: ['a.js'],
    footprint: { outputs: [], ignored: [], ...footprint },
  };
  const plan = {
    files: [file],
    unprobed: [],
    budgetMs: 1000,
    suites: suites.map((given) => ({ given, checks: [check], covers: new Set(['a.js']) })),
    hidden: new Map(hidden),
    testable: new Set(['a.js']),
    request: (suite, experiment) => ({ suite, experiment }),
  };
  const asked = [];
  const ask = ({ suite, experiment }) =>
    asked.push(experiment.open.map(({ line }) => line)) && { experiment: reportOf(suite.given) };
  const context = {
    plan: { experiments: () => plan, owns },
    evidence: { ask },
    change: { read: () => TEXT },
    withIgnoredFiles: 'all',
  };
  const proof = proveLines(context, [{ check, introduced: [], inherited: [], ...outcome }], []);
  const states = Object.fromEntries(proof?.files?.[0].lines.map(({ line, state }) => [line, state]) ?? []);
  return {
    ...proof,
    asked,
    states,
    unrun: proof?.unrun.map(({ what, names, lines }) => `${what} ${names.join()} ${lines.join()}`),
  };
}

const MAIN_PATH = [2, 3, 6, 10, 11];

test('a function or a branch that does work is unrun, and one that throws, logs or leaves is only data', () => {
  const { states, unrun } = proofOf([{ ran: MAIN_PATH, noticed: [2, 3, 11] }]);
  // The throw on line 2 and the callback on line 10 never ran.
  expect(states).toEqual({
    2: 'run',
    3: 'pinned',
    4: 'not_run',
    6: 'run',
    7: 'not_run',
    8: 'not_run',
    10: 'run',
    11: 'pinned',
    14: 'not_run',
  });
  expect(unrun).toEqual(['branch ship 4,10', 'function track 14']);
});

test('code that was only moved or is excused is not asked about, and a file that nothing loads is asked about once', () => {
  expect(proofOf([{ ran: MAIN_PATH }], { moved: [4, 10, 14] }).unrun).toEqual([]);
  expect(proofOf([{ ran: MAIN_PATH }], { excused: [4, 14] }).unrun).toEqual(['branch ship 10']);
  expect(proofOf([]).unrun).toEqual(['file ship,track 2,3,4,6,7,8,10,11,14']);
});

test('a later suite is asked only for what is open, and a break is unnoticed only if it is so in every suite', () => {
  const { asked, files } = proofOf([
    { ran: [3, 6, 11], noticed: [3] },
    { ran: [6, 11], noticed: [11] },
  ]);
  expect(asked[1]).not.toContain(3);
  const outcomes = files[0].lines.flatMap(({ line, breaks }) => breaks.map(({ outcome }) => `${line} ${outcome}`));
  expect(outcomes).toEqual(['3 noticed', '6 unnoticed', '11 noticed']);
});

test.each([
  ['there was no time for all their tests', [{ ran: [11], isComplete: false }], {}],
  ['some of their tests fail in a copy', [{ ran: [11], isComplete: false, hasFailures: true }], {}],
  ['mocha may run them', [{ ran: [11] }], { hidden: [['a.js', 'mocha may run them']] }],
  ['the tests may run a built or copied version', [{ ran: [] }], { footprint: { outputs: [{ project: 'a' }] } }],
  ['some of their tests have no result', [{ ran: [11] }], { outcome: { obstacle: {} } }],
])('no line is called not run or unnoticed when %s', (reason, suites, options) => {
  const { states, unrun, unmeasured, files } = proofOf(suites, options);
  expect([Object.values(states).includes('not_run'), unrun, unmeasured[0].reason]).toEqual([false, [], reason]);
  expect(files[0].lines.flatMap(({ breaks }) => breaks).filter(({ outcome }) => outcome === 'unnoticed')).toEqual([]);
});

test('where no probe is hit at all, it is not known what an offered test runs', () => {
  const offered = [{ file: 'a.test.js', name: 'ships', ran: [], noticed: [], unnoticed: [] }];
  const entered = [[], [11]].map((ran) => proofOf([{ ran, offered }]).offered[0].enters);
  expect(entered).toEqual([undefined, []]);
});

test('a shard that leaves the experiments to another says nothing of the lines', () => {
  expect(proofOf([{ ran: [11] }], { owns: (id) => id === 'test:a.test.js' }).files).toBeUndefined();
});

test('nothing is tried while a test runs or fails anew', () => {
  for (const outcome of [{ pending: true }, { introduced: [{}] }])
    expect(proofOf([{ ran: [11] }], { outcome }).asked).toEqual([]);
});

test('a suite leaves time for the lines that only a later one can see', () => {
  const files = Object.entries({ a: 6, b: 2 }).map(([path, length]) => ({ path, lines: Array.from({ length }) }));
  const budgets = (...covered) => {
    const suites = covered.map((paths) => ({ covers: new Set(paths) }));
    return suites.map((suite) => new Reports({ files, suites, budgetMs: 1000 }).budgetFor(suite));
  };
  expect([budgets(['a'], ['b']), budgets(['a', 'b'], ['b'])]).toEqual([
    [750, 1000],
    [1000, 1000],
  ]);
});
