import { describe, expect, test } from 'vitest';
import { added, bySide, failedWith, PASSED, plannedCheck, Scenario } from './support.ts';

const proof = (what, state, evidence = '') => ({ what, state, evidence: expect.stringContaining(evidence) });

describe('an improvement', () => {
  const printed = (value) => ({ ...PASSED, value });
  const improving = (metric) =>
    new Scenario({
      contract: { kind: 'improvement', metric: { check: 'size', direction: 'lower', ...metric } },
      checks: [],
      plan: { metrics: ['size', 'weight'].map((name) => plannedCheck(`metric:${name}`, 'metric')) },
    });

  test.each([
    [36, proof('metric', 'proven', 'from 40 to 36')],
    [38, proof('metric', 'missing', '5% better, and 10% better was asked for')],
    [44, proof('metric', 'missing', '10% worse')],
  ])('from 40 to %i is held against its threshold, after three runs of each side', (now, expected) => {
    const scenario = improving({ min_change: 10 });
    expect(scenario.settle(bySide(printed(40), printed(now))).proofs).toMatchObject([expected]);
    expect(scenario.runs).toHaveLength(6);
  });

  test.each([
    [105, proof('hold', 'proven')],
    [110, proof('hold', 'missing', '10% worse')],
  ])('may worsen a metric that it holds only as far as it says: from 100 to %i', (now, expected) => {
    const runners = { 'metric:size': bySide(printed(40), printed(30)), 'metric:weight': bySide(printed(100), printed(now)) };
    const scenario = improving({ hold: [{ check: 'weight', direction: 'lower', max_change: 5 }] });
    expect(scenario.settle((run) => runners[run.check.id](run)).proofs).toMatchObject([proof('metric', 'proven'), expected]);
  });

  test('within noise is unknown, after eleven runs of each side', () => {
    const scenario = improving({});
    // Whichever side runs, the values go round one cycle.
    const { proofs } = scenario.settle(() => printed(100 + ((scenario.runs.length * 7) % 11)));
    expect(proofs).toMatchObject([proof('metric', 'unknown', 'within noise')]);
    expect(scenario.runs).toHaveLength(22);
  });

  test('whose command prints no number is unknown', () => {
    const noNumber = { ...PASSED, status: 'unknown', obstacle: { reason: 'size printed no number' } };
    expect(improving({}).settle(() => noNumber).proofs).toMatchObject([proof('metric', 'unknown', 'printed no number')]);
  });
});

describe('a migration', () => {
  const proofsOf = (steps, failing) =>
    new Scenario({
      contract: { kind: 'migration', ...steps },
      checks: Object.values(steps).map((name) => plannedCheck(name, 'command')),
    })
      .settle(({ check }) => (check.id === failing ? failedWith('exit 1') : PASSED))
      .proofs.map(({ what, state }) => `${what} ${state}`);

  test('needs a recovery check, and each of its checks must pass', () => {
    const steps = { forward: 'up', compatibility: 'old' };
    expect(proofsOf(steps, 'none')).toEqual(['forward proven', 'compatibility proven', 'recovery missing']);
    expect(proofsOf({ ...steps, recovery: 'down' }, 'old')).toEqual([
      'forward proven',
      'compatibility missing',
      'recovery proven',
    ]);
  });
});

test.each([
  ['nothing', {}, [], proof('conclusion', 'missing')],
  ['its recorded text', { conclusion: 'Strings are joined' }, [], proof('conclusion', 'proven', 'Strings are joined')],
  ['a document', {}, [added('NOTES.md', { role: 'prose' })], proof('conclusion', 'proven', 'NOTES.md')],
])('an investigation that concludes with %s', (_what, contract, files, expected) => {
  const scenario = new Scenario({ contract: { kind: 'investigation', ...contract }, checks: [], files });
  expect(scenario.review().review.proofs).toMatchObject([expected]);
});
