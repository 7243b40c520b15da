import { expect, test } from 'vitest';
import { weaknessOf } from '../src/offers/weakness.ts';
import { claimOf, namesFunction, saysNoMoreThan } from '../src/offers/wording.ts';

const breaks = (kinds) => kinds.map((kind) => ({ kind, original: 'step()' }));

/** A feature's test with an assertion of a value, which runs a new function and notices nothing. */
function gradeOf({ noticed = [], unnoticed = ['body', 'value'], trial = {}, ...others }) {
  const grade = weaknessOf({
    trial: { enters: [{}], isThorough: true, noticed: breaks(noticed), unnoticed: breaks(unnoticed), ...trial },
    undoing: 'unknown',
    claim: 'new',
    task: 'adds',
    asserts: 'values',
    usesProduct: true,
    ...others,
  });
  return grade ? `${grade.isVacuous ? 'block' : 'warn'} ${grade.weakness}` : 'sound';
}

const APART = { trial: { enters: [] }, unnoticed: [], undoing: 'passes' };
const ONLY_GONE = { noticed: ['body'], unnoticed: ['value'] };

test.each([
  ['notices nothing', {}, 'block blind'],
  ['notices nothing, beside a good test', { isHeldByOther: true }, 'block blind'],
  ['of a refactor notices nothing', { task: 'keeps', claim: 'kept', undoing: 'passes' }, 'block blind'],
  ['does not run the change', APART, 'block apart'],
  ['tests only its own stand-in', { ...APART, claim: 'kept', usesProduct: false, isHeldByOther: true }, 'block apart'],
  ['asserts nothing of kept behaviour', { ...APART, claim: 'kept', asserts: 'nothing' }, 'block apart'],
  [
    'only looks for a new export, beside new data',
    { ...APART, asserts: 'presence', namesChange: true, mayTestUnbroken: true },
    'block apart',
  ],
  ['tests old code for new behaviour, beside a good test', { ...APART, isHeldByOther: true }, 'block apart'],
  ['tests old code for what must not happen', { ...APART, isHeldByOther: true, claim: 'absent' }, 'warn apart'],
  ['crashes when a step is left out', { noticed: ['body', 'statement'], unnoticed: ['value'] }, 'sound'],
  [
    'asserts only types, which every break changes',
    { noticed: ['body', 'value'], unnoticed: [], asserts: 'shape' },
    'warn gone-only',
  ],
  ['notices only an emptying', ONLY_GONE, 'warn gone-only'],
  ['notices only that a new field is there', { undoing: 'fails', asserts: 'presence' }, 'warn gone-only'],
  ['only names a new method', { ...APART, undoing: 'fails', asserts: 'shape', namesChange: true }, 'warn gone-only'],
  ['mocks the new function', { ...APART, undoing: 'fails', namesChange: true }, 'warn gone-only'],
  ['notices only a crash', { noticed: ['condition'], asserts: 'nothing' }, 'warn crash-only'],
  ['may be behind two conditions', { unnoticed: ['body', 'condition'], isHeldByOther: true }, 'warn blind'],
  ['notices only that an object is there', { trial: { seesOnlyObject: true } }, 'warn gone-only'],
  ['sees only the object, as its criterion says', { trial: { seesOnlyObject: true }, claim: 'kept' }, 'sound'],
  ['is held', { trial: { isHeld: true } }, 'sound'],
  ['is of types', { ...APART, asserts: 'types' }, 'sound'],
  ['is of data, config or deleted code', { ...APART, undoing: 'fails' }, 'sound'],
  ['may be of data, and does not load on the baseline', { ...APART, undoing: 'unknown', mayTestUnbroken: true }, 'sound'],
  ['is of logging', { ...ONLY_GONE, trial: { runsUnbroken: true } }, 'sound'],
  ['shows that a bug no longer throws', { task: 'fixes', undoing: 'fails', asserts: 'presence' }, 'sound'],
  ['is of kept behaviour in other code', { ...APART, claim: 'kept' }, 'sound'],
  ['is of other code in a refactor', { ...APART, task: 'keeps' }, 'sound'],
  ['passes through the change on its way to old behaviour', { ...ONLY_GONE, undoing: 'passes' }, 'sound'],
  ['shows that something does not happen', { claim: 'absent' }, 'sound'],
  ['shows that a valid input is accepted', { claim: 'absent', noticed: ['condition'], asserts: 'nothing' }, 'sound'],
  ['met only emptyings, beside a good test', { trial: { isCoarse: true }, isHeldByOther: true }, 'sound'],
  ['timed out on some break', { trial: { isThorough: false } }, 'sound'],
  ['may run a build with no probes', { trial: { enters: undefined }, unnoticed: [] }, 'sound'],
  ['runs code for which there is no break', { unnoticed: [] }, 'sound'],
])('a test that %s', (_what, circumstances, grade) => {
  expect(gradeOf(circumstances)).toBe(grade);
});

test.each([
  ['Other coupons still pay for delivery', 'kept'],
  ["Doesn't change the total", 'kept'],
  ['Guests get no discount', 'absent'],
  ['Accepts a valid order', 'absent'],
  ['A shipping coupon makes delivery free', 'new'],
])('"%s" is about behaviour that is %s', (statement, claim) => {
  expect(claimOf(statement)).toBe(claim);
});

test.each([
  ['The list of getIds is sorted', 'Store.getIds', true],
  ['total adds the tax', 'total', true],
  ['Calling total() adds the tax', 'total', true],
  ['The total of an empty cart is 0', 'total', false],
  ['subtotal() adds the tax', 'total', false],
])('"%s" names %s: %s', (statement, name, expected) => {
  expect(namesFunction(statement, name)).toBe(expected);
});

test('a criterion says no more than an old test only if its title has all its words', () => {
  expect(['It adds', 'Adds the tax once'].map((each) => saysNoMoreThan(each, 'total > adds the tax'))).toEqual([true, false]);
});
