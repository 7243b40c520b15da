import { expect, test } from 'vitest';
import { amend } from '../src/amend.ts';
import { inForce, requestsOf } from '../src/requests.ts';

const CONTRACT = {
  kind: 'refactor',
  goal: 'Tidy the sum',
  acceptance: [{ id: 'ac-1', statement: 'It sums', require: [] }],
  constraints: [],
  invariants: [],
  scope: { expected: ['src/add.js'], sensitive: [] },
};
const amended = (flags, workHasBegun) => amend({ contract: CONTRACT, original: CONTRACT }, CONTRACT, flags, workHasBegun);

const LOOSENINGS = [
  [{ kind: 'maintenance' }, { kind: 'maintenance' }],
  [{ drop: ['ac-1'] }, { acceptance: [] }],
  [{ scope: ['lib/**'] }, { scope: { expected: ['src/add.js', 'lib/**'] } }],
  [{ dropScope: ['src/add.js'] }, { scope: { expected: [] } }],
  [{ goal: 'Something easier' }, { goal: 'Something easier' }],
];

test.for(LOOSENINGS)('%j is free before the first edit', ([flags, effect]) => {
  expect(amended(flags, false)).toMatchObject({ contract: effect, asked: undefined });
});

test.for(LOOSENINGS)('%j has no effect later, unless a person approves it', ([flags, effect]) => {
  const { contract } = amended(flags, true);
  const [{ id }] = requestsOf(contract, 's1', new Map());
  const after = (decision) => inForce(contract, requestsOf(contract, 's1', new Map([[id, decision]])));
  expect(after(undefined)).toMatchObject(CONTRACT);
  expect(after('rejected')).toMatchObject(CONTRACT);
  expect(after('approved')).toMatchObject(effect);
});
