import Ajv2020 from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare, schemaFile } from '../../libs/guard/compat/test/schemas/support.ts';

const SCALARS = [
  null,
  true,
  false,
  -9,
  -1,
  0,
  0.5,
  1,
  1.5,
  2,
  2.5,
  3,
  4,
  6,
  9.5,
  12,
  '',
  'a',
  'b',
  'c',
  'ab',
  'ba',
  'abc',
  'bbbbb',
];
const VALUES = [
  ...SCALARS,
  [],
  {},
  { z: 1 },
  [1, 2, 3],
  ['a', 'a', 'a'],
  ...[...SCALARS, [], {}].flatMap((one) => [
    [one],
    [one, one],
    [one, one, one],
    ...[...SCALARS, [], {}].flatMap((other) => [[one, other], { a: one, b: other }]),
    { a: one },
    { b: one },
    { a: one, z: 1 },
    { b: one, z: 1 },
    { a: one, b: one, z: 1 },
  ]),
];

const small = fc.integer({ min: 0, max: 3 });
const optional = (fields: Record<string, fc.Arbitrary<unknown>>, type: unknown) =>
  fc.record(fields, { requiredKeys: [] }).map((rest) => ({ type, ...rest }));
const numeric = { minimum: fc.constantFrom(0, 1), exclusiveMaximum: fc.constantFrom(3, 4), multipleOf: fc.constantFrom(1, 2) };
const scalar = fc.oneof(
  optional(numeric, 'integer'),
  optional(numeric, 'number'),
  optional({ minLength: fc.constantFrom(0, 1), maxLength: fc.constantFrom(1, 2) }, 'string'),
  optional({ pattern: fc.constantFrom('^a', 'b$') }, ['string', 'null']),
  fc.subarray([null, true, 1, 2, 'a', 'ab'], { minLength: 1 }).map((values) => ({ enum: values })),
  fc.constantFrom({ type: 'boolean' }, {}),
);
// Both properties are always named, because naming one more is compatible by convention alone.
const object = optional(
  { required: fc.subarray(['a', 'b']), additionalProperties: fc.boolean(), dependentRequired: fc.constant({ a: ['b'] }) },
  'object',
).chain((rest) => fc.record({ a: scalar, b: scalar }).map((properties) => ({ ...rest, properties })));
const array = optional({ items: scalar, prefixItems: fc.tuple(scalar), maxItems: small, uniqueItems: fc.boolean() }, 'array');
const plain = fc.oneof(scalar, object, array);
const composed = fc.oneof(
  plain,
  fc.tuple(plain, plain).map((anyOf) => ({ anyOf })),
  fc.tuple(plain, plain).map((oneOf) => ({ oneOf })),
  fc.tuple(plain, plain).map((allOf) => ({ allOf })),
  fc.tuple(plain, scalar).map(([base, not]) => ({ ...base, not })),
  fc.tuple(object, scalar, scalar).map(([base, a, b]) => ({ ...base, if: { properties: { a } }, else: { properties: { b } } })),
);

/** The first schema, with one of its parts taken from the second. */
function crossed(a: unknown, b: unknown, [choice, ...rest]: number[]): unknown {
  if (choice === undefined || !a || !b || typeof a !== 'object' || typeof b !== 'object' || Array.isArray(a) !== Array.isArray(b))
    return b;
  const keys = Object.keys({ ...a, ...b });
  const key = keys[choice % keys.length] as never;
  if (
    key === undefined ||
    ['enum', 'required', 'type', 'properties'].some((name) => name === key && !(a[key] && b[key] && name === 'properties'))
  )
    return b;
  return Object.assign(structuredClone(a), { [key]: crossed(a[key], b[key], rest) });
}

test('a value that ajv stops accepting is never passed as compatible', async () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  const pairs = fc.sample(fc.tuple(composed, composed, composed, fc.array(fc.nat(), { maxLength: 4 })), {
    seed: 1,
    numRuns: 600,
  });
  const missed = [];
  let losses = 0;
  for (const [before, second, third, path] of pairs) {
    const donor = Object.keys(before).join() === Object.keys(third).join() ? third : second;
    const after = JSON.parse(JSON.stringify(crossed(before, donor, path)));
    const [was, is] = [ajv.compile(before), ajv.compile(after)];
    const lost = VALUES.findIndex((value) => was(value) && !is(value));
    const { changes } = await compare(schemaFile(before), schemaFile(after));
    if (lost >= 0) losses++;
    if (lost >= 0 && changes.every(({ effect }) => effect === 'compatible'))
      missed.push(JSON.stringify([before, after, VALUES[lost]]));
  }
  expect(missed).toEqual([]);
  expect(losses).toBeGreaterThan(pairs.length / 3);
});
