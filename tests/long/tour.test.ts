// Before a release, OGUARD_TEST_RECORD=1 also keeps a fixture of the state, if its format is new.
import { expect, test } from 'vitest';
import { keepState } from '../support/stored.ts';
import { tour } from '../support/tour.ts';

test('one piece of work goes through every command', async () => {
  const steps = await tour(process.env.OGUARD_TEST_RECORD ? keepState : undefined);
  const exits = Object.entries<{ exit?: number }>(steps).flatMap(([name, { exit }]) => (exit ? [[name, exit]] : []));
  expect(Object.fromEntries(exits)).toEqual({
    doctor: 1,
    'usage error': 1,
    'check that blocks': 2,
    'check that asks': 2,
    'check that warns': 3,
  });
});
