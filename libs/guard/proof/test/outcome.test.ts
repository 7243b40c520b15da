import { describe, expect, test } from 'vitest';
import { added, bySide, changed, criterion, failedWith, ran, Scenario, testFile } from './support.ts';

const FILE = 'src/add.test.js';
const check = testFile(FILE);
const [PASSES, FAILS] = [ran({ adds: 'passed' }), ran({ adds: 'wrong' })];

const titlesIn = (failures) => failures.map(({ title }) => title);

/**
 * Each letter is a run: `p` passes, `f` fails, `c` fails beside another job, and `t` does so on a taken port.
 * The last letter repeats for ever. With no letters for the baseline, the file is new.
 */
function judged(now, before, { mode = 'final', durationMs = 10, onRecord = false } = {}) {
  const scenario = new Scenario({ mode, checks: [check], files: [changed('src/add.js'), ...(before ? [] : [added(FILE)])] });
  if (onRecord) scenario.remember(check.keyAtBaseline, PASSES);
  const counts = { now: 0, before: 0 };
  const [outcome] = scenario.reviewAtOnce(({ tree, withIgnoredFiles }) => {
    const [side, letters] = tree === 'worktree' ? ['now', now] : ['before', before];
    // A copy with the ignored files does as the plain one did, and is not counted.
    const letter = withIgnoredFiles ? letters.at(-1) : (letters[counts[side]++] ?? letters.at(-1));
    const result = ran({ adds: { p: 'passed', t: 'EADDRINUSE' }[letter] ?? 'wrong' });
    return { ...result, durationMs, crowded: 'ct'.includes(letter) };
  }).checkOutcomes;
  const state = ['introduced', 'inherited', 'flaky'].find((name) => outcome[name].length > 0) ?? outcome.result.status;
  return [state, counts.now, counts.before];
}

describe('the outcome, with the runs that it took on the change and on the baseline', () => {
  test.each([
    ['a pass', 'p', 'p', ['passed', 1, 0]],
    ['a steady new failure', 'f', 'p', ['introduced', 3, 2]],
    ['a steady old failure', 'f', 'f', ['inherited', 3, 1]],
    ['one failure', 'fp', 'p', ['flaky', 8, 0]],
    ['two failures in a row, and no more', 'ffp', 'p', ['flaky', 12, 0]],
    ['frequent failures on the change alone', 'fpfpfp', 'p', ['introduced', 5, 10]],
    ['frequent failures in a new file', 'fpfpfp', '', ['introduced', 5, 0]],
    ['frequent failures on both sides', 'fpfpfp', 'pppf', ['flaky', 5, 4]],
    ['three failures in a row, where the baseline comes and goes too', 'fffp', 'pfp', ['flaky', 4, 2]],
    ['a taken port beside another job', 'tp', 'p', ['passed', 2, 0]],
    ['another failure beside another job', 'cp', 'p', ['passed', 5, 0]],
    ['one that comes back alone', 'cpfp', 'p', ['flaky', 9, 0]],
    ['a baseline that fails only beside another job', 'f', 'cp', ['introduced', 3, 3]],
  ])('%s', (_what, now, before, expected) => {
    expect(judged(now, before)).toEqual(expected);
  });

  test('fast mode, and a slow file, get two runs', () => {
    expect(judged('fpfpf', 'p', { mode: 'fast' })).toEqual(['flaky', 2, 0]);
    expect(judged('f', 'p', { durationMs: 100_000 })).toEqual(['introduced', 2, 1]);
  });

  test('a pass on record stands for the baseline', () => {
    expect(judged('f', 'f', { onRecord: true })).toEqual(['introduced', 4, 0]);
  });
});

describe('a failure in a warm runner, of a file that passed at the baseline', () => {
  const [WARM_FAILURE, WARM_PASS] = [
    { ...FAILS, warm: true, partial: true },
    { ...PASSES, warm: true },
  ];
  const afterFirstRun = (text) =>
    new Scenario({ mode: 'fast', checks: [check], change: { read: () => text } })
      .remember(check.keyAtBaseline, PASSES)
      .step(() => WARM_FAILURE);
  const stateOf = (scenario) => {
    const { review, lacking } = scenario.review();
    const blame = ['introduced', 'flaky'].find((name) => review.checkOutcomes[0][name].length > 0);
    return [blame, ...lacking.map(({ repeat }) => (repeat ? 'cold' : 'warm'))];
  };

  test('blocks at once if no test of it waits', () => {
    expect(stateOf(afterFirstRun('expect(add(1, 2)).toBe(3)'))).toEqual(['introduced', 'cold']);
  });

  test('must otherwise show again there first', () => {
    const scenario = afterFirstRun('await sleep(10)');
    expect(stateOf(scenario)).toEqual([undefined, 'warm']);
    expect(stateOf(scenario.step(() => WARM_FAILURE))).toEqual(['introduced', 'cold']);
    expect(stateOf(scenario.step(() => FAILS))).toEqual(['introduced']);
  });

  test.each([
    [PASSES, 'flaky'],
    [FAILS, 'introduced'],
  ])('is left to the cold repeat if it does not (%#)', (cold, blame) => {
    const scenario = afterFirstRun('await waitFor(done)').step(() => WARM_PASS);
    expect(stateOf(scenario)).toEqual([undefined, 'cold']);
    expect(stateOf(scenario.step(() => cold))).toEqual([blame]);
  });
});

describe('when many files fail', () => {
  /** Each word holds the runs of one file on the change, in the letters of `judged`. All pass on the baseline. */
  function judgedTogether(words) {
    const files = words.map((_, index) => `src/${index}.test.js`);
    const counts = words.map(() => 0);
    const { checkOutcomes } = new Scenario({ checks: files.map((file) => testFile(file)) }).settle(({ tree, files: [file] }) => {
      if (tree !== 'worktree') return PASSES;
      const index = files.indexOf(file);
      const letter = words[index][counts[index]++] ?? words[index].at(-1);
      return { ...(letter === 'p' ? PASSES : FAILS), crowded: letter === 'c' };
    });
    return checkOutcomes.map(({ introduced }, index) => `${introduced.length > 0 ? 'blamed' : 'spared'} ${counts[index]}`);
  }

  test('the first three get all their repeats, and the others two runs', () => {
    expect(judgedTogether(['f', 'f', 'f', 'f', 'fp'])).toEqual(['blamed 3', 'blamed 3', 'blamed 3', 'blamed 2', 'spared 2']);
  });

  test('a file that proves flaky leaves its place to the next, which is then caught though it fails only now and then', () => {
    expect(judgedTogether(['fp', 'ffp', 'ffp', 'fpfpfp'])).toEqual(['spared 8', 'spared 12', 'spared 12', 'blamed 5']);
  });

  test('two runs blame no file while all of the first three may still be spared', () => {
    const scenario = new Scenario({ checks: [0, 1, 2, 3].map((index) => testFile(`src/${index}.test.js`)) });
    const unfinishedOnBaseline = ({ tree, files: [file] }) =>
      tree === 'worktree' ? FAILS : file === 'src/3.test.js' ? PASSES : undefined;
    for (let round = 0; round < 6; round++) scenario.step(unfinishedOnBaseline);
    const { checkOutcomes } = scenario.review().review;
    expect(checkOutcomes.map(({ introduced, pending }) => [introduced.length, pending])).toEqual(Array(4).fill([0, true]));
    const settled = scenario.settle(({ tree }) => (tree === 'worktree' ? FAILS : PASSES));
    expect(settled.checkOutcomes.map(({ introduced }) => introduced.length)).toEqual([1, 1, 1, 1]);
  });

  test('a run beside another job counts as one of the two only if the run alone fails too', () => {
    expect(judgedTogether(['f', 'f', 'f', 'cf', 'cp']).slice(3)).toEqual(['blamed 2', 'spared 5']);
  });
});

test('a change that makes a steady test flaky is blamed, with the counts', () => {
  let turns = 0;
  const { checkOutcomes } = new Scenario({ checks: [check] }).settle(({ tree }) =>
    tree === 'worktree' && turns++ % 2 === 0 ? FAILS : PASSES,
  );
  expect(checkOutcomes).toMatchObject([
    { introduced: [{}], intermittent: [{ now: { failed: 3, runs: 5 }, before: { failed: 0, runs: 10 } }] },
  ]);
});

describe('what a review lacks', () => {
  const lackingIn = (scenario) =>
    scenario.review().lacking.map(({ tree = 'worktree', repeat }) => (repeat ? `${tree} again` : tree));

  test('is the first run, then nothing if that passes', () => {
    const scenario = new Scenario({ checks: [check] });
    expect(lackingIn(scenario)).toEqual(['worktree']);
    expect(lackingIn(scenario.step(() => PASSES))).toEqual([]);
  });

  test('is nothing for a check that cannot run', () => {
    const obstacle = { reason: 'vitest is not installed' };
    expect(new Scenario({ checks: [{ ...check, obstacle }] }).review()).toMatchObject({
      lacking: [],
      review: { checkOutcomes: [{ obstacle, pending: false }] },
    });
  });

  test('with nothing on record, fast mode waits for the second run, however soon the baseline passes', () => {
    const scenario = new Scenario({ mode: 'fast', checks: [check] }).step(() => FAILS);
    expect(lackingIn(scenario)).toEqual(['worktree again', 'baseline']);

    scenario.step(bySide(PASSES, undefined));
    expect(lackingIn(scenario)).toEqual(['worktree again']);
    expect(scenario.review().review.checkOutcomes).toMatchObject([{ pending: true, introduced: [], suspected: [{}] }]);
    expect(scenario.settle(() => PASSES).checkOutcomes).toMatchObject([{ pending: false, introduced: [], flaky: [{}] }]);
  });

  test('with a pass on record, fast mode blames the change at once, and still asks for the second run', () => {
    const scenario = new Scenario({ mode: 'fast', checks: [check] }).remember(check.keyAtBaseline, PASSES).step(() => FAILS);
    expect(lackingIn(scenario)).toEqual(['worktree again']);
    expect(scenario.review().review.checkOutcomes).toMatchObject([{ pending: true, introduced: [{ title: 'adds' }] }]);
  });
});

describe('a failure on both sides', () => {
  const BROKEN = ran({ adds: 'passed', 'was broken': '4 !== 5' });
  const outcomeOf = (setting, runner) => new Scenario({ checks: [check], ...setting }).settle(runner).checkOutcomes[0];

  test('is inherited with the same message, also after a rename', () => {
    const renamed = {
      checks: [testFile('src/sum.test.js')],
      files: [changed('src/sum.test.js', { status: 'renamed', from: FILE })],
    };
    const outcome = outcomeOf(renamed, ({ files }) => ran({ 'was broken': `${files[0]} is wrong` }));
    expect([titlesIn(outcome.inherited), outcome.introduced]).toEqual([['was broken'], []]);
  });

  test('is new with another message', () => {
    const outcome = outcomeOf({}, bySide(BROKEN, ran({ adds: 'passed', 'was broken': '0 !== 5' })));
    expect([titlesIn(outcome.introduced), outcome.inherited]).toEqual([['was broken'], []]);
  });

  test('is never inherited where a criterion rests on it', () => {
    const review = new Scenario({ checks: [check], contract: { acceptance: [criterion('Was broken')] } }).settle(() => BROKEN);
    expect(review).toMatchObject({
      checkOutcomes: [{ introduced: [{ title: 'was broken' }], inherited: [] }],
      criteria: [{ state: 'violated' }],
    });
  });

  test('is new if the baseline passes once its copy has the ignored files', () => {
    const outcome = outcomeOf({}, ({ tree, withIgnoredFiles }) => (tree === 'baseline' && withIgnoredFiles ? PASSES : BROKEN));
    expect([titlesIn(outcome.introduced), outcome.inherited]).toEqual([['was broken'], []]);
  });

  test('on a taken port is compared with a fresh run of the baseline, whatever was on record', () => {
    const scenario = new Scenario({ checks: [check] }).remember(check.keyAtBaseline, PASSES);
    const { checkOutcomes } = scenario.settle(() => ran({ adds: 'listen EADDRINUSE' }));
    expect(checkOutcomes).toMatchObject([{ introduced: [], inherited: [{ title: 'adds' }] }]);
  });

  test('that keeps old files from loading is not the doing of a new file', () => {
    const scenario = new Scenario({ checks: [check, testFile('src/new.test.js')], files: [added('src/new.test.js')] });
    const { checkOutcomes } = scenario.settle(() => failedWith('the environment does not start', 'load'));
    expect(checkOutcomes).toMatchObject([
      { introduced: [], inherited: [{}] },
      { introduced: [], inherited: [{}] },
    ]);
  });

  test('stays new, with the doubt, if the baseline cannot run', () => {
    const unknown = { status: 'unknown', tests: [], failures: [], obstacle: { reason: 'the lockfile changed' } };
    expect(outcomeOf({}, bySide(unknown, BROKEN))).toMatchObject({
      introduced: [{}],
      inherited: [],
      doubt: 'the lockfile changed',
    });
  });
});

test("a repeat that met the baseline's run on a port is made again", () => {
  const scenario = new Scenario({ mode: 'fast', checks: [testFile('src/add.test.js')] });
  const today = [
    ran({ adds: 'expected 5' }),
    { ...ran({ serves: 'listen EADDRINUSE' }), crowded: true },
    ran({ adds: 'expected 5' }),
  ];
  const { checkOutcomes } = scenario.settle(({ tree }) => (tree === 'baseline' ? ran({ adds: 'passed' }) : today.shift()));
  expect([checkOutcomes[0].introduced.map(({ title }) => title), today]).toEqual([['adds'], []]);
});
