import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { FAULT, SINGLE } from '../support/sources.ts';

test('the metrics and the idle rules come from what the checks did', async () => {
  const repo = SteadyRepo.of({
    ...SINGLE,
    '.oguard/policy.yaml': 'version: 1\nforbid:\n  - { id: no-debugger, pattern: debugger }\n',
  });
  expect(await repo.run('stats')).toMatchObject({
    history: { verdicts: 0, since: null },
    metrics: { false_blocks: { rate: null }, duration_ms: { fast: { p50: null } } },
  });

  await repo.run('start', '--kind', 'refactor', '--goal', 'Swap', '--acceptance', 'Never tested');
  await repo.edit(...FAULT).fast();
  await repo.edit('src/add.js', 'a - b', 'b + a').fast();
  await repo.fast();
  await repo.run('except', 'test.flaky', '--scope', 'src/**', '--reason', 'A request is no finding');
  await repo.run('finish', '--abandon');

  const { history, metrics, rules } = await repo.run('stats');
  expect(history.verdicts).toBe(3);
  expect(metrics).toMatchObject({
    detected_before_completion: { rate: 1, count: 1, of: 1 },
    first_signal_ms: { samples: 1 },
    checks_avoided: { rate: 0.5, count: 2, of: 4 },
    false_blocks: { rate: 0, count: 0, of: 1 },
    closed_with_unknown_criteria: { rate: 1, count: 1, of: 1 },
    corrected_within_two_patches: { rate: 1, count: 1, of: 1 },
    detection_delay: { patches: { p50: 0 } },
    cache_hits: { count: 1, of: 3 },
    duration_ms: { fast: { samples: 3 }, final: { samples: 0 } },
  });
  expect(rules.fired).toEqual({ 'test.failed': 1 });
  expect(rules.never_fired).toEqual(expect.arrayContaining(['no-debugger', 'test.flaky']));
  expect(rules.never_fired).not.toContain('test.failed');
});
