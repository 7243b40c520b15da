import { findingId } from '@oguard/util';
import { expect, test } from 'vitest';
import { withBaselineCommands } from '../src/baseline-commands.ts';
import { CheckGate } from '../src/check-gate.ts';
import { checkOf, commandOf, modelOf, planInput, projectOf } from './support.ts';

const [SAFE, RISKY] = [commandOf('test:app'), commandOf('test:app', { line: 'risky step' })];

const gate = async (text) => ({
  danger: text.includes('risky') ? { reason: 'It is risky.' } : undefined,
  scripts: [],
  byTextAlone: true,
});

/** Frozen, so that a step which changed its argument would throw. */
const screen = (check, setting = {}) =>
  new CheckGate(planInput({ gate, ...setting })).screen([Object.freeze(check)]).then(([screened]) => screened);

const afterEdit = (before, now) =>
  withBaselineCommands(
    [Object.freeze(checkOf(now))],
    modelOf([projectOf('app', [now])]),
    modelOf([projectOf('app', [before])]),
  )[0];

test('a harmless check passes as it is', async () => {
  expect(await screen(checkOf(SAFE))).toEqual(checkOf(SAFE));
});

test.each([
  ['its own command', checkOf(RISKY)],
  ['one of its builds', checkOf(SAFE, { builds: [{ command: commandOf('build:app', { line: 'risky step' }) }] })],
  ['what it requires', checkOf({ ...SAFE, requires: 'risky step' })],
])('a check waits for a person if the gate asks about %s', async (_what, check) => {
  expect((await screen(check)).obstacle.reason).toBe('`risky step` was not run, and waits for a person. It is risky.');
});

test('an approval lets that very step run, and no other', async () => {
  const { approval } = (await screen(checkOf(RISKY))).obstacle;
  const decisions = new Map([[findingId('check.unknown', approval), 'approved']]);
  expect((await screen(checkOf(RISKY), { decisions })).obstacle).toBeUndefined();
  expect((await screen(checkOf({ ...RISKY, line: 'risky step --all' }), { decisions })).obstacle).toBeDefined();
});

test('the baseline runs its own version of an edited script, under another setting', () => {
  const check = afterEdit({ ...SAFE, line: 'old line' }, SAFE);
  expect([check.command.line, check.onBaseline.command.line]).toEqual([SAFE.line, 'old line']);
  expect(check.onBaseline.setting).not.toBe(check.setting);
  expect(afterEdit(SAFE, SAFE).onBaseline).toBeUndefined();
});

test('an old script that would wait for a person keeps the check off the baseline alone', async () => {
  expect(await screen(afterEdit(RISKY, SAFE))).toMatchObject({ obstacle: undefined, command: { noBaseline: true } });
});
